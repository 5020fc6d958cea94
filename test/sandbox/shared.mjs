// Starting a cluster takes seconds, so tests share two and keep apart by namespace.
// A test that stops the API server starts a cluster of its own.
import { startCluster } from './cluster.mjs';

export { reference, uniqueName } from './api.mjs';
export { behaviour } from './node/behaviour.mjs';
export { until } from './until.mjs';

let bare;
let live;

/** An API server alone: tests write every status themselves. */
export const bareCluster = () => (bare ??= startCluster());

/** With the real controllers and scheduler, and a simulated node. */
export const liveCluster = () => (live ??= startCluster({ controllers: true }));

export async function stopSharedClusters() {
  const started = await Promise.allSettled([bare, live]);
  bare = live = undefined;
  await Promise.all(started.map(({ value }) => value?.stop()));
}

export const mochaHooks = { afterAll: stopSharedClusters };
