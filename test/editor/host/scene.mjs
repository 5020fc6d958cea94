import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createApi } from '../../sandbox/api.mjs';
import { createClient } from '../../sandbox/client.mjs';
import { until } from '../../sandbox/until.mjs';

export const { vscode } = globalThis;
export const cluster = JSON.parse(process.env.KUBEREADY_TEST);
export const api = createApi(createClient(cluster), { controllers: false });

export const extension = vscode.extensions.getExtension('kubeready.kubeready');

export function write(file, text) {
  const path = join(vscode.workspace.workspaceFolders[0].uri.fsPath, file);
  writeFileSync(path, text);
  return vscode.Uri.file(path);
}

/** A new namespace, and ways to wait in it. */
export async function scene() {
  const namespace = await api.namespace();
  return {
    namespace,
    create: (object) => api.create({ ...object, metadata: { ...object.metadata, namespace } }),
    wait: (definition, options) =>
      vscode.commands.executeCommand('kubeready.wait', { namespace, ...definition }, options),

    /** A wait through the API. `shows` resolves once the JSON of its progress matches. */
    async follow(definition, options) {
      let latest = '';
      const onUpdate = (progress) => (latest = JSON.stringify(progress));
      const done = (await extension.activate()).getApi(1).wait({ namespace, ...definition }, { onUpdate, ...options });
      return {
        done,
        shows: (pattern) =>
          until(
            () => pattern.test(latest),
            () => `${pattern} in ${latest}`,
          ),
      };
    },
  };
}
