// Installs every program that the tests use, ahead of their first use.
import { newestAnsible, oldestAnsible } from './ansible.mjs';
import {
  chromium,
  codeServer,
  environment,
  exitOnMissingPrerequisite,
  oldestEditor,
  oldestKubernetes,
  tool,
} from './tools.mjs';
import { installWindows } from './windows.mjs';

exitOnMissingPrerequisite();
for (const name of ['node', 'kube-apiserver', 'openssl', 'helm', 'helm3']) await tool(name);
await environment(oldestKubernetes);
await codeServer();
await codeServer(oldestEditor);
await chromium();
await installWindows();
await newestAnsible();
await oldestAnsible();
