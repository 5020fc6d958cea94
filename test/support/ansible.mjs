import { delimiter, dirname, join } from 'node:path';
import { packCollection } from '../../scripts/collection.mjs';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { run } from '../sandbox/tools.mjs';
import { userNode } from './cli.mjs';
import { folderWith } from './files.mjs';

let archive;

/** An Ansible, by the folder of its programs, with the collection installed in a home of its own. */
export async function withCollection(programs) {
  const home = temporaryFolder('ansible');
  const env = {
    ...process.env,
    KUBECONFIG: '/nonexistent',
    PATH: [dirname(userNode), process.env.PATH].join(delimiter),
    LC_ALL: 'C.UTF-8',
    ANSIBLE_HOME: home,
    ANSIBLE_COLLECTIONS_PATH: join(home, 'collections'),
    ANSIBLE_REMOTE_TMP: join(home, 'remote'),
    ANSIBLE_LOCALHOST_WARNING: 'false',
    ANSIBLE_INVENTORY_UNPARSED_WARNING: 'false',
    ANSIBLE_NOCOLOR: '1',
  };
  const program = (name, args, options) =>
    run(join(programs, name), args, { maxBuffer: Infinity, ...options, env: { ...env, ...options?.env } }).catch(
      (error) => {
        throw new Error(`${name} exited with ${error.code}:\n${error.stdout}${error.stderr}`);
      },
    );
  archive ??= packCollection(temporaryFolder('collection'));
  await program('ansible-galaxy', ['collection', 'install', await archive]);

  /** Runs tasks on this machine, and gives what each has registered, by that name. A task that fails stops no other. */
  async function play(tasks, { keywords, files, env, args = [] } = {}) {
    const names = tasks.flatMap(({ register }) => register ?? []);
    const results = `{{ {${names.map((name) => `'${name}': ${name}`).join(', ')}} | to_json | b64encode }}`;
    const all = [...tasks, { debug: { msg: `results:${results}` } }];
    const playbook = [{ hosts: 'localhost', gather_facts: false, ignore_errors: true, ...keywords, tasks: all }];
    const cwd = folderWith({ 'play.yml': JSON.stringify(playbook), ...files });
    const { stdout, stderr } = await program('ansible-playbook', ['play.yml', ...args], { cwd, env });
    const [, encoded] = /results:([\w+/=]+)/.exec(stdout) ?? [];
    if (!encoded) throw new Error(stdout + stderr);
    return { ...JSON.parse(Buffer.from(encoded, 'base64')), output: stdout + stderr };
  }
  return { home, env, program, play };
}
