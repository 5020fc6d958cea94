// Usage: npm start [-- --terminal]
// Shows Kube Ready on a sandbox cluster where a sample app is rolling out, with some parts stuck.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { startCluster } from '../test/sandbox/cluster.mjs';
import { createProfile, startCodeServer } from '../test/sandbox/code-server.mjs';
import { desktopEditor, projectRoot } from '../test/sandbox/editor.mjs';
import { deploySampleApp, sampleNamespace } from '../test/sandbox/sample-app.mjs';
import { exitOnMissingPrerequisite } from '../test/sandbox/tools.mjs';

exitOnMissingPrerequisite();
const options = process.argv.slice(2);
if (options.some((option) => option !== '--terminal')) {
  console.error('Usage: npm start [-- --terminal]');
  process.exit(2);
}

console.log('Starting a sandbox cluster: a real control plane with a simulated node.');
const cluster = await startCluster({ controllers: true });
const env = { ...cluster.env, KUBECONFIG: cluster.writeKubeconfig({ namespace: sampleNamespace }) };
const folder = await deploySampleApp(cluster);
const show = options.includes('--terminal') ? showInTerminal : showInEditor;
process.exitCode = await show();
await cluster.stop();

async function foreground(program, args) {
  const [code] = await once(
    spawn(program, args, { cwd: folder, env: { ...process.env, ...env }, stdio: 'inherit' }),
    'exit',
  );
  return code ?? 1;
}

async function showInTerminal() {
  const args = ['wait', '-f', 'k8s', '-n', sampleNamespace, '--timeout', '20s'];
  console.log(`\n$ kubeready ${args.join(' ')}`);
  const node = process.env.KUBEREADY_USER_NODE ?? process.execPath;
  const code = await foreground(node, [join(projectRoot, 'dist/cli.js'), ...args]);
  const asPlanned = code === 1;
  console.log(
    asPlanned ? '\nExit code 1, as planned: api is stuck on purpose.' : '\nThe exit code should have been 1.',
  );
  return asPlanned ? 0 : 1;
}

async function showInEditor() {
  const advice = `In the editor, right-click the folder "orders" and choose Monitor Readiness. One misspelt Secret holds up
three resources: click "Did you mean", take the Quick Fix, and run "kubectl apply -f orders" in the terminal.
In the folder "k8s", the api Deployment crashes on purpose.
For other tools: export KUBECONFIG=${env.KUBECONFIG}
Ctrl+C stops the sandbox and removes its files.`;

  const code = desktopEditor();
  if (code) {
    console.log(advice);
    // A profile of its own makes a new instance; a running one would not get our KUBECONFIG.
    const { args } = await createProfile();
    const flags = ['--wait', '--disable-workspace-trust', `--extensionDevelopmentPath=${projectRoot}`];
    return foreground(code, [...args, ...flags, folder]);
  }

  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ extensionPaths: [projectRoot], env, password });
  console.log(`\nOpen ${server.urlFor({ folder })}\nPassword: ${password}\n\n${advice}`);
  await server.exited;
  server.assertRunning();
}
