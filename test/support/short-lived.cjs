// Preloaded into every process that a test starts. Most spend their few seconds loading modules. Optimizing that code,
// or collecting garbage early or on other threads, only takes a core from the other tests meanwhile.
const { setFlagsFromString } = require('node:v8');

const FLAGS = [
  '--no-opt',
  '--no-maglev',
  '--no-flush-bytecode',
  '--semi-space-growth-factor=64',
  '--heap-growing-percent=400',
  '--no-incremental-marking',
  '--no-parallel-scavenge',
];
/** A process that outlives this has thousands of rows to get through, and there the optimizer pays. */
const SHORT_LIFE_MS = 8000;

for (const flag of FLAGS) setFlagsFromString(flag);
setTimeout(() => setFlagsFromString('--opt'), SHORT_LIFE_MS).unref();
