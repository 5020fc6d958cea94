// Installs every program that the tests use, ahead of their first use.
import { newestAnsible, oldestAnsible } from './ansible.mjs';
import { chromium, codeServer, exitOnMissingPrerequisite, oldestEditor, tool } from './tools.mjs';
import { installWindows } from './windows.mjs';

exitOnMissingPrerequisite();
for (const name of ['node', 'kube-apiserver', 'openssl', 'helm']) await tool(name);
await codeServer();
await codeServer(oldestEditor);
await chromium();
await installWindows();
await newestAnsible();
await oldestAnsible();
