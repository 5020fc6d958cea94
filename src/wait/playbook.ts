import type { TaskQuery } from '../definition/playbook-options.ts';
import type { Snapshot } from './snapshot.ts';
import type { StartOptions } from './start.ts';

/** How a task is started. What `flags` say of the connection goes before what the task says. */
export function taskOptions({ waits, access, reading, notes }: TaskQuery, flags: StartOptions = {}): StartOptions {
  const { context, cluster, user } = flags.overrides ?? {};
  return {
    ...reading,
    mode: waits ? 'wait' : 'query',
    notes,
    logs: flags.logs !== false && reading?.logs !== false,
    kubeconfig: access.kubeconfig ?? flags.kubeconfig,
    overrides: {
      context,
      cluster: { ...access.overrides.cluster, ...cluster },
      user: { ...access.overrides.user, ...user },
    },
    proxy: access.proxy,
  };
}

/** A task that does not wait passes whatever it finds, provided that its kind exists. */
export function hasPassed({ waits }: TaskQuery, { outcome, resources }: Snapshot): boolean {
  const hasLooked = outcome === 'timeout' || outcome === 'failed';
  const isKnown = resources.every(({ causes }) => causes[0]?.fact.type !== 'UnknownKind');
  return outcome === 'ready' || (!waits && hasLooked && isKnown);
}
