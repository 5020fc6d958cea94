// Where Kubernetes does something that few expect, and a container's error shows only the effect.
import type { Container } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { count, items, record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind } from '../kubernetes/ref.ts';
import { desiredReplicas } from '../readiness/workload-pods.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { quoteOf, remark, type Cause } from './cause.ts';
import type { Pitfall } from './facts.ts';
import { whichContainer } from './image-pull.ts';
import { podSpecOf } from './references.ts';
import { declaredContainers } from './spec-mistakes.ts';

interface Failure {
  /** A Pod or a workload. */
  holder: KubeObject;
  container: PodContainer;
  /** What the container and its runtime wrote. */
  said: string;
  lookup: Lookup;
}

/** `path` leads from the Pod's spec. */
type Finder = (failure: Failure) => { pitfall: Pitfall; path?: FieldPath } | undefined;

const wordsOf = ({ command, args }: Container) => [...texts(command), ...texts(args)];

/** Only a shell expands `$NAME`. Kubernetes expands `$(NAME)`, and leaves it as it is if there is no such variable. */
const unexpandedVariable: Finder = ({ container, said }) => {
  const { env, envFrom } = container.spec;
  const names = items(env).map(({ name }) => text(name));
  const [program = ''] = wordsOf(container.spec);
  const values = [
    ...(/(^|\/)\w{0,2}sh$/.test(program) ? [] : wordsOf(container.spec)),
    ...items(env).map(({ value }) => text(value)),
  ];
  for (const [written, braced, bare, own] of said.matchAll(/\$\{(\w+)\}|\$([A-Z_]\w+)|\$\(([A-Z_]\w*)\)/g)) {
    const name = (braced ?? bare ?? own)!;
    const mayBeSet = own !== undefined || names.includes(name) || items(envFrom).length > 0;
    if (mayBeSet && values.some((value) => value.includes(written))) {
      return { pitfall: { is: own ? 'unsetVariable' : 'shellVariable', name } };
    }
  }
  return undefined;
};

/** Each Service puts `NAME_PORT=tcp://address:port` into the env of every Pod in its namespace. */
const serviceLink: Finder = ({ holder, container, said, lookup }) => {
  const [address, ip] = /tcp:\/\/([\d.]+):\d+/.exec(said) ?? [];
  if (!address || podSpecOf(holder)?.enableServiceLinks === false) return undefined;
  if (!/invalid|pars|number|numeric|integer|\bint\b|convert|NaN/i.test(said)) return undefined;
  const service = ifFound(lookup.list('Service', holder.metadata.namespace))?.find(
    ({ spec }) => spec?.clusterIP === ip,
  );
  if (!service) return undefined;
  const name = `${service.metadata.name.toUpperCase().replaceAll('-', '_')}_PORT`;
  const isSet = items(container.spec.env).some((variable) => variable.name === name);
  return isSet ? undefined : { pitfall: { is: 'serviceLink', service: service.metadata.name, name } };
};

/** A program that lies on a volume: a script that cannot be run, or one of the image's that the volume hides. */
const programOnVolume: Finder = ({ holder, container, said, lookup }) => {
  const program = wordsOf(container.spec).find((word) => /^\/\S+$/.test(word) && said.includes(word));
  const mount = items(container.spec.volumeMounts).find(({ mountPath }) =>
    `${program}/`.startsWith(`${text(mountPath).replace(/\/$/, '')}/`),
  );
  const volume = items(podSpecOf(holder)?.volumes).find(({ name }) => name === mount?.name);
  if (!program || !mount || !volume?.configMap) return undefined;
  const { name, defaultMode = 0o644, items: chosen } = record(volume.configMap);
  const configMap = text(name);
  const isExecutable = [defaultMode, ...items(chosen).map(({ mode }) => mode)].some((mode) => count(mode) & 0o111);
  const path = ['volumes', { name: text(volume.name) }, 'configMap'];
  if (/permission denied/i.test(said))
    return isExecutable ? undefined : { pitfall: { is: 'notExecutable', configMap }, path };
  const data = ifFound(lookup.get('ConfigMap', holder.metadata.namespace, configMap))?.data;
  if (!data || chosen || !/no such file|not found/i.test(said)) return undefined;
  const key = text(mount.subPath) || program.slice(text(mount.mountPath).length).replace(/^\//, '');
  const script = record(data)[key];
  if (script !== undefined)
    return /^.*\r\n/.test(text(script)) ? { pitfall: { is: 'windowsLineEnds', configMap, key } } : undefined;
  if (mount.subPath) return undefined;
  const mountPath = text(mount.mountPath);
  return {
    pitfall: { is: 'hiddenByMount', configMap, mountPath },
    path: [...containerPath(container), 'volumeMounts', { mountPath }, 'mountPath'],
  };
};

/** A StatefulSet starts a Pod only once the one before it is ready, so members that need each other never start. */
const orderedStart: Finder = ({ holder, said }) => {
  if (!isKind(holder, 'StatefulSet') || record(holder.spec).podManagementPolicy === 'Parallel') return undefined;
  const made = count(record(holder.status).replicas);
  const member = said.split(/[^\w-]+/).find((word) => {
    const [, set, ordinal] = /^(.*)-(\d+)$/.exec(word) ?? [];
    return set === holder.metadata.name && Number(ordinal) >= made && Number(ordinal) < desiredReplicas(holder);
  });
  return member ? { pitfall: { is: 'orderedStart', member } } : undefined;
};

const finders = [unexpandedVariable, serviceLink, programOnVolume, orderedStart];

export function pitfalls(holder: KubeObject, causes: Cause[], lookup: Lookup): Cause[] {
  return causes.flatMap((cause) => {
    const said = [...(cause.logs ?? []), quoteOf(cause)].join('\n');
    const container = declaredContainers({ spec: podSpecOf(holder) }).find(
      ({ name }) => name === cause.container?.name,
    );
    if (!container) return [];
    return finders.flatMap((find) => {
      const { pitfall, path } = find({ holder, container, said, lookup }) ?? {};
      const fields = path && [specField(holder, path)];
      return pitfall
        ? remark(authorOf(holder), { type: 'Pitfall', ...whichContainer(container), pitfall }, { fields })
        : [];
    });
  });
}
