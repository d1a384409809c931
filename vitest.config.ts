import { fileURLToPath } from 'node:url';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { importBuild } from './test/support/import-build.js';
import { LongestFirst } from './test/support/longest-first.js';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The example suite imports this package by name. */
const FROM_SOURCE = { resolve: { alias: { 'promptfoo-attention': here('index.ts') } } };
const FROM_BUILD = { resolve: { alias: { 'promptfoo-attention': here('dist/index.js') } }, plugins: [importBuild] };

function project(name: string, minutes: number, from: object, more: object = {}): TestProjectInlineConfiguration {
  const limit = minutes * 60_000;
  return {
    ...from,
    test: {
      name,
      include: [`test/${name}/*.test.ts`],
      setupFiles: ['test/support/setup.ts'],
      testTimeout: limit,
      hookTimeout: limit,
      isolate: false,
      // The tests make many short-lived objects, and this has them collected less often.
      execArgv: ['--max-semi-space-size=64'],
      server: { deps: { external: [/\/dist\//] } },
      ...more,
    },
  };
}

export default defineConfig(({ mode }) => {
  // A test that starts no program needs no build, so it reads one only under `--mode built`.
  const forUnits = mode === 'built' ? FROM_BUILD : FROM_SOURCE;
  return {
    test: {
      // One more than two cores, because a test often waits for a process to start or for a timer.
      maxWorkers: 3,
      globalSetup: ['test/support/prebundle.ts'],
      sequence: { sequencer: LongestFirst },
      projects: [
        project('unit', 3, forUnits, {
          include: ['test/**/*.test.ts'],
          exclude: ['test/{e2e,commands,families,real,browser,kaggle,package}/**', '**/*.slow.test.ts'],
        }),
        project('slow', 3, forUnits, { include: ['test/**/*.slow.test.ts'] }),
        project('e2e', 5, FROM_BUILD),
        // These folders are one project, because a worker keeps what it has loaded only within a project.
        project('long', 10, FROM_BUILD, { include: ['test/{commands,families,browser,package}/*.test.ts'] }),
        project('real', 10, FROM_BUILD, { globalSetup: ['test/real/ollama.ts'] }),
        project('kaggle', 25, FROM_BUILD, { globalSetup: ['test/kaggle/set-up-python.ts'] }),
      ],
    },
  };
});
