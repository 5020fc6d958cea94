import type { Api } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { containersOf, namedPort, podTemplateOf, portNames } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { matchesLabels, requirementsOf } from '../kubernetes/selector.ts';
import { firstFew, plural } from '../text/words.ts';
import { outdated, progressing, ready, type Rule } from './verdict.ts';
import { desiredReplicas } from './workload-pods.ts';

type Service = Api['Service'];

export const addressOf = ({ status }: Service | Api['Ingress']) =>
  items(status?.loadBalancer?.ingress)
    .map(({ ip, hostname }) => text(ip) || text(hostname))
    .find(Boolean);

export const selectsPods = ({ spec }: Service) =>
  spec?.type !== 'ExternalName' && Object.keys(record(spec?.selector)).length > 0;

export const podSelectorOf = ({ spec }: Service) => ({ matchLabels: spec?.selector as Record<string, string> });

export const workloadsIn = (namespace: string | undefined, lookup: Lookup): KubeObject[] =>
  (['Deployment', 'StatefulSet', 'DaemonSet'] as const).flatMap(
    (kind): KubeObject[] => ifFound(lookup.list(kind, namespace)) ?? [],
  );

/** The workloads whose Pods a Service would select. */
export function workloadsBehind(service: Service, lookup: Lookup): KubeObject[] {
  const selector = requirementsOf(podSelectorOf(service));
  return workloadsIn(service.metadata.namespace, lookup).filter((workload) =>
    matchesLabels(selector, podTemplateOf(workload)?.metadata?.labels),
  );
}

type ServicePort = NonNullable<NonNullable<Service['spec']>['ports']>[number];

export const targetName = ({ targetPort }: ServicePort) => namedPort(targetPort);

export const portNamesOf = ({ spec }: Api['Pod']) => containersOf(spec).flatMap(portNames);

/** For each endpoint that is up, which of the Service's ports it has. `undefined` if that cannot be read. */
function endpointsOf(service: Service, lookup: Lookup): ServicePort[][] | undefined {
  const { namespace, name } = service.metadata;
  const portsWith = (has: (port: ServicePort, target: string) => boolean) =>
    items(service.spec?.ports).filter((port) => !targetName(port) || has(port, targetName(port)!));
  const slices = lookup.list('EndpointSlice', namespace, { matchLabels: { 'kubernetes.io/service-name': name } });
  if (slices.is === 'found') {
    return slices.value.flatMap((slice) => {
      const ports = portsWith((port) => items(slice.ports).some((other) => text(other.name) === text(port.name)));
      return items(slice.endpoints)
        .filter(({ conditions: is }) => (is?.serving ?? is?.ready ?? true) && !is?.terminating)
        .map(() => ports);
    });
  }
  if (slices.is === 'pending') return undefined;
  return ifFound(lookup.list('Pod', namespace, podSelectorOf(service)))
    ?.filter((pod) => isTrue(pod, 'Ready') && !isTerminating(pod))
    .map((pod) => portsWith((_, target) => portNamesOf(pod).includes(target)));
}

/** How many endpoints serve some port, and the ports that none serves. */
export function servingEndpoints(service: Service, lookup: Lookup): { count: number; idle: ServicePort[] } | undefined {
  const endpoints = endpointsOf(service, lookup);
  const all = items(service.spec?.ports);
  return (
    endpoints && {
      count: endpoints.filter((ports) => ports.length > 0 || all.length === 0).length,
      idle: all.filter((port) => !endpoints.some((ports) => ports.includes(port))),
    }
  );
}

const isScaledToZero = (workload: KubeObject) =>
  desiredReplicas(workload) === 0 &&
  (workload.kind !== 'DaemonSet' || !outdated(workload, record(workload.status).observedGeneration ?? 0));

/** Whether a Service has no endpoint because all that is behind it is scaled to zero. */
export function isIdleByDesign(service: Service, lookup: Lookup): boolean {
  const workloads = workloadsBehind(service, lookup);
  return workloads.length > 0 && workloads.every(isScaledToZero);
}

/** A container may listen on a port that it does not declare, so this is only a remark. */
function undeclaredPortNotes(service: Service, lookup: Lookup): string[] {
  const byNumber = items(service.spec?.ports).filter((port) => !targetName(port));
  if (byNumber.length === 0) return [];
  const pods = ifFound(lookup.list('Pod', service.metadata.namespace, podSelectorOf(service))) ?? [];
  const containers = pods.flatMap(({ spec }) => containersOf(spec));
  const declared = new Set(
    containers.flatMap(({ ports }) => items(ports).map(({ containerPort }) => text(containerPort))),
  );
  // A container that declares nothing may be the one that is meant, while a sidecar declares its own ports.
  if (declared.size === 0 || pods.some(({ spec }) => items(items(spec?.containers)[0]?.ports).length === 0)) return [];
  return byNumber
    .map(({ port, targetPort }) => ({ port: text(port), target: text(targetPort ?? port) }))
    .filter(({ target }) => !declared.has(target))
    .map(
      ({ port, target }) =>
        `Port ${port} goes to targetPort ${target}, but its Pods declare only ${firstFew([...declared])}.`,
    );
}

export const service: Rule<Service> = (object, { lookup }) => {
  const { count: serving, idle = [] } = (selectsPods(object) ? servingEndpoints(object, lookup) : undefined) ?? {};
  if (serving === 0 && !isIdleByDesign(object, lookup)) return progressing('no serving endpoint');
  const notes = serving === 0 ? ['No endpoint: its workload is scaled to zero.'] : [];
  if (serving) {
    for (const port of idle)
      notes.push(`Port ${text(port.port)} has no endpoint: no ready Pod has a port named "${targetName(port)}".`);
    notes.push(...undeclaredPortNotes(object, lookup));
  }
  if (object.spec?.type !== 'LoadBalancer')
    return ready(serving === undefined ? 'exists' : plural(serving, 'endpoint'), ...notes);
  const address = addressOf(object);
  return address ? ready(address, ...notes) : progressing('no address');
};

export const endpointSlice: Rule<Api['EndpointSlice']> = ({ endpoints }) => {
  const readyCount = items(endpoints).filter(({ conditions }) => conditions?.ready !== false).length;
  if (readyCount > 0) return ready(plural(readyCount, 'endpoint'));
  return progressing('no ready address', { type: 'NoReadyAddress', endpoints: items(endpoints).length });
};
