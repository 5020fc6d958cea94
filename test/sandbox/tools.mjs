// Runs before `npm ci` and on Node 20, so it imports nothing from node_modules.
import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const run = promisify(execFile);

export const newestEditor = '4.114.0';
/** VS Code 1.99, the oldest that the extension supports. */
export const oldestEditor = '4.99.4';

const kubernetes = ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd=3.4.16'];
export const oldestKubernetes = ['kubernetes-server=1.29.4'];
/** KUBEREADY_KUBERNETES=oldest runs the control plane of the oldest version that is supported. */
export const isOldestKubernetes = process.env.KUBEREADY_KUBERNETES === 'oldest';
const server = isOldestKubernetes ? oldestKubernetes : kubernetes;
const packagesOf = {
  etcd: kubernetes,
  'kube-apiserver': server,
  'kube-controller-manager': server,
  'kube-scheduler': server,
  kubectl: kubernetes,
  helm: ['kubernetes-helm=4.2.0'],
  helm3: ['kubernetes-helm=3.19'],
  openssl: ['openssl=3.6.5'],
  node: ['nodejs=22.22.3'],
};

export const cache = resolve(
  process.env.KUBEREADY_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubeready'),
);

/** Something that the user has to install. The message says how, and needs no stack trace. */
class MissingPrerequisite extends Error {}

/** For scripts: a missing prerequisite ends the process with its one line. */
export function exitOnMissingPrerequisite() {
  process.on('uncaughtException', (error) => {
    console.error(error instanceof MissingPrerequisite ? error.message : error);
    process.exit(1);
  });
}

/** The path of a pinned program from conda-forge, which is installed on first use. */
export async function tool(name) {
  return join(await environment(packagesOf[name]), 'bin', name.replace(/\d+$/, ''));
}

/** The command line of code-server. Its own launcher takes whichever Node is on PATH, and splits paths at spaces. */
export async function codeServer(version = newestEditor) {
  const prefix = await environment([`code-server=${version}`]);
  return [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
}

export async function chromium() {
  const find = () => ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  if (!find()) await installWithApt('chromium');
  if (find()) return find();
  throw new MissingPrerequisite('Chromium is not on PATH. Install it, for example with: sudo apt-get install chromium');
}

export function findOnPath(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Does nothing where there is no apt, so the caller must look for what it needs afterwards. */
export async function installWithApt(...packages) {
  if (!findOnPath('apt-get')) return;
  console.error(`Installing ${packages.join(', ')} with apt`);
  const install = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qqy --no-install-recommends ${packages.join(' ')}`;
  const [program, ...args] = [...(process.getuid() === 0 ? [] : ['sudo', '--non-interactive']), 'sh', '-c', install];
  await run(program, args, { maxBuffer: Infinity }).catch((error) => console.error(error.stderr?.trim()));
}

const environments = new Map();

/** The folder that holds these packages of conda-forge, which are installed on first use. They may include flags. */
export function environment(packages) {
  const link = join(cache, packages.join('_').replaceAll('=', '-'));
  if (!environments.has(link)) environments.set(link, existsSync(link) ? link : install(packages, link));
  return environments.get(link);
}

// An environment cannot be moved, so each attempt gets a folder of its own and publishes it with a link.
// An interrupted attempt is thus never used, and of two concurrent ones the first to finish wins.
async function install(packages, link) {
  const micromamba = findOnPath('micromamba') ?? process.env.MAMBA_EXE;
  if (!micromamba) {
    throw new MissingPrerequisite(
      'micromamba is not on PATH. Install it with "brew install micromamba", or as mamba.readthedocs.io describes.',
    );
  }
  console.error(`Installing ${packages.join(', ')} into ${cache}`);
  await mkdir(cache, { recursive: true });
  const attempt = `${link}.${Date.now().toString(36)}${process.pid}`;
  try {
    await run(micromamba, ['create', '-qy', '-p', attempt, '--override-channels', '-c', 'conda-forge', ...packages]);
    await symlink(basename(attempt), link);
  } catch (error) {
    await rm(attempt, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}
