import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

function project(name: string, minutes: number, more: object = {}): TestProjectInlineConfiguration {
  const limit = minutes * 60_000;
  const include = [`test/${name}/*.test.ts`];
  return {
    test: { name, include, setupFiles: ['test/support/setup.ts'], testTimeout: limit, hookTimeout: limit, ...more },
  };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('unit', 3, {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{e2e,families,real,browser,kaggle,package}/**'],
      }),
      project('e2e', 5),
      project('families', 10),
      project('real', 10, { globalSetup: ['test/real/ollama.ts'] }),
      project('browser', 5),
      project('kaggle', 25, { globalSetup: ['test/kaggle/set-up-python.ts'] }),
      project('package', 25),
    ],
  },
});
