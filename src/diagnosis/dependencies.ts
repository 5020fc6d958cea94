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
import { isBlocking, remark, through, type Cause, type Evidence, type Fact } from './cause.ts';
import { merge } from './identity.ts';
import { podSpecOf } from './references.ts';
import { diagnoseEndpoints, isNotServing } from './service.ts';
import { declaredContainers } from './spec-mistakes.ts';

const longestText = 2000;
const mostOtherNamespaces = 3;
/** Each of a thousand failing Pods may ask why one Service is down, so only so many of its Pods are looked at. */
const mostPodsBehind = 3;

const host = String.raw`(?<![\w.-])([a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*|\d+\.\d+\.\d+\.\d+)(?![\w-])`;

/** A word is taken for a host only where one would stand, since Services have names such as `web` and `api`. */
const hostPatterns = [
  String.raw`(?:://|@|\b(?:host|hostname|server|lookup|nslookup|resolve|address|-h)[ =:]+["']?|\s-h |(?:connect(?:ing|ion)? to|waiting for|reach) ["']?)${host}`,
  String.raw`${host}[: ]\d{2,5}\b`,
  String.raw`(?<![\w.-])([a-z0-9.-]+\.svc)\b`,
].map((source) => new RegExp(source, 'gi'));

const hostAndPort = new RegExp(String.raw`${host}:(\d{2,5})(?![\w.@-])`, 'g');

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

/** The cause for a setting in which `wrong` stands, where `meant` probably should. */
function wrongSetting(holder: KubeObject, { path, value }: Setting, fact: Fact, wrong: string, meant?: string): Cause {
  // Any other value may hold a password, which a suggestion would show.
  const isPlain = /^(\w+:\/\/)?[\w.-]+(:\d+)?\/?$/.test(value);
  const fields = path && [specField(holder, path, isPlain ? value : undefined)];
  const suggestion =
    isPlain && meant ? value.replace(new RegExp(`(?<=^|//)${wrong.replaceAll('.', '\\.')}`), meant) : undefined;
  return remark(authorOf(holder), fact, { fields, suggestion });
}

const unresolved =
  /no such host|bad address|ENOTFOUND|NXDOMAIN|unknown ?host|not known|(not|n't|unable to|failed to) (resolve|translate)/i;

/** A host that the log complains of and that no Service has: it is a few letters away from one, or does not resolve. */
function unknownHosts(holder: KubeObject, settings: Setting[], logs: string[], neighbours: Api['Service'][]): Cause[] {
  const { namespace } = holder.metadata;
  const names = neighbours.map(({ metadata }) => metadata.name);
  return settings.flatMap((setting) =>
    [...new Set(hostsOf(setting))].flatMap((whole) => {
      const [name = '', within = namespace] = whole.split('.');
      if (within !== namespace || name === 'localhost' || names.includes(name)) return [];
      const complaints = logs.filter((line) => line.includes(whole));
      const meant = complaints.length > 0 ? nearMatch(name, names) : undefined;
      const isUnresolved = complaints.some((line) => unresolved.test(line) && line.split(/[^\w.-]+/).includes(whole));
      return meant || isUnresolved
        ? wrongSetting(holder, setting, { type: 'UnknownHost', host: name, meant }, name, meant)
        : [];
    }),
  );
}

/** `db:5432` in one value, or `DB_PORT` beside `DB_HOST`. `prefix` is what stands before the port in this setting. */
function addressesIn({ name, value }: Setting, settings: Setting[]) {
  const hostSetting =
    /PORT$/.test(name) && /^\d+$/.test(value) && settings.find((other) => other.name === name.replace(/PORT$/, 'HOST'));
  if (hostSetting) return [{ name: hostSetting.value, port: value, prefix: '' }];
  return [...value.slice(0, longestText).matchAll(hostAndPort)].map(([, name = '', port = '']) => ({
    name,
    port,
    prefix: `${name}:`,
  }));
}

/** A Service passes on only the ports that it lists, unless it is headless or a mere name. */
function unknownPorts(holder: KubeObject, settings: Setting[], logs: string[], neighbours: Api['Service'][]): Cause[] {
  if (!logs.some((line) => /connect|refused|timed? ?out|unreachable/i.test(line))) return [];
  return settings.flatMap((setting) =>
    addressesIn(setting, settings).flatMap(({ name, port, prefix }) => {
      const { metadata, spec } = serviceAt(name, neighbours, holder.metadata.namespace) ?? {};
      const present = texts(items(spec?.ports).map((each) => each.port));
      const isJudged = metadata && spec?.clusterIP !== 'None' && spec?.type !== 'ExternalName' && present.length > 0;
      if (!isJudged || present.includes(port)) return [];
      const fact = { type: 'UnknownServicePort' as const, service: metadata.name, port, present };
      return wrongSetting(
        holder,
        setting,
        fact,
        prefix + port,
        present.length === 1 ? prefix + present[0]! : undefined,
      );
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

  const services = ifFound(lookup.list('Service', namespace));
  const neighbours = services ?? [];
  const labels = (podTemplateOf(holder) ?? holder).metadata?.labels;
  const isOwn = (service: Api['Service']) => matchesLabels(requirementsOf(podSelectorOf(service)), labels);
  const named = hosts.flatMap((name) => serviceAt(name, neighbours, namespace) ?? []).filter((each) => !isOwn(each));
  const down = [...new Set([...named, ...servicesElsewhere(hosts, namespace, lookup)])].filter((service) =>
    isNotServing(service, evidence),
  );
  return [
    ...(services ? unknownHosts(holder, settings, logs, services) : []),
    ...unknownPorts(holder, settings, logs, neighbours),
    ...down.map((service) => {
      const own = merge(through(service, diagnoseEndpoints(service, evidence, mostPodsBehind)));
      const behind = own.find(isBlocking) ?? own[0];
      return remark(authorOf(holder), { type: 'ProbablyHeldUp', service: refTo(service) }, { behind });
    }),
  ];
}
