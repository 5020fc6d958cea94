import { gunzipSync } from 'node:zlib';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { checkSize } from '../input/text.ts';
import { parseDocuments } from '../input/documents.ts';
import { count, isRecord, items, latest, record, text, texts } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { refTo } from '../kubernetes/ref.ts';
import type { LabelSelector } from '../kubernetes/selector.ts';
import type { HelmStanding } from '../readiness/helm.ts';
import { withChartSources, type ChartPlace } from './chart/sources.ts';
import { notesOn, parseManifest, type Resources } from './manifest.ts';

/** Selects the records that may be a release's newest: those of one release, or of all. */
export const recordsOf = (name?: string): LabelSelector => ({
  matchLabels: { owner: 'helm', ...(name !== undefined && { name }) },
  matchExpressions: [{ key: 'status', operator: 'NotIn', values: ['superseded'] }],
});

export const newestRecord = (records: KubeObject[]) =>
  latest(records, ({ metadata }) => count(metadata.labels?.version))!;

export interface ReleaseSummary {
  name: string;
  /** Where its records are. */
  namespace: string;
  version: number;
  status: string;
  /** The chart's name. */
  chart: string;
}

export interface Revision extends Resources, HelmStanding {
  /** Equal for each state of one record. */
  id: string;
  /** Where its resources are, which need not be where its records are. */
  namespace: string;
  hooks: KubeObject[];
  /** The values that the user gave. They may hold credentials. */
  values: unknown;
}

function unpack(what: string, { kind, metadata, data }: KubeObject): Record<string, unknown> {
  const stored = text(record(data).release);
  const packed = Buffer.from(kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored, 'base64');
  try {
    return record(JSON.parse(gunzipSync(packed, { maxOutputLength: limits.inputBytes }).toString()));
  } catch (error) {
    if (error instanceof RangeError) checkSize(Infinity, what);
    throw new InputError(`${what} cannot be read: ${kind} "${metadata.name}" is not in Helm's format.`);
  }
}

const standingOf = ({ metadata: { labels } }: KubeObject) => ({
  version: count(labels?.version),
  status: text(labels?.status),
});

export function summariseRelease(stored: KubeObject): ReleaseSummary {
  const name = text(stored.metadata.labels?.name);
  const { chart } = unpack(`Helm release "${name}"`, stored);
  return {
    name,
    namespace: stored.metadata.namespace ?? '',
    ...standingOf(stored),
    chart: text(record(record(chart).metadata).name),
  };
}

/** One revision of a release, from the Secret or ConfigMap in which Helm keeps it. `local` is where to look for its chart. */
export function readRelease(name: string, stored: KubeObject, local?: ChartPlace): Revision {
  const what = `Helm release "${name}"`;
  const release = unpack(what, stored);
  const namespace = text(release.namespace) || (stored.metadata.namespace ?? '');
  const hooks = items(release.hooks).filter(({ events }) => !texts(events).includes('test'));
  const objectsOf = (list: typeof hooks) =>
    list.flatMap(({ manifest }) =>
      items(parseDocuments(text(manifest), what).flat()).filter(({ metadata }) => isRecord(metadata)),
    ) as KubeObject[];
  const unfinished = hooks.filter(({ last_run }) => /Running|Failed|Unknown/.test(text(record(last_run).phase)));
  const chart = record(release.chart);
  const { resources: declared, leftOut } = parseManifest(text(release.manifest), what, undefined, { lastWins: true });
  const resources = { resources: declared, notes: notesOn(leftOut), paths: [] };
  const rendering = { version: text(record(chart.metadata).version), defaults: chart.values, given: release.config };
  return {
    ...(local ? withChartSources(resources, local, rendering) : resources),
    ...standingOf(stored),
    id: `${stored.metadata.name} ${stored.metadata.uid}`,
    namespace,
    hooks: objectsOf(hooks),
    unfinishedHooks: objectsOf(unfinished).map((hook) => ({
      ...refTo(hook),
      namespace: hook.metadata.namespace ?? namespace,
    })),
    values: release.config,
    // What the server said of a Secret that it refused may quote its values.
    description: text(record(release.info).description).replace(/(Secret\b[^:]*):.*$/s, '$1'),
  };
}
