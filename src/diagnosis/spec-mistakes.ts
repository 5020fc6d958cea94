// Mistakes in a Pod's spec that the API server accepts, and that the kubelet reports as something else.
import type { Pod } from '../kubernetes/api.ts';
import { items, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { namedPort, portNames, type PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { keysOf } from '../readiness/references.ts';
import { nearMatch } from '../text/near-match.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { fault, type Cause } from './cause.ts';
import { whichContainer } from './image-pull.ts';
import { keyNotFound } from './references.ts';

/** Every container of a Pod's spec, whether or not the kubelet has reported on it. */
export const declaredContainers = ({ spec }: Pick<Pod, 'spec'>): PodContainer[] =>
  (['initContainers', 'containers'] as const).flatMap((list) =>
    items(spec?.[list]).map((each) => ({
      name: text(each.name),
      init: list === 'initContainers',
      spec: each,
      status: {},
    })),
  );

/** `128m` is 128 thousandths of a byte. Tools that convert units write large numbers in that way, and mean them. */
function memoryInMillibytes(pod: Pod, container: PodContainer): Cause[] {
  const { resources } = container.spec;
  const limit = text(resources?.limits?.memory);
  if (!/^\d{1,5}m$/.test(limit)) return [];
  const fields = [specField(pod, [...containerPath(container), 'resources', 'limits', 'memory'], limit)];
  const fact = { type: 'MemoryInMillibytes' as const, ...whichContainer(container), limit };
  return [fault(authorOf(pod), fact, { fields, suggestion: limit.replace('m', 'Mi') })];
}

function undeclaredProbePorts(pod: Pod, container: PodContainer): Cause[] {
  const declared = portNames(container.spec).filter(Boolean);
  const uses = (['readiness', 'startup', 'liveness'] as const).flatMap((probe) =>
    (['httpGet', 'tcpSocket'] as const).flatMap((handler) => {
      const port = namedPort(container.spec[`${probe}Probe`]?.[handler]?.port);
      if (!port || declared.includes(port)) return [];
      return {
        probe,
        port,
        field: specField(pod, [...containerPath(container), `${probe}Probe`, handler, 'port'], port),
      };
    }),
  );
  // The kubelet skips a liveness probe that it cannot run, so that one alone holds nothing back.
  return uses
    .filter((use) => use.probe !== 'liveness' && use === uses.find(({ port }) => port === use.port))
    .map(({ probe, port }) =>
      fault(
        authorOf(pod),
        { type: 'ProbePortNotFound', ...whichContainer(container), probe, port },
        {
          fields: uses.filter((use) => use.port === port).map(({ field }) => field),
          suggestion: nearMatch(port, declared) ?? (declared.length === 1 ? declared[0] : undefined),
        },
      ),
    );
}

/** The kubelet mounts an empty folder in the place of a key that is not there. Some apps can do with that. */
export function absentSubPaths(pod: Pod, lookup: Lookup): Cause[] {
  return declaredContainers(pod).flatMap((container) =>
    items(container.spec.volumeMounts).flatMap(({ name, subPath, mountPath }) => {
      const { configMap, secret } = items(pod.spec?.volumes).find((volume) => volume.name === name) ?? {};
      const [key, source] = [text(subPath), text(configMap?.name ?? secret?.secretName)];
      if (!key || !source || (configMap ?? secret)?.items) return [];
      const object = ifFound(lookup.get(configMap ? 'ConfigMap' : 'Secret', pod.metadata.namespace, source));
      if (!object || keysOf(object).includes(key)) return [];
      const path = [...containerPath(container), 'volumeMounts', { mountPath: text(mountPath) }, 'subPath'];
      return keyNotFound(refTo(object), key, keysOf(object), specField(pod, path, key), true);
    }),
  );
}

/** Those that keep a Pod from ever being ready. */
export const fatalMistakes = (pod: Pod) =>
  declaredContainers(pod).flatMap((each) => [...memoryInMillibytes(pod, each), ...undeclaredProbePorts(pod, each)]);
