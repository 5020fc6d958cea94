import type { Pod, PodSpec } from '../kubernetes/api.ts';
import { containersOf } from '../kubernetes/pod.ts';
import { hidden, mask, secretValues } from '../kubernetes/secrets.ts';
import type { Evidence } from './cause.ts';
import { referencesOf } from '../readiness/references.ts';

/** Keeps the values of a Pod's Secrets out of what is quoted about it. It passes nothing while they are being read. */
export interface Screen {
  /** For the kubelet's words. */
  masked(text: string): string;
  /** For a container's own words, which are left out whole if a value that they may hold is not known. */
  output(text: string): string;
  /** Why `output` passes nothing, if that is to stay so. */
  unreadSecret?: string;
}

export const secretsOf = (spec: PodSpec | undefined) => [
  ...new Set(referencesOf(spec).flatMap(({ kind, name, use }) => (kind === 'Secret' && use !== 'pull' ? [name] : []))),
];

const nothing = () => '';

export function screenFor(
  { spec, metadata }: Pick<Pod, 'spec' | 'metadata'>,
  { lookup, revealSecrets }: Evidence,
): Screen {
  const names = secretsOf(spec);
  const secrets = names.map((name) => lookup.old.get('Secret', metadata.namespace, name));
  const unread = names[secrets.indexOf(undefined)];
  if (unread && lookup.old.pending) return { masked: nothing, output: nothing };
  const values = secrets.flatMap((secret) => (secret ? secretValues(secret) : []));
  const masked = (text: string) => mask(text, values);
  if (!unread || revealSecrets) return { masked, output: masked };
  // The runtime quotes the program that it could not start, with its variables filled in.
  const expands = containersOf(spec).some(({ command, args }) => /\$\(/.test(JSON.stringify([command, args])));
  return {
    masked: (text) => masked(expands ? text.replace(/exec: ".*/s, `exec: ${hidden}`) : text),
    output: nothing,
    unreadSecret: unread,
  };
}
