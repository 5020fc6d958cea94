import type { Cause } from '../../diagnosis/cause.ts';
import { refOf } from '../../kubernetes/object.ts';
import { printable } from '../../text/printable.ts';
import { duration, sentence } from '../../text/words.ts';
import { describeCause } from './describe.ts';

const nouns: Record<string, string> = { Pod: 'Pods', PersistentVolumeClaim: 'claims', Node: 'Nodes' };

/** Whom a cause befell: `pod/db-0 > pvc/data-db-0`, or `3 Pods > node/n1`. Empty for the resource itself. */
export function pathOf({ paths }: Cause): string {
  const steps = (paths[0] ?? []).map(({ kind, name }, depth) => {
    const { size } = new Set(paths.map((path) => path[depth]?.name));
    return size === 1 ? refOf(kind, name) : `${size} ${nouns[kind] ?? `${kind.toLowerCase()}s`}`;
  });
  return printable(steps.join(' > '));
}

/** A cause in full. Its age is given if `clusterTime` is. */
export function causeLine(cause: Cause, clusterTime?: number): string {
  const { message, hint } = describeCause(cause);
  const { since } = cause;
  const path = pathOf(cause);
  const span = since && clusterTime ? duration(Math.max(1, Math.round((clusterTime - since) / 1000)) * 1000) : '';
  const age = span && (cause.fact.type === 'ConfigChanged' ? ` (${span} ago)` : ` (for ${span})`);
  return printable(`${path && `${path}: `}${hint ? `${sentence(message + age)} ${hint}` : message + age}`);
}

/** The command that gives the whole log from which a cause quotes. */
export function logsCommand({ container }: Cause): string | undefined {
  if (!container) return undefined;
  const { namespace, pod, name, previous } = container;
  // Names from a dump may be anything, and the command is there to be pasted.
  if (![namespace, pod, name].every((word) => /^[a-z0-9][\w.-]*$/i.test(word))) return undefined;
  return `kubectl logs ${pod} -c ${name} -n ${namespace}${previous ? ' --previous' : ''}`;
}
