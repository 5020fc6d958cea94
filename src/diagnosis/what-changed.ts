import type { PodTemplate } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { items, record, text, time } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind, refTo } from '../kubernetes/ref.ts';
import { referencesOf } from '../readiness/references.ts';
import { created, podsOf } from '../readiness/workload-pods.ts';
import { hidden } from '../text/redactor.ts';
import { remark, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import type { TemplateChange } from './facts.ts';
import { kubeletWords } from './output.ts';
import { podSpecOf } from './references.ts';
import { lastGoodTemplate } from './revisions.ts';
import { templateChanges, valueChanges } from './template-changes.ts';

/** A rollout that ended longer ago than this has worked, and is not to blame. */
const suspectForMs = 30 * 60_000;

function redacted(change: TemplateChange, workload: KubeObject, evidence: Evidence): TemplateChange {
  if (change.how === 'renamed') return change;
  const name = /^(?:env|key) (.*)|httpHeaders\[(.*)\]/.exec(change.field)?.slice(1).find(Boolean) ?? '';
  const clear = (value: string | undefined) => {
    if (!value || /^(secret|configMap)KeyRef /.test(value)) return value;
    return kubeletWords(evidence.redactor.redactValue(name, value), workload, evidence) || hidden;
  };
  return { ...change, from: clear(change.from), to: clear(change.to) };
}

const configMapsOf = ({ spec }: PodTemplate) =>
  new Set(referencesOf(spec).flatMap(({ kind, name }) => (kind === 'ConfigMap' ? name : [])));

const stemOf = (name: string) => name.replace(/-[^-]*$/, '');

/** Kustomize and others give an edited ConfigMap a new suffix, so the templates show only that its name has changed. */
function replacedConfig(
  before: PodTemplate,
  after: PodTemplate,
  namespace: string | undefined,
  lookup: Lookup,
): TemplateChange[] {
  const [old, current] = [configMapsOf(before), configMapsOf(after)];
  const dataOf = (name: string) => {
    const object = ifFound(lookup.get('ConfigMap', namespace, name));
    return object && new Map(Object.entries(record(object.data)).map(([key, value]) => [key, text(value)]));
  };
  return [...current].flatMap((name) => {
    const replaced = !old.has(name) && [...old].find((other) => !current.has(other) && stemOf(other) === stemOf(name));
    const [from, to] = replaced ? [dataOf(replaced), dataOf(name)] : [];
    // A value of several lines is a file, too long to show.
    return (from && to ? valueChanges('key', from, to) : []).map((change) =>
      `${change.from}${change.to}`.includes('\n')
        ? { field: change.field, how: change.how, configMap: name }
        : { ...change, configMap: name },
    );
  });
}

/** How a workload's template differs from that of the last revision that worked. */
export const sinceLastGood: Diagnoser<KubeObject> = (workload, evidence) => {
  const good = ifFound(lastGoodTemplate(workload, evidence.lookup));
  const template = podTemplateOf(workload);
  if (!good || !template) return [];
  const progress = conditionOf(workload, 'Progressing');
  const isRollingOut = good.isServing || (progress && progress.reason !== 'NewReplicaSetAvailable');
  if (!isRollingOut && evidence.now - good.changedAt > suspectForMs) return [];
  const inConfig = replacedConfig(good.template, template, workload.metadata.namespace, evidence.lookup);
  const changes = [...inConfig, ...templateChanges(good.template, template)].map((change) =>
    redacted(change, workload, evidence),
  );
  return changes.length > 0
    ? [remark(refTo(workload), { type: 'TemplateChanged', revision: good.revision, changes })]
    : [];
};

/** When the data of an object was last written, if that was after it was made. */
function editedAt(object: KubeObject): number {
  const writes = items(object.metadata.managedFields).filter(
    ({ fieldsV1 }) => !fieldsV1 || /"f:(binaryD|d)ata"/.test(JSON.stringify(fieldsV1)),
  );
  const at = Math.max(0, ...writes.map((write) => time(write.time)));
  return at > created(object) ? at : 0;
}

/** The ConfigMaps and Secrets that were edited after the Pods that read them had started. */
export function changedConfig(holder: KubeObject, { lookup }: Evidence): Cause[] {
  const pods = isKind(holder, 'Pod') ? [holder] : podsOf(holder, lookup).current;
  const startedAt = pods.reduce((first, { status }) => Math.min(first, time(status?.startTime) || Infinity), Infinity);
  return referencesOf(podSpecOf(holder)).flatMap(({ kind, name, use }) => {
    if (use === 'pull' || (kind !== 'ConfigMap' && kind !== 'Secret')) return [];
    const object = ifFound(lookup.get(kind, holder.metadata.namespace, name));
    if (!object || editedAt(object) <= startedAt) return [];
    return remark(refTo(object), { type: 'ConfigChanged', kind, name }, { since: editedAt(object) });
  });
}
