// The hooks that a command adds to its own `promptfoo eval`, and the jobs that they can run. It is no public entry.
import { workerHooks } from '../engine/worker.js';

export { roundHook } from '../engine/rounds.js';

export const { beforeAll, afterEach, afterAll } = workerHooks({
  check: async () => (await import('./check/job.js')).gateJob,
  explain: async () => (await import('../explain/job.js')).explainJob,
  span: async () => (await import('./span/job.js')).spanJob,
  stress: async () => (await import('../stress/job.js')).stressJob,
});
