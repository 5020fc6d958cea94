// The Services that a failing container talks to. Kubernetes does not know them, so they are guessed from names.
import type { Api } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { items, record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf, type PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { matchesLabels, requirementsOf } from '../kubernetes/selector.ts';
import { podSelectorOf } from '../readiness/network.ts';
import { nearMatch } from '../text/near-match.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { isBlocking, remark, through, type Cause, type Evidence } from './cause.ts';
import { merge } from './identity.ts';
import { podSpecOf } from './references.ts';
import { diagnoseEndpoints, isNotServing } from './service.ts';
import { declaredContainers } from './spec-mistakes.ts';

const longestText = 2000;
const mostOtherNamespaces = 3;

const host = String.raw`(?<![\w.-])([a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*|\d+\.\d+\.\d+\.\d+)(?![\w-])`;

/** A word is taken for a host only where one would stand, since Services have names such as `web` and `api`. */
const hostPatterns = [
  String.raw`(?:://|@|\b(?:host|hostname|server|lookup|nslookup|resolve|address|-h)[ =:]+["']?|\s-h |(?:connect(?:ing|ion)? to|waiting for|reach) ["']?)${host}`,
  String.raw`${host}[: ]\d{2,5}\b`,
  String.raw`(?<![\w.-])([a-z0-9.-]+\.svc)\b`,
].map((source) => new RegExp(source, 'gi'));

const hostsIn = (words: string) =>
  hostPatterns.flatMap((pattern) => [...words.slice(0, longestText).matchAll(pattern)].map((match) => match[1]!));

const namesHost = /HOST|ADDR|SERVER|SERVICE(?!_?NAME)|ENDPOINT|BROKER|UR[LI]|UPSTREAM|BACKEND/i;

interface Setting {
  name: string;
  value: string;
  /** Absent if the value comes from a ConfigMap. */
  path?: FieldPath;
}

function settingsOf(container: PodContainer, namespace: string | undefined, lookup: Lookup): Setting[] {
  const dataOf = (name: unknown) => record(name && ifFound(lookup.get('ConfigMap', namespace, text(name)))?.data);
  const { env, envFrom } = container.spec;
  return [
    ...items(env).map(({ name, value, valueFrom }): Setting => {
      const from = valueFrom?.configMapKeyRef;
      if (from) return { name: text(name), value: text(dataOf(from.name)[text(from.key)]) };
      return {
        name: text(name),
        value: text(value),
        path: [...containerPath(container), 'env', { name: text(name) }, 'value'],
      };
    }),
    ...items(envFrom).flatMap(({ configMapRef }) =>
      Object.entries(dataOf(configMapRef?.name)).map(([name, value]) => ({ name, value: text(value) })),
    ),
  ];
}

const hostsOf = ({ name, value }: Setting) => [
  ...hostsIn(value),
  ...(namesHost.test(name) ? value.split(',').filter((each) => /^[a-z0-9.-]+$/.test(each)) : []),
];

/** The Service that a host means: `db`, `db.shop`, `db-0.db.shop.svc.cluster.local`, or its address. */
function serviceAt(name: string, neighbours: Api['Service'][], namespace: string | undefined) {
  const parts = name.replace(/\.svc(\..*)?$/, '').split('.');
  if (parts.length > 1 && parts.at(-1) === namespace) parts.pop();
  else if (/\.svc\b/.test(name)) return undefined;
  const isPodOf = (service: Api['Service']) => parts.length === 2 && service.spec?.clusterIP === 'None';
  return neighbours.find(
    (service) =>
      service.spec?.clusterIP === name ||
      (service.metadata.name === parts.at(-1) && (parts.length === 1 || isPodOf(service))),
  );
}

function servicesElsewhere(hosts: string[], namespace: string | undefined, lookup: Lookup): Api['Service'][] {
  return hosts
    .map((name) => /([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b/.exec(name)?.slice(1) ?? [])
    .filter(([, other]) => other && other !== namespace)
    .slice(0, mostOtherNamespaces)
    .flatMap(([name, other]) => ifFound(lookup.get('Service', other, name!)) ?? []);
}

/** A host that the log complains of, and that is a few letters away from a Service. */
function misspeltHosts(holder: KubeObject, settings: Setting[], log: string, neighbours: Api['Service'][]): Cause[] {
  const names = neighbours.map(({ metadata }) => metadata.name);
  return settings.flatMap((setting) =>
    [...new Set(hostsOf(setting))].flatMap((whole) => {
      const [name = '', within = holder.metadata.namespace] = whole.split('.');
      const isUnknown = within === holder.metadata.namespace && !names.includes(name) && log.includes(whole);
      const meant = isUnknown && nearMatch(name, names);
      if (!meant) return [];
      const { path, value } = setting;
      // Any other value may hold a password, which a suggestion would show.
      const isPlain = /^(\w+:\/\/)?[\w.-]+(:\d+)?\/?$/.test(value);
      const fields = path && [specField(holder, path, isPlain ? value : undefined)];
      const suggestion = isPlain ? value.replace(whole, whole.replace(name, meant)) : undefined;
      return remark(authorOf(holder), { type: 'UnknownHost', host: name, meant }, { fields, suggestion });
    }),
  );
}

/** The Services that are not serving, of those that the env, arguments or log of a failing container name. */
export function probableDependencies(holder: KubeObject, causes: Cause[], evidence: Evidence): Cause[] {
  const { lookup } = evidence;
  const { namespace } = holder.metadata;
  const failing = new Set(causes.map(({ container }) => container?.name));
  const containers = declaredContainers({ spec: podSpecOf(holder) }).filter(({ name }) => failing.has(name));
  const settings = containers.flatMap((container) => settingsOf(container, namespace, lookup));
  const commands = containers.map(({ spec }) => [...texts(spec.command), ...texts(spec.args)].join(' '));
  const logs = causes.flatMap((cause) => cause.logs ?? []);
  const hosts = [...new Set([...settings.flatMap(hostsOf), ...[...commands, ...logs].flatMap(hostsIn)])];
  if (hosts.length === 0) return [];

  const neighbours = ifFound(lookup.list('Service', namespace)) ?? [];
  const labels = (podTemplateOf(holder) ?? holder).metadata?.labels;
  const isOwn = (service: Api['Service']) => matchesLabels(requirementsOf(podSelectorOf(service)), labels);
  const named = hosts.flatMap((name) => serviceAt(name, neighbours, namespace) ?? []).filter((each) => !isOwn(each));
  const down = [...new Set([...named, ...servicesElsewhere(hosts, namespace, lookup)])].filter((service) =>
    isNotServing(service, evidence),
  );
  return [
    ...misspeltHosts(holder, settings, logs.join('\n'), neighbours),
    ...down.map((service) => {
      const own = merge(through(service, diagnoseEndpoints(service, evidence)));
      const behind = own.find(isBlocking) ?? own[0];
      return remark(authorOf(holder), { type: 'ProbablyHeldUp', service: refTo(service) }, { behind });
    }),
  ];
}
