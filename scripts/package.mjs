// Writes the extension's package, and the Ansible collection beside it.
import { dirname } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { packCollection } from './collection.mjs';

const packagePath = process.argv[2] ?? 'kubeready.vsix';

await createVSIX({
  packagePath,
  // The build bundles them.
  dependencies: false,
  // There is no repository URL to make the README's links absolute with.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
console.log(`Packaged: ${await packCollection(dirname(packagePath))}`);
