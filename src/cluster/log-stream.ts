import { wellKnownType } from '../kubernetes/kinds.ts';
import type { Client } from './client.ts';
import { pathOf, queryOf, type ContainerRun } from './requests.ts';

/** A line of a log. The kubelet's stamps sort as text. */
export interface StampedLine {
  stamp: string;
  text: string;
}

const firstLines = 100;
const longestLine = 64 * 1024;
/** A quiet log cannot be told from a dead connection, so it is opened anew after this long. */
const silenceMs = 120_000;

const stampedLine = /^(\d{4}-[\d-]+T[\d:]+)(?:\.(\d+))?(Z|[+-][\d:]+) ?(.*)$/s;

/** What has no stamp is the kubelet's own remark, such as that the container has been removed. */
function parsed(line: string): StampedLine[] {
  const [, seconds, fraction = '', zone, text = ''] = stampedLine.exec(line) ?? [];
  const at = Date.parse(`${seconds}${zone}`);
  if (!at) return [];
  // A node stamps in its own time zone.
  const stamp = `${new Date(at).toISOString().slice(0, 19)}.${fraction.padEnd(9, '0')}Z`;
  // The cut may fall inside a credential, which would then not be known for one.
  return [
    { stamp, text: line.length > longestLine ? `${text.slice(0, text.lastIndexOf(' ', longestLine / 2) + 1)}…` : text },
  ];
}

/**
 * A container's lines after the stamp `after`, or else its last few, in batches as they are written. It ends with the
 * container's run or with the connection, and throws only if the log cannot be opened.
 */
export async function* streamLog(
  client: Client,
  { namespace, pod, name, previous }: ContainerRun,
  after: string | undefined,
): AsyncGenerator<StampedLine[]> {
  const scope = { type: wellKnownType('Pod'), namespace };
  // The server takes whole seconds, so that the last second comes again.
  const start = after ? { sinceTime: `${after.slice(0, 19)}Z` } : { tailLines: firstLines };
  const query = queryOf(scope, { container: name, previous, follow: !previous, timestamps: true, ...start });
  const path = pathOf(scope, pod, 'log') + query;
  const response = await client.open({ path, headers: { Accept: '*/*' }, signal: client.signal, silenceMs });
  const newOf = (lines: string[]) => lines.flatMap(parsed).filter(({ stamp }) => !after || stamp > after);
  let partial = '';
  try {
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = (partial + chunk).split(/\r?\n/);
      partial = lines.pop()!.slice(0, longestLine + 1);
      yield newOf(lines);
    }
    yield newOf([partial]);
  } catch {
    // Gateways cut streams often. The caller goes on from the last whole line.
  } finally {
    if (!response.complete) response.destroy();
  }
}
