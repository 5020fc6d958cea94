import type { Api } from '../kubernetes/api.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import { isTerminating, ref } from '../kubernetes/object.ts';
import { isFinishedPod, podTemplateOf } from '../kubernetes/pod.ts';
import { requirementsOf, selectorText } from '../kubernetes/selector.ts';
import {
  addressOf,
  podSelectorOf,
  selectsPods,
  servingEndpoints,
  workloadsBehind,
  workloadsIn,
} from '../readiness/network.ts';
import { desiredReplicas } from '../readiness/workload-pods.ts';
import { fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { currentEvents, eventCause, readsAsFailure } from './events.ts';
import { unmatchedLabel } from './labels.ts';
import { notFound } from './references.ts';
import { diagnoseWorkload, podCauses } from './workload.ts';

const addressWarnings = (object: Api['Service'] | Api['Ingress'], { lookup }: Evidence) =>
  currentEvents(lookup.warnings(object), 0).map((event) => eventCause(event, readsAsFailure(event)));

const noEndpoint: Diagnoser<Api['Service']> = (service, evidence) => {
  const { lookup } = evidence;
  const { namespace } = service.metadata;
  const selector = podSelectorOf(service);
  const pods = lookup.list('Pod', namespace, selector)?.filter((pod) => !isTerminating(pod) && !isFinishedPod(pod));
  const unexplained = [remark('NoEndpoints', 'it has no serving endpoint')];
  if (!pods) return unexplained;
  if (pods.length > 0) {
    const causes = podCauses(pods, evidence);
    return causes.length > 0 ? causes : unexplained;
  }
  const behind = workloadsBehind(service, lookup);
  if (lookup.pending) return unexplained;
  const message = `selector ${selectorText(requirementsOf(selector))} matches no Pod`;
  if (behind.length > 0) {
    const wanting = behind.filter((workload) => desiredReplicas(workload) > 0);
    if (wanting.length === 0) return [];
    const causes = wanting.flatMap((workload) => through(workload, diagnoseWorkload(workload, evidence)));
    return causes.length > 0
      ? causes
      : [remark('NoPods', `${message}: ${wanting.map(ref).join(', ')} has made none yet`)];
  }
  const templates = workloadsIn(namespace, lookup).map((workload) => podTemplateOf(workload)?.metadata?.labels);
  const labels = [...templates, ...lookup.survey('Pod', namespace).map((pod) => pod.labels)];
  return [fault('NoPods', message, unmatchedLabel(record(selector.matchLabels), labels))];
};

export const diagnoseService: Diagnoser<Api['Service']> = (service, evidence) => {
  const causes =
    selectsPods(service) && servingEndpoints(service, evidence.lookup) === 0 ? noEndpoint(service, evidence) : [];
  if (service.spec?.type !== 'LoadBalancer' || addressOf(service)) return causes;
  const hint = 'It needs a cloud provider or a load balancer controller, such as MetalLB.';
  const warnings = addressWarnings(service, evidence);
  const pending = remark('NoAddress', 'the load balancer has no address yet', {
    hint: warnings.length > 0 ? undefined : hint,
  });
  return [...causes, pending, ...warnings];
};

function backendFaults({ metadata, spec }: Api['Ingress'], evidence: Evidence): Cause[] {
  const backends = [
    spec?.defaultBackend,
    ...items(spec?.rules).flatMap(({ http }) => items(http?.paths).map(({ backend }) => backend)),
  ];
  const names = new Set(backends.map((backend) => text(backend?.service?.name)).filter(Boolean));
  return [...names].flatMap((name) => {
    const service = evidence.lookup.get('Service', metadata.namespace, name);
    return service
      ? through(service, diagnoseService(service, evidence))
      : notFound('Service', metadata.namespace, name, 'service.name', evidence.lookup);
  });
}

export const diagnoseIngress: Diagnoser<Api['Ingress']> = (ingress, evidence) => {
  if (addressOf(ingress)) return [];
  const named = text(ingress.spec?.ingressClassName);
  const className = named || text(ingress.metadata.annotations?.['kubernetes.io/ingress.class']);
  const absent = named ? notFound('IngressClass', undefined, named, 'ingressClassName', evidence.lookup) : [];
  const message = className
    ? `no controller of class "${className}" has given it an address`
    : 'it names no ingress class, and no controller has given it an address';
  return [
    remark('NoAddress', message, named ? { culprit: { key: 'ingressClassName', value: named } } : undefined),
    // Some controllers serve a class that has no IngressClass, so only a likely slip blocks.
    ...absent.map((cause) => ({ ...cause, blocking: cause.hint !== undefined })),
    ...addressWarnings(ingress, evidence),
    // Most controllers give an address whatever the state of the backends.
    ...backendFaults(ingress, evidence).map((cause) => ({ ...cause, blocking: false })),
  ];
};
