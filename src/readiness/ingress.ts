import type { Api } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import type { Finding } from './finding.ts';
import { addressOf, isIdleByDesign, selectsPods, servingEndpoints } from './network.ts';
import { progressing, ready, type Rule } from './verdict.ts';

type Ingress = Api['Ingress'];

/** A Service that an Ingress sends requests to. */
export interface Backend {
  name: string;
  /** A number or a name. */
  port: string;
  /** Of the `service` field, which holds `name` and `port`. */
  path: FieldPath;
}

/** A backend with the port `use-annotation` stands for an action of the load balancer, and is left out. */
export function ingressBackends({ spec }: Ingress): Backend[] {
  const places = [
    { backend: spec?.defaultBackend, path: ['spec', 'defaultBackend'] },
    ...items(spec?.rules).flatMap(({ http }, rule) =>
      items(http?.paths).map(({ backend }, index) => ({
        backend,
        path: ['spec', 'rules', rule, 'http', 'paths', index, 'backend'],
      })),
    ),
  ];
  return places
    .map(({ backend, path }) => {
      const { name, port } = backend?.service ?? {};
      return { name: text(name), port: text(port?.name ?? port?.number), path: [...path, 'service'] };
    })
    .filter(({ name, port }) => name && port !== 'use-annotation');
}

/** What is wrong with a backend, in a few words. One that cannot be read is given the benefit of the doubt. */
function backendFault({ name, port }: Backend, namespace: string | undefined, lookup: Lookup): string | undefined {
  const read = lookup.get('Service', namespace, name);
  if (read.is !== 'found') return read.is === 'absent' ? `no Service ${name}` : undefined;
  const service = read.value;
  if (service.spec?.type === 'ExternalName') return undefined;
  const ports = items(service.spec?.ports);
  const own = ports.find((each) => text(each.port) === port || each.name === port);
  if (!own && ports.length > 0 && port) return `no port ${port} on ${name}`;
  const endpoints = selectsPods(service) ? servingEndpoints(service, lookup) : undefined;
  const serves = !endpoints || (endpoints.count > 0 && !endpoints.idle.some((idle) => idle === own));
  return serves || isIdleByDesign(service, lookup) ? undefined : `${name} is not serving`;
}

/** The issuer that cert-manager is to get a TLS Secret from; empty for its default one. */
function issuerOf(
  { metadata: { annotations, namespace } }: Ingress,
  secret: string,
  lookup: Lookup,
): string | undefined {
  const named = annotations?.['cert-manager.io/cluster-issuer'] ?? annotations?.['cert-manager.io/issuer'];
  if (named !== undefined) return text(named);
  if (annotations?.['kubernetes.io/tls-acme'] === 'true') return '';
  const certificates = ifFound(lookup.objects({ group: 'cert-manager.io', kind: 'Certificate', namespace }));
  const spec = certificates
    ?.map((certificate) => record(certificate.spec))
    .find(({ secretName }) => secretName === secret);
  return spec && text(record(spec.issuerRef).name);
}

function missingCertificates(ingress: Ingress, lookup: Lookup): { awaited: Finding[]; notes: string[] } {
  const [awaited, notes] = [[] as Finding[], new Set<string>()];
  for (const [index, { secretName }] of items(ingress.spec?.tls).entries()) {
    const secret = text(secretName);
    if (!secret || lookup.get('Secret', ingress.metadata.namespace, secret).is !== 'absent') continue;
    const issuer = issuerOf(ingress, secret, lookup);
    const fields = [{ object: refTo(ingress), path: ['spec', 'tls', index, 'secretName'], value: secret }];
    if (issuer !== undefined) awaited.push({ type: 'CertificateNotIssued', secret, issuer, fields });
    else notes.add(`TLS Secret "${secret}" does not exist, so its hosts get the controller's default certificate.`);
  }
  return { awaited, notes: [...notes] };
}

export const ingress: Rule<Ingress> = (object, { lookup }) => {
  const address = addressOf(object);
  const backends = new Map(ingressBackends(object).map((backend) => [`${backend.name}:${backend.port}`, backend]));
  const [fault] = [...backends.values()].flatMap(
    (backend) => backendFault(backend, object.metadata.namespace, lookup) ?? [],
  );
  const { awaited, notes } = missingCertificates(object, lookup);
  if (address && !fault && awaited.length === 0) return ready(address, ...notes);
  return { ...progressing(address ? (fault ?? 'no certificate yet') : 'no address', ...awaited), notes };
};
