// What a Pod asks of a node, where the scheduler only says that it is not to be had.
import type { Api, Pod } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { items, latest, record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { claimNames } from '../kubernetes/pod.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import { ifFound } from '../kubernetes/read.ts';
import { requirementsOf, selectorText } from '../kubernetes/selector.ts';
import { containerPath, specField } from './author.ts';
import type { Details } from './cause.ts';
import type { Demand } from './facts.ts';
import { suggestedValue, unmatchedLabel } from './labels.ts';
import { declaredContainers } from './spec-mistakes.ts';

export type UnmetDemand = { demand: Demand } & Pick<Details, 'fields' | 'suggestion'>;

const required = 'requiredDuringSchedulingIgnoredDuringExecution';

/** The labels that a Pod's node must have, as far as they are single values. */
function requiredLabels({ spec }: Pod): { key: string; value: string; path: FieldPath }[] {
  const terms = items(spec?.affinity?.nodeAffinity?.[required]?.nodeSelectorTerms);
  const expressions = ['affinity', 'nodeAffinity', required, 'nodeSelectorTerms', 0, 'matchExpressions'];
  const byAffinity = items(terms.length === 1 ? terms[0]!.matchExpressions : undefined)
    .filter(({ operator, values }) => operator === 'In' && texts(values).length === 1)
    .map(({ key, values }) => ({
      key: text(key),
      value: texts(values)[0]!,
      path: [...expressions, { key: text(key) }, 'values', 0],
    }));
  const bySelector = Object.entries(record(spec?.nodeSelector));
  return [
    ...byAffinity,
    ...bySelector.map(([key, value]) => ({ key, value: text(value), path: ['nodeSelector', key] })),
  ];
}

function labelDemand(pod: Pod, lookup: Lookup): UnmetDemand[] {
  const wanted = requiredLabels(pod);
  if (wanted.length === 0) return [];
  const labels = Object.fromEntries(wanted.map(({ key, value }) => [key, value]));
  // The scheduler has seen nodes, so an answer with none is not the whole truth.
  const nodes = ifFound(lookup.names('Node', undefined)) ?? [];
  const label =
    nodes.length > 0 &&
    unmatchedLabel(
      labels,
      nodes.map((node) => node.labels),
    );
  const fields = wanted
    .filter(({ key }) => !label || key === label.key)
    .map(({ path, value }) => specField(pod, path, value));
  return label
    ? [{ demand: { of: 'label', label }, fields, suggestion: suggestedValue(label) }]
    : [{ demand: { of: 'labels', labels }, fields }];
}

function resourceDemand(pod: Pod, resource: string): UnmetDemand[] {
  const asking = declaredContainers(pod)
    .map((container) => ({ container, amount: text(container.spec.resources?.requests?.[resource]) }))
    .filter(({ amount }) => amount);
  const largest = latest(asking, ({ amount }) => parseQuantity(amount) ?? 0);
  if (!largest) return [];
  const requests = [largest, ...asking.filter((each) => each !== largest)].map(({ container, amount }) => ({
    container: container.name,
    amount,
  }));
  // A request that is left out is taken from the limit, so either may be the line in the file.
  const fields = (['requests', 'limits'] as const)
    .filter((key) => text(largest.container.spec.resources?.[key]?.[resource]) === largest.amount)
    .map((key) => specField(pod, [...containerPath(largest.container), 'resources', key, resource], largest.amount));
  return [{ demand: { of: 'resource', resource, requests }, fields }];
}

const isControlPlane = ({ spec }: Api['Node']) =>
  items(spec?.taints).some(({ key }) => /^node-role\.kubernetes\.io\/(control-plane|master)$/.test(text(key)));

function tolerationDemand(pod: Pod, lookup: Lookup): UnmetDemand[] {
  const { spec } = pod;
  const wanted = requiredLabels(pod);
  const nodes = (ifFound(lookup.list('Node', undefined)) ?? []).filter(({ metadata }) =>
    wanted.every(({ key, value }) => metadata.labels?.[key] === value),
  );
  // Nobody means a Pod to run on the control plane while there are other nodes for it.
  const workers = nodes.filter((node) => !isControlPlane(node));
  const taints = (workers.length > 0 ? workers : nodes)
    .flatMap((node) => items(node.spec?.taints))
    .filter(({ effect }) => effect !== 'PreferNoSchedule')
    .filter(
      (taint) =>
        !items(spec?.tolerations).some(
          ({ key, operator, value, effect }) =>
            (!effect || effect === taint.effect) &&
            (operator === 'Exists'
              ? !key || key === taint.key
              : key === taint.key && text(value) === text(taint.value)),
        ),
    )
    .map(({ key, value, effect }) => `${text(key)}${value ? `=${text(value)}` : ''}:${text(effect)}`);
  return taints.length > 0 ? [{ demand: { of: 'toleration', taints: [...new Set(taints)] } }] : [];
}

function hostPortDemand(pod: Pod): UnmetDemand[] {
  const uses = declaredContainers(pod).flatMap((container) =>
    items(container.spec.ports).flatMap(({ hostPort, containerPort }) => {
      const path = [...containerPath(container), 'ports', { containerPort: text(containerPort) }, 'hostPort'];
      return hostPort ? specField(pod, path, text(hostPort)) : [];
    }),
  );
  return uses.length > 0 ? [{ demand: { of: 'hostPorts', ports: uses.map(({ value }) => value!) }, fields: uses }] : [];
}

function neighbourDemands(pod: Pod, rule: 'podAffinity' | 'podAntiAffinity'): UnmetDemand[] {
  return items(pod.spec?.affinity?.[rule]?.[required]).map(({ labelSelector, topologyKey }, index) => ({
    demand: {
      of: 'neighbours',
      selector: selectorText(requirementsOf(record(labelSelector))),
      topologyKey: text(topologyKey),
      isAvoided: rule === 'podAntiAffinity',
    },
    fields: [specField(pod, ['affinity', rule, required, index])],
  }));
}

/** A volume that exists lies in one zone or on one node, and takes its Pod there. */
function volumeDemands(pod: Pod, lookup: Lookup): UnmetDemand[] {
  return claimNames(pod).flatMap((claim) => {
    const name = text(ifFound(lookup.get('PersistentVolumeClaim', pod.metadata.namespace, claim))?.spec?.volumeName);
    const volume = name ? ifFound(lookup.get('PersistentVolume', undefined, name)) : undefined;
    const terms = items(volume?.spec?.nodeAffinity?.required?.nodeSelectorTerms).map(({ matchExpressions }) =>
      selectorText(requirementsOf(record({ matchExpressions }))),
    );
    return terms.length > 0 ? { demand: { of: 'volumeNode', claim, terms } } : [];
  });
}

/** One for each of the scheduler's objections that the spec or the Nodes can make plain. */
export function unmetDemands(pod: Pod, reported: string, lookup: Lookup): UnmetDemand[] {
  const keys = texts(items(pod.spec?.topologySpreadConstraints).map(({ topologyKey }) => topologyKey));
  return [
    ...[...reported.matchAll(/Insufficient ([\w./-]*\w)/g)].flatMap(([, resource]) => resourceDemand(pod, resource!)),
    ...(reported.includes('node affinity/selector') ? labelDemand(pod, lookup) : []),
    ...(reported.includes('free ports') ? hostPortDemand(pod) : []),
    ...(reported.includes('match pod affinity') ? neighbourDemands(pod, 'podAffinity') : []),
    ...(reported.includes('match pod anti-affinity') ? neighbourDemands(pod, 'podAntiAffinity') : []),
    ...(/volume node affinity|PersistentVolume's node affinity/.test(reported) ? volumeDemands(pod, lookup) : []),
    // Older schedulers name the taint themselves.
    ...(/untolerated taint(?! \{)/.test(reported) ? tolerationDemand(pod, lookup) : []),
    ...(reported.includes('missing required label') ? [{ demand: { of: 'topology' as const, keys } }] : []),
  ];
}
