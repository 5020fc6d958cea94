// The side bar is 300 pixels wide by default, which leaves a row about this much room.
import { refOf } from '../../kubernetes/object.ts';
import { wellKnownTypes } from '../../kubernetes/kinds.ts';
import { isKind, type ObjectRef } from '../../kubernetes/ref.ts';
import { hasPods } from '../../wait/pods.ts';
import type { Wait } from '../waits/wait.ts';
import { middleCut, shortName, shortPhrase } from './short-names.ts';

const room = 27;
const nestedRoom = 24;
const longestPod = 10;
const longestKind = 10;

/** `deployment/web`, or for a long name `deploy/checko…ction-worker`. */
export function shortRef(ref: ObjectRef, siblings: readonly string[], { isNested = false } = {}): string {
  const most = isNested ? nestedRoom : room;
  const whole = refOf(ref.kind, ref.name);
  if (whole.length <= most) return whole;
  const builtIn = wellKnownTypes.find(({ kind }) => isKind(ref, kind as never));
  const kind = ref.kind === 'Pod' ? 'pod' : (builtIn?.shortNames[0] ?? middleCut(ref.kind.toLowerCase(), longestKind));
  return `${kind}/${shortName(ref.name, most - kind.length - 1, siblings)}`;
}

/** Beneath its owner, a Pod is told by the end of its name, which leaves room for its status. */
export function shortDependent(ref: ObjectRef, siblings: readonly string[]): string {
  if (!isKind(ref, 'Pod')) return shortRef(ref, siblings, { isNested: true });
  return `pod/${shortName(ref.name, longestPod, siblings)}`;
}

export const shortTitle = (title: string) => shortPhrase(title, room + 2);

/** Names may be anything, and a command in a tooltip is there to be pasted. */
const isPlainWord = (word: string) => /^\w[\w.:@/-]*$/.test(word);

/** A kubectl command, for the cluster of the wait. */
export const inContext = ({ access: { context } }: Wait, command: string | undefined) =>
  command && context !== 'in-cluster' && isPlainWord(context) ? `${command} --context ${context}` : command;

/** The command that prints the logs of a Pod or a workload. */
export function kubectlLogs(wait: Wait, ref: ObjectRef): string | undefined {
  const { kind, name, namespace = '' } = ref;
  if (!(isKind(ref, 'Pod') || hasPods(ref)) || ![name, namespace].every(isPlainWord)) return undefined;
  return inContext(wait, `kubectl logs ${refOf(kind, name)} --all-containers -n ${namespace}`);
}
