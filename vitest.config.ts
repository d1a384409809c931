import { fileURLToPath } from 'node:url';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';

/** The example suite imports this package by name. In a test, that is the source and not a build. */
const alias = { 'promptfoo-attention': fileURLToPath(new URL('index.ts', import.meta.url)) };

function project(name: string, minutes: number, more: object = {}): TestProjectInlineConfiguration {
  const limit = minutes * 60_000;
  const include = [`test/${name}/*.test.ts`];
  return {
    resolve: { alias },
    test: { name, include, setupFiles: ['test/support/setup.ts'], testTimeout: limit, hookTimeout: limit, ...more },
  };
}

export default defineConfig({
  test: {
    // One more than two cores, because a test often waits for a process to start or for a timer.
    maxWorkers: 3,
    globalSetup: ['test/support/prebundle.ts'],
    sequence: { sequencer: LongestFirst },
    projects: [
      project('unit', 3, {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{e2e,commands,families,real,browser,kaggle,package}/**', '**/*.slow.test.ts'],
        isolate: false,
      }),
      project('slow', 3, { include: ['test/**/*.slow.test.ts'], isolate: false }),
      project('e2e', 5, { isolate: false }),
      // These folders are one project, because a worker keeps what it has loaded only from one file of a project to the next.
      project('long', 10, { include: ['test/{commands,families,browser,package}/*.test.ts'], isolate: false }),
      project('real', 10, { globalSetup: ['test/real/ollama.ts'] }),
      project('kaggle', 25, { globalSetup: ['test/kaggle/set-up-python.ts'] }),
    ],
  },
});
