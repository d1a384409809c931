// Preloaded into every process that a test starts. promptfoo spends most of a test's few seconds loading its modules, and
// V8's optimizing compiler only takes a core from the other tests meanwhile.
if (/[\\/]promptfoo[\\/]dist[\\/]/.test(process.argv[1] ?? '')) require('node:v8').setFlagsFromString('--no-opt');
