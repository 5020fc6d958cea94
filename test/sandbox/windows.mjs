// Windows' own Node, run by Wine. Like tools.mjs, this imports nothing from node_modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { temporaryFolder } from './processes.mjs';
import { cache, environment, findOnPath, installWithApt } from './tools.mjs';

const forWindows = (spec) => environment(['--platform=win-64', '--no-deps', spec]);
const nodeFolder = () => forWindows('nodejs=22.22.2');
const prefix = join(cache, 'wine-prefix');

export const hasWine = () => process.arch === 'x64' && findOnPath('wine') !== undefined;

/** A path of this machine, as a program under Wine names it. */
export const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** Output goes through files, because Node for Windows cannot write to a pipe of Unix. */
async function wine(args, { cwd, winePrefix = prefix, codeFile } = {}) {
  const folder = temporaryFolder('wine');
  const files = ['stdout', 'stderr'].map((name) => join(folder, name));
  const outputs = files.map((file) => openSync(file, 'w'));
  const { PATH, HOME } = process.env;
  const env = {
    PATH,
    HOME,
    LANG: 'C.UTF-8',
    WINEPREFIX: winePrefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  const child = spawn('wine', args, { cwd, env, stdio: ['ignore', ...outputs] });
  outputs.forEach((output) => closeSync(output));
  const toldCode = () => codeFile && existsSync(codeFile) && readFileSync(codeFile, 'utf8');
  const reaper = setInterval(() => toldCode() && child.kill('SIGKILL'), 2000);
  const [exitCode] = await once(child, 'exit').finally(() => clearInterval(reaper));
  const code = exitCode ?? Number(toldCode() || NaN);
  const [stdout, stderr] = files.map((file) => readFileSync(file, 'utf8'));
  return { code, stdout, stderr };
}

/** Published with a link once it is whole, as an environment is. */
async function createPrefix() {
  const winePrefix = `${prefix}.${Date.now().toString(36)}${process.pid}`;
  for (const args of [
    ['wineboot', '--init'],
    ['winecfg', '-v', 'win10'],
  ]) {
    const { code, stderr } = await wine(args, { winePrefix });
    if (code !== 0) throw new Error(`wine ${args.join(' ')} failed:\n${stderr}`);
  }
  if (!existsSync(prefix)) symlinkSync(basename(winePrefix), prefix);
}

/** Resolves to the path of node.exe, or to nothing where Wine cannot be had. */
export async function installWindows() {
  if (process.arch === 'x64' && !hasWine()) await installWithApt('wine', 'wine64');
  if (!hasWine()) return undefined;
  const node = join(await nodeFolder(), 'node.exe');
  if (!existsSync(prefix)) await createPrefix();
  return node;
}

/** Runs node.exe to its end. Wine at times hangs on taking down a process that has exited, so Node also notes its code. */
export async function windowsNode(args, options) {
  const folder = temporaryFolder('wine');
  const [hook, codeFile] = [join(folder, 'hook.cjs'), join(folder, 'code')];
  writeFileSync(hook, "process.on('exit', (code) => require('fs').writeFileSync(__dirname + '/code', String(code)));");
  return wine([await installWindows(), '--require', windowsPath(hook), ...args], { ...options, codeFile });
}
