import type { Api } from '../kubernetes/api.ts';
import { items, record, text, texts } from '../kubernetes/fields.ts';
import { isTerminating, ref } from '../kubernetes/object.ts';
import { isFinishedPod, podTemplateOf } from '../kubernetes/pod.ts';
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
import { suggestion } from '../text/near-match.ts';
import { firstFew } from '../text/words.ts';
import { fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { currentEvents, eventCause, readsAsFailure } from './events.ts';
import { unmatchedLabel } from './labels.ts';
import { notFound } from './references.ts';
import { diagnoseWorkload, podCauses } from './workload.ts';

const addressWarnings = (object: Api['Service'] | Api['Ingress'], { lookup }: Evidence) =>
  currentEvents(lookup.old.warnings(object), 0).map((event) => eventCause(event, readsAsFailure(event)));

function unknownTargetPorts({ spec }: Api['Service'], pods: Api['Pod'][]): Cause[] {
  const names = new Set(pods.flatMap(portNamesOf));
  const targets = items(spec?.ports).map(targetName);
  const unknown = targets.filter((value): value is string => value !== undefined && !names.has(value));
  return unknown.map((value) =>
    remark('TargetPortNotFound', `its Pods have no port named "${value}"`, {
      blocking: unknown.length === targets.length,
      hint: suggestion(value, names),
      culprit: { key: 'targetPort', value },
    }),
  );
}

const noEndpoint: Diagnoser<Api['Service']> = (service, evidence) => {
  const { lookup } = evidence;
  const { namespace } = service.metadata;
  const selector = podSelectorOf(service);
  const pods = lookup.old.list('Pod', namespace, selector)?.filter((pod) => !isTerminating(pod) && !isFinishedPod(pod));
  const unexplained = [remark('NoEndpoints', 'it has no serving endpoint')];
  if (!pods) return unexplained;
  if (pods.length > 0) {
    const causes = [...unknownTargetPorts(service, pods), ...podCauses(pods, evidence)];
    return causes.length > 0 ? causes : unexplained;
  }
  const behind = workloadsBehind(service, lookup);
  if (lookup.old.pending) return unexplained;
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
  const labels = [...templates, ...lookup.old.survey('Pod', namespace).map((pod) => pod.labels)];
  return [fault('NoPods', message, unmatchedLabel(record(selector.matchLabels), labels))];
};

export const diagnoseService: Diagnoser<Api['Service']> = (service, evidence) => {
  const causes =
    selectsPods(service) && servingEndpoints(service, evidence.lookup)?.count === 0
      ? noEndpoint(service, evidence)
      : [];
  if (service.spec?.type !== 'LoadBalancer' || addressOf(service)) return causes;
  const hint = 'It needs a cloud provider or a load balancer controller, such as MetalLB.';
  const warnings = addressWarnings(service, evidence);
  const pending = remark('NoAddress', 'the load balancer has no address yet', {
    hint: warnings.length > 0 ? undefined : hint,
  });
  return [...causes, pending, ...warnings];
};

/** `wanted` holds numbers or names. */
function unknownPorts({ spec }: Api['Service'], wanted: string[]): Cause[] {
  const own = items(spec?.ports).flatMap(({ port, name }) => texts([port, name]));
  return [...new Set(wanted)]
    .filter((port) => own.length > 0 && !own.includes(port))
    .map((port) => remark('PortNotFound', `it has no port ${port}`, { hint: `It has ${firstFew(own, 6)}.` }));
}

function backendFaults({ metadata, spec }: Api['Ingress'], evidence: Evidence): Cause[] {
  const backends = [
    spec?.defaultBackend,
    ...items(spec?.rules).flatMap(({ http }) => items(http?.paths).map(({ backend }) => backend)),
  ];
  const wanted = backends.flatMap((backend) => (backend?.service?.name ? [backend.service] : []));
  return [...new Set(wanted.map(({ name }) => text(name)))].flatMap((name) => {
    const service = evidence.lookup.old.get('Service', metadata.namespace, name);
    if (!service) return notFound('Service', metadata.namespace, name, 'service.name', evidence.lookup);
    const ports = wanted.filter((each) => each.name === name).map(({ port }) => text(port?.number ?? port?.name));
    return through(service, [...unknownPorts(service, ports), ...diagnoseService(service, evidence)]);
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
