// Preloaded into every process that a test starts. promptfoo spends most of a test's few seconds loading its modules.
// Optimizing that code, or collecting garbage early, only takes a core from the other tests meanwhile.
const FLAGS = ['--no-opt', '--semi-space-growth-factor=64', '--heap-growing-percent=400', '--no-flush-bytecode'];

if (/[\\/]promptfoo[\\/]dist[\\/]/.test(process.argv.slice(1, 3).join()))
  for (const flag of FLAGS) require('node:v8').setFlagsFromString(flag);
