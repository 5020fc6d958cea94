// Bundles the command line, the library and the extension into dist/, with their libraries inside.
// valibot is a dependency all the same, because the declared type of a definition is derived from its schema.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { build, transform } from 'esbuild';
import { bundling, notices, output, root } from './bundling.mjs';
import { cachePath } from './launcher/compiled.cjs';

const dist = join(root, 'dist');
const require = createRequire(import.meta.url);

/** Libraries that most runs never load. Each gets a file of its own, so that starting does not parse them. */
const onDemand = ['@marcbachmann/cel-js', 'fast-xml-parser', 're2js', 'socks', 'yaml'];

const common = { ...bundling, outdir: dist };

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

/** In parts, so that activation does not load the engine. esbuild splits only ES modules, so each is then converted. */
async function buildExtension() {
  const { metafile, outputFiles } = await build({
    ...common,
    entryPoints: ['src/extension.ts'],
    external: ['vscode'],
    plugins: [loadOnDemand],
    format: 'esm',
    supported: {},
    splitting: true,
    chunkNames: 'extension-[hash]',
  });
  const converted = async ({ path, text }) => ({ path, contents: (await transform(text, output)).code });
  return { metafile, outputFiles: await Promise.all(outputFiles.map(converted)) };
}

/** The command line works without this, so a machine that cannot run the warm-up still gets a build. */
function cacheCompiledCode() {
  const cwd = mkdtempSync(join(tmpdir(), 'kubeready-'));
  const args = [join(root, 'scripts/launcher/warm-up.cjs'), dist, 'cache'];
  // With no variables, it meets no proxy, CI system or flags for V8.
  const { status } = spawnSync(process.execPath, args, { cwd, env: {}, timeout: 20_000 });
  if (status === 0) write(cachePath(dist), readFileSync(join(cwd, 'cache')));
  else console.warn('The command line could not be compiled ahead, and will start a little slower.');
  rmSync(cwd, { recursive: true });
}

const results = await Promise.all([
  build({
    ...common,
    entryPoints: ['scripts/launcher/cli.cjs', 'src/index.ts'],
    entryNames: '[name]',
    plugins: [loadOnDemand],
  }),
  build({
    ...common,
    entryPoints: { terminal: 'src/cli.ts' },
    plugins: [loadOnDemand],
    banner: { js: '(function (require) {' },
    footer: { js: '})' },
  }),
  buildExtension(),
  build({ ...common, entryPoints: onDemand.map((name) => ({ in: name, out: `vendor/${basename(name)}` })) }),
]);
const files = new Map(results.flatMap(({ outputFiles }) => outputFiles.map(({ path, contents }) => [path, contents])));
for (const [path, contents] of files) write(path, contents);
for (const path of readdirSync(dist, { recursive: true }).map((name) => join(dist, name)))
  if (/\.(js|cache)$/.test(path) && !files.has(path)) rmSync(path);
cacheCompiledCode();
write(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices(results));

if (!process.argv.includes('--no-types')) {
  const tsc = require.resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '-p', 'scripts/tsconfig.types.json'], {
    cwd: root,
    stdio: 'inherit',
  });
}
