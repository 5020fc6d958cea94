// Bundles the command line, the library and the extension into dist/, with their libraries inside.
// valibot is a dependency all the same, because the declared type of a definition is derived from its schema.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const dist = join(root, 'dist');
const require = createRequire(import.meta.url);

/** Libraries that most runs never load. Each gets a file of its own, so that starting does not parse them. */
const onDemand = ['@marcbachmann/cel-js', 're2js', 'socks', 'yaml'];

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  metafile: true,
  write: false,
  legalComments: 'none',
  // The extension host lets only `require` load `vscode`, and `require` is the quicker anyway.
  supported: { 'dynamic-import': false },
};

const loadOnDemand = {
  name: 'load-on-demand',
  setup(bundler) {
    const filter = new RegExp(`^(${onDemand.join('|')})$`);
    bundler.onResolve({ filter }, ({ path }) => ({ path: `./vendor/${basename(path)}.js`, external: true }));
  },
};

/** A rename, so that nothing that is running from dist/ meets half a file. */
function write(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode: basename(path) === 'cli.js' ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

function licences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
  });
}

const entries = ['src/cli.ts', 'src/index.ts', 'src/extension.ts'];
const results = await Promise.all([
  build({ ...common, entryPoints: entries, external: ['vscode'], plugins: [loadOnDemand] }),
  build({ ...common, entryPoints: onDemand.map((name) => ({ in: name, out: `vendor/${basename(name)}` })) }),
]);
for (const { path, contents } of results.flatMap(({ outputFiles }) => outputFiles)) write(path, contents);
write(join(dist, 'THIRD-PARTY-NOTICES.txt'), licences(results).join(`\n${'-'.repeat(80)}\n\n`));

if (!process.argv.includes('--no-types')) {
  const tsc = require.resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '-p', 'scripts/tsconfig.types.json'], {
    cwd: root,
    stdio: 'inherit',
  });
}
