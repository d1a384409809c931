// prebundle.ts puts this beside its bundle. It loads that from V8's compiled code, which Node 20 does not keep by itself.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { wrap } = require('node:module');
const { join } = require('node:path');
const { cachedDataVersionTag } = require('node:v8');
const { Script } = require('node:vm');

const filename = join(__dirname, 'dependencies.cjs');
/** Compiled code fits only one version of V8, with one set of flags. */
const compiled = `${filename}.${cachedDataVersionTag()}`;

const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined;
const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
script.runInThisContext()(exports, require, module, filename, __dirname);

if (!cachedData) {
  writeFileSync(`${compiled}.${process.pid}`, script.createCachedData());
  renameSync(`${compiled}.${process.pid}`, compiled);
}
