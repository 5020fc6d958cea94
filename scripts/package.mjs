import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: process.argv[2] ?? 'kubeready.vsix',
  // The build bundles them.
  dependencies: false,
  // There is no repository URL to make the README's links absolute with.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
