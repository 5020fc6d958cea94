import type { Api } from '../kubernetes/api.ts';
import { items, text, texts } from '../kubernetes/fields.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { ingressBackends, type Backend } from '../readiness/ingress.ts';
import { addressOf, isIdleByDesign, podSelectorOf, selectsPods, targetName } from '../readiness/network.ts';
import { nearMatch } from '../text/near-match.ts';
import { fieldOf } from './author.ts';
import { asRemark, fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { notFound } from './references.ts';
import { addressWarnings, diagnoseEndpoints, unknownTargetPorts } from './service.ts';

type Ingress = Api['Ingress'];

function unknownPort(ingress: Ingress, { port, path }: Backend, service: Api['Service']): Cause[] {
  const key = /^\d+$/.test(port) ? 'number' : 'name';
  const ports = items(service.spec?.ports);
  const present = ports.flatMap((each) => texts([each.port, each.name]));
  if (!port || present.length === 0 || present.includes(port) || service.spec?.type === 'ExternalName') return [];
  const candidates = texts(ports.map((each) => (key === 'name' ? each.name : each.port)));
  // A common mistake is to name the Pods' port in place of the Service's.
  const leading = key === 'number' ? text(ports.find(({ targetPort }) => text(targetPort) === port)?.port) : '';
  const suggestion = leading || (candidates.length === 1 ? candidates[0] : nearMatch(port, candidates));
  const fields = [fieldOf(ingress, [...path, 'port', key], port)];
  return [fault(refTo(service), { type: 'PortNotFound', port, present }, { fields, suggestion })];
}

/** For a Service that serves, but not on a port that the Ingress uses. */
function idlePorts(service: Api['Service'], uses: Backend[], { lookup }: Evidence): Cause[] {
  const used = items(service.spec?.ports).filter((own) =>
    uses.some(({ port }) => texts([own.port, own.name]).includes(port)),
  );
  if (!selectsPods(service) || !used.some(targetName)) return [];
  const pods = ifFound(lookup.list('Pod', service.metadata.namespace, podSelectorOf(service))) ?? [];
  return pods.length > 0 ? unknownTargetPorts(service, pods, used) : [];
}

const backendFaults: Diagnoser<Ingress> = (ingress, evidence) => {
  const { namespace } = ingress.metadata;
  const backends = ingressBackends(ingress);
  return [...new Set(backends.map(({ name }) => name))].flatMap((name) => {
    const uses = backends.filter((backend) => backend.name === name);
    const service = ifFound(evidence.lookup.get('Service', namespace, name));
    const fields = uses.map(({ path }) => fieldOf(ingress, [...path, 'name'], name));
    if (!service) return notFound('Service', namespace, name, fields, evidence.lookup);
    const ports = uses.flatMap((backend) => unknownPort(ingress, backend, service));
    const endpoints = isIdleByDesign(service, evidence.lookup) ? [] : diagnoseEndpoints(service, evidence);
    return through(service, [...ports, ...(endpoints.length > 0 ? endpoints : idlePorts(service, uses, evidence))]);
  });
};

export const diagnoseIngress: Diagnoser<Ingress> = (ingress, evidence) => {
  if (addressOf(ingress)) return backendFaults(ingress, evidence);
  const named = text(ingress.spec?.ingressClassName);
  const ingressClass = named || text(ingress.metadata.annotations?.['kubernetes.io/ingress.class']);
  const fields = named ? [fieldOf(ingress, ['spec', 'ingressClassName'], named)] : [];
  const absent = named ? notFound('IngressClass', undefined, named, fields, evidence.lookup) : [];
  return [
    remark(refTo(ingress), { type: 'NoIngressAddress', ingressClass }, { fields }),
    // Some controllers serve a class that has no IngressClass, so only a likely misspelling blocks.
    ...absent.map((cause) => ({ ...cause, blocking: cause.suggestion !== undefined })),
    ...addressWarnings(ingress, evidence),
    // Most controllers give an address whatever the state of the backends.
    ...backendFaults(ingress, evidence).map(asRemark),
  ];
};
