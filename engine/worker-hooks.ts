import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The exports of cli/worker.ts. promptfoo calls the first three at their own steps, and `roundHook` at every step. */
export type WorkerHook = 'beforeAll' | 'afterEach' | 'afterAll' | 'roundHook';

const builtFile = (name: string): string =>
  join(dirname(createRequire(import.meta.url).resolve('promptfoo-attention/package.json')), 'dist/cli', name);

const workerFile = (): string => builtFile('worker.js');

/** The script that runs promptfoo's command as a worker. */
export const workerStarter = (): string => builtFile('start-worker.js');

/** One of the worker's hooks, as an entry of promptfoo's `extensions`. */
export const workerHook = (name: WorkerHook): string => `file://${workerFile()}:${name}`;

export const isWorkerHook = (extension: string): boolean => extension.startsWith(`file://${workerFile()}:`);
