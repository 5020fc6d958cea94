// Usage: npm test [-- MOCHA OPTIONS, FILES OR FOLDERS]
import { existsSync } from 'node:fs';
import Mocha from 'mocha';

const namesTests = (arg) => /(^|\/)test(\/|$)|\.test\.mjs$/.test(arg);
if (!process.argv.slice(2).some(namesTests)) {
  process.argv.push(...['test/unit', 'test/integration', 'test/editor'].filter((folder) => existsSync(folder)));
}

// Mocha's command has no hook for the end of a run, and the totals should come last whatever the reporter.
const { run } = Mocha.Runner.prototype;
Mocha.Runner.prototype.run = function (...args) {
  process.on('exit', () => console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`));
  return run.apply(this, args);
};

await import('mocha/bin/mocha.js');
