// Builds the Ansible collection: the files of ansible/, and the modules of src/ansible with their manuals.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { build } from 'esbuild';
import { dump } from 'js-yaml';
import { create } from 'tar';
import { bundling, notices, root } from './bundling.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const { version, description, license } = JSON.parse(read('package.json'));

const modules = {
  // No option of k8s_info gives a CEL expression, and Node would parse these libraries for every task.
  k8s_info: { entryPoints: ['src/ansible/k8s-info.ts'], external: ['@marcbachmann/cel-js', 're2js'] },
  wait: { entryPoints: ['src/ansible/wait.ts'] },
};
const copied = ['README.md', 'meta/runtime.yml', 'plugins/action/connection.py'];

// Ansible runs the first line as a command, which `ansible_node_interpreter` can replace. It must be one word, since
// ansible-core 2.20 quotes it whole. WANT_JSON has the arguments passed in a file. The module runs from a folder below the
// user's home, where a package.json may have Node take it for an ES module, which has no `require`.
const banner = `#!node
// WANT_JSON
var require = typeof require === 'function' ? require : process.getBuiltinModule;`;

async function moduleFiles() {
  const bundled = (options) => build({ ...bundling, ...options, format: 'iife', banner: { js: banner } });
  const bundles = await Promise.all(Object.values(modules).map(bundled));
  const manuals = await build({ ...bundling, entryPoints: ['src/ansible/manual.ts'], format: 'esm' });
  const { manual } = await import(`data:text/javascript,${encodeURIComponent(manuals.outputFiles[0].text)}`);
  const files = Object.keys(modules).flatMap((name, index) => [
    [`plugins/modules/${name}.js`, bundles[index].outputFiles[0].text],
    [`plugins/modules/${name}.yml`, dump(manual[name], { noRefs: true, skipInvalid: true })],
  ]);
  return [...files, ['THIRD-PARTY-NOTICES.txt', notices(bundles)]];
}

function listed(name, contents) {
  const sum = contents === undefined ? null : createHash('sha256').update(contents).digest('hex');
  return { name, ftype: sum ? 'file' : 'dir', chksum_type: sum && 'sha256', chksum_sha256: sum, format: 1 };
}

const foldersAbove = (path) => (path === '.' ? [] : [...foldersAbove(posix.dirname(path)), posix.dirname(path)]);

/** The two files by which `ansible-galaxy` knows a collection, and checks it. */
function manifestsOf(files, folders) {
  const list = JSON.stringify({
    files: [...folders.map((name) => listed(name)), ...files.map(([name, contents]) => listed(name, contents))],
    format: 1,
  });
  const info = {
    namespace: 'kubeready',
    name: 'core',
    version,
    description,
    authors: ['Kube Ready'],
    readme: 'README.md',
    license: [license],
    tags: ['kubernetes'],
    dependencies: {},
  };
  const manifest = { collection_info: info, file_manifest_file: listed('FILES.json', list), format: 1 };
  return [
    ['MANIFEST.json', JSON.stringify(manifest)],
    ['FILES.json', list],
  ];
}

/** Writes `kubeready-core-VERSION.tar.gz` into `folder`, and gives its path. */
export async function packCollection(folder) {
  const files = [
    ...copied.map((path) => [path, read(`ansible/${path}`)]),
    ['LICENSE', read('LICENSE')],
    ...(await moduleFiles()),
  ];
  const folders = [...new Set(files.flatMap(([path]) => foldersAbove(path)))];
  const all = [...manifestsOf(files, folders), ...files];
  const cwd = mkdtempSync(join(tmpdir(), 'kubeready-collection-'));
  const file = join(folder, `kubeready-core-${version}.tar.gz`);
  try {
    for (const [path, contents] of all) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), contents);
    }
    const names = [...folders.filter((name) => name !== '.'), ...all.map(([path]) => path)];
    await create({ file, cwd, gzip: true, portable: true, noDirRecurse: true }, names);
  } finally {
    rmSync(cwd, { recursive: true });
  }
  return file;
}
