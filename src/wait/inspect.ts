import type { SavedEvidence } from './evidence.ts';
import { DumpStore } from '../cluster/dump-store.ts';
import { topLevelTargets } from '../definition/dump.ts';
import { planWait } from '../definition/plan.ts';
import { compileRules } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { Snapshot } from './snapshot.ts';
import type { StartOptions } from './start.ts';
import { Tracker } from './tracking/tracker.ts';

/** Judges objects that were read earlier, with the code that judges a live cluster. */
export async function inspect(
  objects: KubeObject[],
  definition: Definition,
  options: StartOptions & { evidence?: SavedEvidence } = {},
): Promise<Snapshot> {
  const startedAt = Date.now();
  // A dump has no context to give it a namespace.
  const plan = await planWait({ allNamespaces: definition.namespace === undefined, ...definition }, options);
  const hasTargets = Boolean(definition.targets?.length);
  if (!hasTargets) plan.targets = topLevelTargets(objects, plan.targets[0]!);
  if (plan.targets.length === 0) throw new InputError('The dump holds nothing to judge.');
  const settings = {
    mode: 'inspect' as const,
    logs: options.logs ?? true,
    revealSecrets: options.revealSecrets ?? false,
    userRules: await compileRules(options.rules ?? []),
  };
  const namespace = objects.find(({ metadata }) => metadata.namespace)?.metadata.namespace ?? 'default';
  const tracker = new Tracker(plan, new DumpStore(objects), namespace, settings);
  const { board } = tracker;
  board.settings.alone &&= hasTargets;
  tracker.update(startedAt, 0);
  return {
    ...tracker.tally,
    mode: 'inspect',
    outcome: board.hasFailed ? 'failed' : board.unready.size > 0 ? 'timeout' : 'ready',
    context: '',
    startedAt,
    elapsedMs: Date.now() - startedAt,
    clusterTime: startedAt,
    connection: { state: 'live' },
    loaded: true,
    notes: [...board.notes],
  };
}
