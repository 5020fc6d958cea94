import { DumpStore } from '../cluster/dump-store.ts';
import { topLevelTargets } from '../definition/dump.ts';
import { planWait } from '../definition/plan.ts';
import { compileRules } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { savedSnapshot, type SavedEvidence } from './evidence.ts';
import { outcomeOf } from './outcome.ts';
import type { Snapshot } from './snapshot.ts';
import type { StartOptions } from './start.ts';
import { termsOf } from './terms.ts';
import { Tracker } from './tracking/tracker.ts';

/**
 * Judges objects that were read earlier, with the code that judges a live cluster. Evidence gives the report of its own
 * wait, unless the definition asks something else of it.
 */
export async function inspect(
  objects: KubeObject[],
  definition: Definition,
  options: StartOptions & { evidence?: SavedEvidence } = {},
): Promise<Snapshot> {
  const startedAt = Date.now();
  const saved = options.evidence && savedSnapshot(options.evidence);
  const asksAnew = Object.values(definition).some((value) => [value ?? []].flat().length > 0);
  if (saved && !asksAnew) return saved;

  // A dump has no context to give it a namespace.
  const plan = await planWait({ allNamespaces: definition.namespace === undefined, ...definition }, options);
  if (!definition.targets?.length) plan.targets = topLevelTargets(objects, plan.targets[0]!);
  if (plan.targets.length + plan.releases.length === 0)
    throw new InputError(
      `The dump holds nothing to judge${definition.namespace ? ` in namespace ${definition.namespace}` : ''}.`,
    );
  const tracker = new Tracker(plan, new DumpStore(objects, options.evidence?.logs), {
    ...options,
    userRules: await compileRules(options.rules ?? []),
    terms: termsOf('inspect', plan),
    namespace: objects.find(({ metadata }) => metadata.namespace)?.metadata.namespace ?? 'default',
  });
  const clusterTime = saved?.clusterTime ?? startedAt;
  tracker.update({ now: clusterTime, elapsedMs: 0, isDeploying: false });
  tracker.markLoaded();
  return {
    ...tracker.tally,
    mode: 'inspect',
    outcome: outcomeOf(tracker.progress),
    context: '',
    startedAt,
    elapsedMs: Date.now() - startedAt,
    clusterTime,
    connection: { state: 'live' },
  };
}
