import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from './loopback.mjs';
import { startProcess, temporaryFolder } from './processes.mjs';
import { codeServer, run } from './tools.mjs';
import { until } from './until.mjs';

const quietSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'chat.commandCenter.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
};

/** A profile that shares nothing with the user's own. `args` select it, in desktop VS Code as in code-server. */
export async function createProfile(settings) {
  const home = temporaryFolder('editor');
  const data = join(home, 'data');
  // A remote extension host takes machine-scoped settings from the second file only.
  for (const scope of ['User', 'Machine']) {
    await mkdir(join(data, scope), { recursive: true });
    const all = scope === 'User' ? { ...quietSettings, ...settings } : { ...settings };
    await writeFile(join(data, scope, 'settings.json'), JSON.stringify(all, null, 2));
  }
  const extensions = join(home, 'extensions');
  await mkdir(extensions);
  return { home, data, extensions, args: [`--user-data-dir=${data}`, `--extensions-dir=${extensions}`] };
}

/** Starts code-server on loopback. `urlFor` gives the address of a window. */
export async function startCodeServer(options) {
  const { version, extensionPaths = [], vsix = [], settings, env, trusted = true, password } = options;
  const [program, entry] = await codeServer(version);
  // Without the prompt, a folder that is not trusted opens straight into Restricted Mode.
  const profile = await createProfile({ 'security.workspace.trust.startupPrompt': 'never', ...settings });
  const host = `127.0.0.1:${await freePort()}`;
  const config = join(profile.home, 'config.yaml');
  await writeFile(config, JSON.stringify({ 'bind-addr': host, auth: password ? 'password' : 'none', password }));
  const args = [entry, ...profile.args, `--config=${config}`];
  const environment = {
    EXTENSIONS_GALLERY: '{}',
    // Its logs and sockets would otherwise stay behind in the user's folders.
    XDG_DATA_HOME: profile.home,
    XDG_RUNTIME_DIR: profile.home,
    // Started from an editor's terminal, code-server would defer to that editor and exit.
    VSCODE_IPC_HOOK_CLI: undefined,
    ...env,
  };

  // A window's address has room for one extension under development, so the others count as installed.
  const [developed, ...others] = extensionPaths;
  for (const [index, path] of others.entries()) await symlink(path, join(profile.extensions, `linked-${index}`));
  for (const file of [vsix].flat()) {
    await run(program, [...args, '--install-extension', file], { env: { ...process.env, ...environment } });
  }

  const disabled = ['telemetry', 'update-check', 'getting-started-override', 'proxy'];
  if (trusted) disabled.push('workspace-trust');
  const server = startProcess(program, [...args, ...disabled.map((feature) => `--disable-${feature}`)], {
    log: join(profile.home, 'code-server.log'),
    env: environment,
  });
  const answers = () => {
    server.assertRunning();
    return fetch(`http://${host}/healthz`).catch(() => false);
  };
  await until(answers, 'code-server', { timeout: 90_000, interval: 100 });

  return {
    ...server,
    dataFolder: profile.data,
    urlFor({ folder, suite }) {
      const remote = (path) => `vscode-remote://${host}${encodeURI(path)}`;
      const payload = developed ? [['extensionDevelopmentPath', remote(developed)]] : [];
      if (suite) payload.push(['extensionTestsPath', remote(suite)]);
      const query = { folder, ...(payload.length > 0 && { payload: JSON.stringify(payload) }) };
      return `http://${host}/?${new URLSearchParams(query)}`;
    },
  };
}
