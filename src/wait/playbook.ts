import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { TaskQuery } from '../definition/playbook-task.ts';
import type { Snapshot } from './snapshot.ts';
import type { StartOptions } from './start.ts';

/** How a task of the playbook in `folder` is started. */
export function taskOptions(
  { waits, kubeconfig, notes }: TaskQuery,
  folder: string,
): StartOptions & { kubeconfig?: string } {
  return {
    mode: waits ? 'wait' : 'query',
    // Playbooks often leave api_version at its default, whatever the kind.
    kindInAnyGroup: true,
    notes,
    ...(kubeconfig && { kubeconfig: resolve(folder, kubeconfig.replace(/^~(?=$|[\\/])/, homedir())) }),
  };
}

/** A task that does not wait passes whatever it finds, provided that its kind exists. */
export function hasPassed({ waits }: TaskQuery, { outcome, resources }: Snapshot): boolean {
  const hasLooked = outcome === 'timeout' || outcome === 'failed';
  const isKnown = resources.every(({ causes }) => causes[0]?.reason !== 'UnknownKind');
  return outcome === 'ready' || (!waits && hasLooked && isKnown);
}
