// Two versions of an object, to be shown side by side.
import { isDeepStrictEqual } from 'node:util';
import type { Access } from '../cluster/access/access.ts';
import { lastGoodTemplate } from '../diagnosis/revisions.ts';
import type { PodTemplate } from '../kubernetes/api.ts';
import { keyFor, type FieldPath } from '../kubernetes/field-path.ts';
import { isRecord, record } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { mapRead, type Read } from '../kubernetes/read.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import { hideSecretValues, learnEnvironment, learnSecret, secretsGivenTo } from '../kubernetes/secrets.ts';
import { mismatchesOf } from '../readiness/match/declared.ts';
import type { Redactor } from '../text/redactor.ts';
import { consult, type ConsultOptions } from './consult.ts';

/** Neither side holds a credential. */
export type Comparison = { before: KubeObject; after: KubeObject } & (
  { of: 'file' } | { of: 'revisions'; revision: number; currentRevision: number; isServing: boolean }
);

const gone = Symbol();

function withValue(value: unknown, [step, ...rest]: FieldPath, replacement: unknown): unknown {
  if (step === undefined) return replacement;
  const key = keyFor(value, step);
  if (Array.isArray(value))
    return value.map((item: unknown, at) => (at === key ? withValue(item, rest, replacement) : item));
  return isRecord(value) ? { ...value, [key]: withValue(value[key], rest, replacement) } : value;
}

function pruned(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== gone).map(pruned);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === gone ? [] : [[key, pruned(item)]])),
  );
}

/** The file's object with the cluster's values, so that defaults and status are no differences. */
export function asInCluster(declared: KubeObject, live: KubeObject): KubeObject {
  const mismatches = mismatchesOf(declared, live);
  return pruned(
    mismatches.reduce<unknown>((object, each) => withValue(object, each.path, each.live ?? gone), declared),
  ) as KubeObject;
}

interface Version {
  raw: unknown;
  safe: unknown;
}

const partOf = ({ raw, safe }: Version, key: string | number): Version => ({
  raw: (raw as Record<string, unknown> | undefined)?.[key],
  safe: (safe as Record<string, unknown> | undefined)?.[key],
});

/** `after.safe`, with a mark on each value that has changed and is hidden on both sides. */
function marked(before: Version, after: Version): unknown {
  const { raw, safe } = after;
  if (Array.isArray(safe)) {
    const counterpart = (item: unknown, at: number) => {
      const { name } = record(item);
      return typeof name === 'string' ? keyFor(before.raw, { name }) : at;
    };
    return safe.map((item, at) => marked(partOf(before, counterpart(item, at)), partOf(after, at)));
  }
  if (isRecord(safe))
    return Object.fromEntries(Object.keys(safe).map((key) => [key, marked(partOf(before, key), partOf(after, key))]));
  return typeof safe === 'string' && safe === before.safe && raw !== before.raw ? `${safe} (changed)` : safe;
}

/** Both objects with their credentials hidden. */
export function hiddenPair(before: KubeObject, after: KubeObject, redactor: Redactor) {
  for (const object of [before, after]) {
    learnSecret(redactor, object);
    learnEnvironment(redactor, podTemplateOf(object)?.spec);
  }
  const [old, latest] = [before, after].map((raw) => ({ raw, safe: hideSecretValues(raw, redactor) }));
  return { before: old!.safe, after: marked(old!, latest!) as KubeObject };
}

/** Without what is the same in every revision, or that a revision does not record. */
function withTemplate(
  { apiVersion, kind, metadata: { name } }: KubeObject,
  { metadata, spec }: PodTemplate,
): KubeObject {
  const { labels, annotations } = metadata ?? {};
  return { apiVersion, kind, metadata: { name }, spec: { template: { metadata: { labels, annotations }, spec } } };
}

export interface Comparisons {
  /** Only those in which something differs. */
  all: Comparison[];
  /** Why the earlier revisions could not be read. */
  unread?: string;
}

/** How an object in the cluster differs from its file, and from its last good revision. */
export const readComparisons = (
  access: Access,
  ref: ObjectRef,
  declared: KubeObject | undefined,
  options: ConsultOptions,
): Promise<Read<Comparisons>> =>
  consult(access, options, (lookup, redactor) =>
    mapRead(lookup.object(ref), (live) => {
      const template = podTemplateOf(live);
      // The redactor learns each Secret that is read, whose values may also stand in the clear.
      for (const name of secretsGivenTo(template?.spec).keys()) lookup.get('Secret', ref.namespace, name);
      const all: Comparison[] = [];
      const applied = declared && asInCluster(declared, live);
      if (applied && !isDeepStrictEqual(applied, declared))
        all.push({ of: 'file', ...hiddenPair(applied, declared, redactor) });
      const lastGood = lastGoodTemplate(live, lookup);
      if (lastGood.is === 'found' && template) {
        const { revision, currentRevision, isServing } = lastGood.value;
        const pair = hiddenPair(withTemplate(live, lastGood.value.template), withTemplate(live, template), redactor);
        all.push({ of: 'revisions', revision, currentRevision, isServing, ...pair });
      }
      return { all, unread: lastGood.is === 'unreadable' ? lastGood.why : undefined };
    }),
  );
