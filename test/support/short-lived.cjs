// Preloaded into every process that a test starts. promptfoo spends most of a test's few seconds loading its modules.
// Optimizing that code, or collecting garbage early, only takes a core from the other tests meanwhile.
const { setFlagsFromString } = require('node:v8');

const FLAGS = ['--no-opt', '--semi-space-growth-factor=64', '--heap-growing-percent=400', '--no-flush-bytecode'];
/** A process that outlives this has thousands of rows to get through, and there the optimizer pays. */
const SHORT_LIFE_MS = 8000;

if (/[\\/]promptfoo[\\/]dist[\\/]/.test(process.argv.slice(1, 3).join())) {
  for (const flag of FLAGS) setFlagsFromString(flag);
  setTimeout(() => setFlagsFromString('--opt'), SHORT_LIFE_MS).unref();
}
