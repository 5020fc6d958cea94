import { printable } from '../text/printable.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLines } from './cause-lines.ts';
import type { Reported } from './reported.ts';
import { timeTakenMs } from './time-taken.ts';
import { headline, nameOf } from './wording.ts';

/** One line, without the characters that XML cannot hold even escaped. */
const legal = (text: string) => printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
const linesOf = (lines: string[]) => lines.map(legal).join('\n') || undefined;
const seconds = (ms: number) => (ms / 1000).toFixed(3);

const problem = (type: string, message: string, lines: string[]) => ({
  '@type': type,
  '@message': legal(message),
  '#text': linesOf(lines),
});

interface TestCase {
  [attribute: `@${string}`]: string | number | undefined;
  failure?: object;
  error?: object;
  'system-out'?: string;
}

function resourceCase(resource: Resource, { snapshot, hasPassed }: Reported): TestCase {
  const { state, summary, causes, notes, namespace } = resource;
  const location = causes[0]?.location ?? resource.location;
  const details = causes.flatMap(causeLines);
  return {
    '@name': legal(nameOf(resource, { namespace })),
    '@classname': legal(namespace ?? 'cluster'),
    '@time': seconds(timeTakenMs(resource, snapshot)),
    '@file': location && legal(location.file),
    '@line': location?.line,
    failure: state === 'ready' || hasPassed ? undefined : problem(state, details[0] ?? summary, [summary, ...details]),
    'system-out': linesOf(notes),
  };
}

/** For what no resource accounts for, such as a command that failed or a cluster that did not answer. */
function waitCase(snapshot: Snapshot): TestCase {
  const { outcome = 'cancelled', error, elapsedMs } = snapshot;
  const details = problem(outcome, error?.message ?? headline(snapshot), [headline(snapshot)]);
  return {
    '@name': 'wait',
    '@classname': 'kubeready',
    '@time': seconds(elapsedMs),
    ...(outcome === 'error' ? { error: details } : { failure: details }),
  };
}

function suiteOf(reported: Reported) {
  const { snapshot, hasPassed, title = 'kubeready' } = reported;
  const cases = snapshot.resources.map((resource) => resourceCase(resource, reported));
  if (!hasPassed && (snapshot.error || !cases.some(({ failure }) => failure))) cases.unshift(waitCase(snapshot));
  return {
    '@name': legal(title),
    '@tests': cases.length,
    '@failures': cases.filter(({ failure }) => failure).length,
    '@errors': cases.filter(({ error }) => error).length,
    '@time': seconds(snapshot.elapsedMs),
    '@timestamp': new Date(snapshot.startedAt).toISOString().slice(0, 19),
    testcase: cases,
    'system-out': linesOf([headline(snapshot), ...snapshot.notes]),
  };
}

/** A suite for each wait, with a test for each resource. A wait that did not pass has a test that did not. */
export async function junitReport(waits: Reported[]): Promise<string> {
  const { XMLBuilder } = await import('fast-xml-parser');
  const suites = waits.map(suiteOf);
  const total = (count: '@tests' | '@failures' | '@errors') => suites.reduce((sum, suite) => sum + suite[count], 0);
  const builder = new XMLBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressBooleanAttributes: false,
    suppressEmptyNode: true,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: {
      '@name': 'kubeready',
      '@tests': total('@tests'),
      '@failures': total('@failures'),
      '@errors': total('@errors'),
      testsuite: suites,
    },
  });
}
