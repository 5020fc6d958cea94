// Usage: npm test [-- MOCHA OPTIONS, FILES OR FOLDERS]
// With no file or folder it runs every test, in several processes at once.
import Mocha from 'mocha';

const namesTests = (arg) => /(^|\/)test(\/|$)|\.test\.mjs$/.test(arg);
const args = process.argv.slice(2);

if (args.some(namesTests)) {
  // Mocha's command has no hook for the end of a run, and the totals should come last whatever the reporter.
  const { run } = Mocha.Runner.prototype;
  Mocha.Runner.prototype.run = function (...rest) {
    process.on('exit', () => {
      const { passes, failures, pending } = this.stats;
      console.log(`${passes} passed, ${failures} failed, ${pending} skipped`);
    });
    return run.apply(this, rest);
  };
  await import('mocha/bin/mocha.js');
} else {
  const { runAll } = await import('../test/runs.mjs');
  process.exitCode = (await runAll(import.meta.filename, args)) ? 0 : 1;
}
