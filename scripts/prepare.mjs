// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

// With --global, npm passes that flag on to the install in its clone. The clone then gets no dependencies, and is
// itself linked in as the package, just before npm deletes it.
if (process.env.npm_config_global === 'true' && process.env._PACOTE_NO_PREPARE_) {
  const modules = join(process.env.npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = join(modules, 'kubeready');
  if (existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
    rmSync(installed);
    mkdirSync(installed);
  }
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
}

await import('./build.mjs');
