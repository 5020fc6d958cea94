#!/usr/bin/env node
const { existsSync, readFileSync } = require('node:fs');
const { cachePath, compile } = require('./compiled.cjs');

const cache = cachePath(__dirname);
compile(__dirname, existsSync(cache) ? readFileSync(cache) : undefined).runInThisContext()(module.require.bind(module));
