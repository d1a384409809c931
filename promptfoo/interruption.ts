import { isOneEval } from './plain-errors.js';

/**
 * On Ctrl-C, `promptfoo eval` skips its afterAll hooks and exits 0, or 130 if a call is slow to end. A gate that never ran
 * would then look like one that passed, so this turns both into 2, the code for a run that cannot be judged.
 */
export function failOnInterruption(): void {
  if (!isOneEval()) return;
  process.prependOnceListener('SIGINT', () => {
    // With no other listener, the signal would have ended the process.
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, 'SIGINT');
    process.once('exit', (code) => {
      if (code !== 0 && code !== 130) return;
      console.error('The eval was interrupted, so its attention rows were not judged.');
      process.exitCode = 2;
    });
  });
}
