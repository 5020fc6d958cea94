const { writeFileSync } = require('node:fs');

/** The editor calls this inside its extension host. host.test.mjs reads the results, and fails for those that did. */
exports.run = async () => {
  // Only `require` can load the editor's API, and the tests are modules.
  globalThis.vscode = require('vscode');
  const { default: Mocha } = await import('mocha');
  const given = JSON.parse(process.env.KUBEREADY_TEST);
  const mocha = new Mocha({ timeout: 120_000, reporter: 'min', grep: given.grep });
  for (const file of given.files) mocha.addFile(file);
  await mocha.loadFilesAsync();
  mocha.files = [];
  const results = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => results.push({ title: test.fullTitle(), ms: test.duration }))
      .on('fail', (test, error) => results.push({ title: test.fullTitle(), failure: error.stack }));
  });
  writeFileSync(given.results, JSON.stringify(results));
};
