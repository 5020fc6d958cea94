// Mistakes in a Pod's spec that the API server accepts, and that the kubelet reports as something else.
import type { Pod } from '../kubernetes/api.ts';
import { items, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { containersOf, namedPort, portNames } from '../kubernetes/pod.ts';
import { suggestion } from '../text/near-match.ts';
import { fault, remark, type Cause } from './cause.ts';
import { keysOf } from './references.ts';

/** `128m` is 128 thousandths of a byte. Tools that convert units write large numbers in that way, and mean them. */
function memoryInMillibytes({ spec }: Pod): Cause[] {
  return containersOf(spec).flatMap(({ name, resources }) => {
    const value = text(resources?.limits?.memory);
    if (!/^\d{1,5}m$/.test(value)) return [];
    return fault(
      'MemoryLimitTooLow',
      `container "${text(name)}" has a memory limit of ${value}, and "m" means thousandths of a byte`,
      {
        hint: `Did you mean "${value.replace('m', 'Mi')}"?`,
        culprit: { key: 'memory', value },
      },
    );
  });
}

function undeclaredProbePorts({ spec }: Pod): Cause[] {
  return containersOf(spec).flatMap((container) => {
    const { name, readinessProbe, startupProbe } = container;
    const declared = portNames(container);
    return Object.entries({ readiness: readinessProbe, startup: startupProbe }).flatMap(([kind, probe]) => {
      const value = namedPort((probe?.httpGet ?? probe?.tcpSocket)?.port);
      if (!value || declared.includes(value)) return [];
      return fault(
        'ProbePortNotFound',
        `container "${text(name)}" has no port named "${value}", which its ${kind} probe uses`,
        {
          hint: suggestion(value, declared),
          culprit: { key: 'port', value },
        },
      );
    });
  });
}

/** The kubelet mounts an empty folder in the place of a key that is not there. Some apps can do with that. */
export function absentSubPaths({ spec, metadata }: Pod, lookup: Lookup): Cause[] {
  const mounts = containersOf(spec).flatMap(({ volumeMounts }) => items(volumeMounts));
  return mounts.flatMap(({ name, subPath }) => {
    const { configMap, secret } = items(spec?.volumes).find((volume) => volume.name === name) ?? {};
    const [kind, source] = configMap
      ? (['ConfigMap', configMap.name] as const)
      : (['Secret', secret?.secretName] as const);
    const value = text(subPath);
    const object =
      value && source && !(configMap ?? secret)?.items && lookup.old.get(kind, metadata.namespace, text(source));
    if (!object || keysOf(object).includes(value)) return [];
    return remark(
      `${kind}KeyNotFound`,
      `${kind} "${source}" has no key "${value}", so that subPath is an empty folder`,
      {
        hint: suggestion(value, keysOf(object)),
        culprit: { key: 'subPath', value },
      },
    );
  });
}

/** Those that keep a Pod from ever being ready. */
export const fatalSlips = (pod: Pod) => [...memoryInMillibytes(pod), ...undeclaredProbePorts(pod)];
