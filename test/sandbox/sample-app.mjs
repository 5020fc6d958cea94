import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { temporaryFolder } from './processes.mjs';

export const sampleNamespace = 'shop';

/** Starts the sample app's rollout on a cluster with controllers, and resolves to a copy of its folder, free to edit. */
export async function deploySampleApp(cluster) {
  const folder = join(temporaryFolder(), 'shop');
  await cp(join(import.meta.dirname, '../fixtures/sample-app'), folder, { recursive: true });
  await cluster.api.namespace(sampleNamespace);
  await cluster.kubectl('apply', '-f', join(folder, 'k8s'), '-f', join(folder, 'orders'));
  return folder;
}
