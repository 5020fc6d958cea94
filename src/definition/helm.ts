import { gunzipSync } from 'node:zlib';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { checkSize } from '../input/text.ts';
import { count, items, latest, record, text, texts } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { HelmStanding } from '../readiness/helm.ts';
import { withChartSources, type ChartPlace } from './chart/sources.ts';
import { resourcesIn, type Resources } from './manifest.ts';

/** Selects the records that may be a release's newest. Their label `name` tells the release. */
export const releaseRecords = 'owner=helm,status!=superseded';

export const newestRecord = (records: KubeObject[]) =>
  latest(records, ({ metadata }) => count(metadata.labels?.version))!;

/** One revision of a release, from the Secret or ConfigMap in which Helm keeps it. `local` is where to look for its chart. */
export function readRelease(
  name: string,
  { kind, metadata, data }: KubeObject,
  local?: ChartPlace,
): Resources & HelmStanding & { chart: string; namespace: string } {
  const what = `Helm release "${name}"`;
  const stored = text(record(data).release);
  const packed = Buffer.from(kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored, 'base64');
  let release: Record<string, unknown>;
  try {
    release = record(JSON.parse(gunzipSync(packed, { maxOutputLength: limits.inputBytes }).toString()));
  } catch (error) {
    if (error instanceof RangeError) checkSize(Infinity, what);
    throw new InputError(`${what} cannot be read: ${kind} "${metadata.name}" is not in Helm's format.`);
  }
  const unfinished = items(release.hooks).find(
    ({ events, last_run }) =>
      !texts(events).includes('test') && /Running|Failed|Unknown/.test(text(record(last_run).phase)),
  );
  const chart = record(release.chart);
  const resources = resourcesIn(text(release.manifest), what, undefined, { lastWins: true });
  const rendering = { version: text(record(chart.metadata).version), defaults: chart.values, given: release.config };
  return {
    chart: text(record(chart.metadata).name),
    namespace: text(release.namespace),
    unfinishedHook: unfinished && text(unfinished.name),
    ...(local ? withChartSources(resources, local, rendering) : resources),
    version: count(metadata.labels?.version),
    status: text(metadata.labels?.status),
    // What the server said of a Secret that it refused may quote its values.
    description: text(record(release.info).description).replace(/(Secret\b[^:]*):.*$/s, '$1'),
  };
}
