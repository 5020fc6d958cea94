import type { Pod } from '../../kubernetes/api.ts';
import { items, time } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { containersOf } from '../../kubernetes/pod.ts';
import type { Read } from '../../kubernetes/read.ts';
import { hasLearntSecret, learnEnvironment, learnSecret, secretsGivenTo } from '../../kubernetes/secrets.ts';
import { hidden, type Redactor } from '../../text/redactor.ts';

/** A Secret whose values are not known, so that they cannot be hidden. */
export interface UnknownSecret {
  name: string;
  /** An `absent` one may have been deleted since the container was given its values. */
  is: 'absent' | 'unreadable';
}

/** How to quote what is said about one Pod. It gives only empty text while the Pod's Secrets are being read. */
export interface Quoting {
  /** For the kubelet's words: Events, and why a container waits. */
  message: (text: string) => string;
  /** For a container's own words: its log, its termination message, what a probe or hook printed. Empty if withheld. */
  output: (text: string) => string;
  /** Equal as long as `output` gives the same for the same text. */
  version: string;
  /** Why `output` gives nothing, if that is to stay so. */
  withheldFor?: UnknownSecret;
}

/** An `Evidence` is one. */
export interface SecretSource {
  lookup: { get(kind: 'Secret', namespace: string | undefined, name: string): Read<KubeObject> };
  redactor: Redactor;
  revealSecrets: boolean;
}

const nothing = () => '';

function lastWritten({ metadata }: KubeObject): number {
  const { managedFields } = metadata as { managedFields?: unknown };
  return Math.max(time(metadata.creationTimestamp), ...items(managedFields).map((entry) => time(entry.time)));
}

/** Reads the Pod's Secrets, so call it only if there is something to quote. */
export function quotingFor(
  { spec, metadata }: Pick<Pod, 'spec' | 'metadata'>,
  { lookup, redactor, revealSecrets }: SecretSource,
): Quoting {
  const secrets = [...secretsGivenTo(spec)].map(([name, { isOptional }]) => {
    return { name, isOptional, read: lookup.get('Secret', metadata.namespace, name) };
  });
  if (secrets.some(({ read }) => read.is === 'pending'))
    return { message: nothing, output: nothing, version: 'withheld' };
  learnEnvironment(redactor, spec);

  let unknown: UnknownSecret | undefined;
  // The container may hold values from before a Secret changed, or from an optional one that has gone.
  let mayHoldOthers = false;
  for (const { name, isOptional, read } of secrets) {
    if (read.is === 'found') {
      learnSecret(redactor, read.value);
      mayHoldOthers ||= lastWritten(read.value) > (time(metadata.creationTimestamp) || Infinity);
    } else if (read.is === 'pending' || hasLearntSecret(redactor, metadata.namespace, name)) continue;
    else if (read.is === 'absent' && isOptional) mayHoldOthers = true;
    else unknown ??= { name, is: read.is };
  }

  const redact = (text: string) => redactor.redact(text);
  if (revealSecrets || !unknown) {
    const isWary = mayHoldOthers && !revealSecrets;
    const output = isWary ? (text: string) => redactor.redactWarily(text) : redact;
    return { message: redact, output, version: `${redactor.learnt} ${isWary}` };
  }
  // The runtime quotes the program that it could not start, with its variables filled in.
  const expands = containersOf(spec).some(({ command, args }) => /\$\(/.test(JSON.stringify([command, args])));
  const withoutCommand = (text: string) => text.replace(/(exec: |executable file )["`].*/s, `$1${hidden}`);
  return {
    message: (text) => redact(expands ? withoutCommand(text) : text),
    output: nothing,
    version: 'withheld',
    withheldFor: unknown,
  };
}
