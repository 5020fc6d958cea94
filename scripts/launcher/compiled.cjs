// Compiling the command line is a fifth of a short run, so the build does it ahead and keeps V8's result in dist/.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

/** Compiled code is of use only to the Node that made it. Any other compiles the bundle as usual. */
exports.cachePath = (dist) => join(dist, `terminal-${process.version}-${process.platform}-${process.arch}.cache`);

/** The bundle is one function, which takes `require`. */
exports.compile = (dist, cachedData) => {
  const filename = join(dist, 'terminal.js');
  return new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
};
