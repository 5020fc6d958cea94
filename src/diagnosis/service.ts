import type { Api } from '../kubernetes/api.ts';
import { items } from '../kubernetes/fields.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod, podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { requirementsOf, selectorText } from '../kubernetes/selector.ts';
import {
  addressOf,
  podSelectorOf,
  portNamesOf,
  selectsPods,
  servingEndpoints,
  targetName,
  workloadsBehind,
  workloadsIn,
} from '../readiness/network.ts';
import { desiredReplicas } from '../readiness/workload-pods.ts';
import { nearMatch } from '../text/near-match.ts';
import { fieldOf } from './author.ts';
import { fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { currentEvents, eventCause, readsAsFailure, warningsOf } from './events.ts';
import { suggestedValue, unmatchedLabel } from './labels.ts';
import { diagnoseWorkload, podCauses } from './workload.ts';

type Service = Api['Service'];

export const addressWarnings = (object: KubeObject, { lookup }: Evidence) =>
  currentEvents(warningsOf(object, lookup), 0).map((event) => eventCause(object, event, readsAsFailure(event)));

export function unknownTargetPorts(service: Service, pods: Api['Pod'][], used = items(service.spec?.ports)): Cause[] {
  const names = [...new Set(pods.flatMap(portNamesOf))].filter(Boolean);
  const targets = used.map(targetName);
  const isUnknown = (port: string | undefined): port is string => port !== undefined && !names.includes(port);
  return targets.flatMap((port, index) => {
    if (!isUnknown(port)) return [];
    return remark(
      refTo(service),
      { type: 'TargetPortNotFound', port },
      {
        blocking: targets.every(isUnknown),
        fields: [
          fieldOf(service, ['spec', 'ports', items(service.spec?.ports).indexOf(used[index]!), 'targetPort'], port),
        ],
        suggestion: nearMatch(port, names) ?? (names.length === 1 && targets.length === 1 ? names[0] : undefined),
      },
    );
  });
}

/** For a Service whose selector matches no Pod. */
const noPods: Diagnoser<Service> = (service, evidence) => {
  const { lookup } = evidence;
  const { namespace } = service.metadata;
  const wanted = podSelectorOf(service);
  const selector = selectorText(requirementsOf(wanted));
  const behind = workloadsBehind(service, lookup);
  if (behind.length > 0) {
    const wanting = behind.filter((workload) => desiredReplicas(workload) > 0);
    const causes = wanting.flatMap((workload) => through(workload, diagnoseWorkload(workload, evidence)));
    return causes.length > 0
      ? causes
      : [
          remark(refTo(service), {
            type: 'NoPods',
            selector,
            workloads: behind.map(refTo),
            isScaledToZero: wanting.length === 0,
          }),
        ];
  }
  const kinds = ['Deployment', 'StatefulSet', 'DaemonSet'] as const;
  if (kinds.some((kind) => lookup.list(kind, namespace).is === 'pending')) {
    return [remark(refTo(service), { type: 'NoEndpoints' })];
  }
  const templates = workloadsIn(namespace, lookup).map((workload) => podTemplateOf(workload)?.metadata?.labels);
  const pods = ifFound(lookup.names('Pod', namespace));
  const label = pods && unmatchedLabel(wanted.matchLabels, [...templates, ...pods.map((pod) => pod.labels)]);
  const fields = [fieldOf(service, ['spec', 'selector', ...(label ? [label.key] : [])], label?.value)];
  const details = { fields, suggestion: label && suggestedValue(label) };
  return [fault(refTo(service), { type: 'NoPods', selector, workloads: [], label }, details)];
};

export const isNotServing = (service: Service, { lookup }: Evidence) =>
  selectsPods(service) && servingEndpoints(service, lookup)?.count === 0;

/** Why a Service has no endpoint, if it has none. */
export function diagnoseEndpoints(service: Service, evidence: Evidence, mostPods = Infinity): Cause[] {
  if (!isNotServing(service, evidence)) return [];
  const selected = ifFound(evidence.lookup.list('Pod', service.metadata.namespace, podSelectorOf(service)));
  const pods = selected?.filter((pod) => !isTerminating(pod) && !isFinishedPod(pod)).slice(0, mostPods);
  if (pods?.length === 0) return noPods(service, evidence);
  const causes = pods ? [...unknownTargetPorts(service, pods), ...podCauses(pods, evidence)] : [];
  return causes.length > 0 ? causes : [remark(refTo(service), { type: 'NoEndpoints' })];
}

export const diagnoseService: Diagnoser<Service> = (service, evidence) => {
  const causes = diagnoseEndpoints(service, evidence);
  if (service.spec?.type !== 'LoadBalancer' || addressOf(service)) return causes;
  const warnings = addressWarnings(service, evidence);
  return [
    ...causes,
    remark(refTo(service), { type: 'NoLoadBalancer', hasController: warnings.length > 0 }),
    ...warnings,
  ];
};
