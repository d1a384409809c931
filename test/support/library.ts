// Runs a project through promptfoo's own `evaluate()`, inside the test's process. Use it wherever a test does not depend
// on promptfoo's command line, which takes seconds to start.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { onExit } from 'signal-exit';
import { importPromptfoo } from '../../promptfoo/install.js';
import { within } from './in-process.js';

/** The library opens its database once, so that must outlast any one project. */
const home = mkdtempSync(join(tmpdir(), 'attention-library-'));
onExit(() => rmSync(home, { recursive: true, force: true }));

/** `more` replaces parts of the config. The exit code and the summary are those of the afterAll hook. */
export async function evaluateInLibrary(
  project,
  { config = 'promptfooconfig.yaml', out = 'results.json', cache = true, ...more } = {},
) {
  const written = { ...load(project.read(config)), ...more };
  // As on the command line.
  written.defaultTest ??= { metadata: written.metadata };
  const env = { ...project.env, PROMPTFOO_CONFIG_DIR: home, LOG_LEVEL: 'error' };
  rmSync(project.path(out), { force: true });
  const run = await within({ ...project, env }, async () => {
    const { evaluate } = await importPromptfoo();
    const options = { ...written.evaluateOptions, cache, showProgressBar: false };
    await evaluate({ ...written, writeLatestResults: true, outputPath: project.path(out) }, options);
  });
  return { ...run, results: out.endsWith('.json') ? project.json(out).results.results : [] };
}

/** Stresses a project's tests into stress.json, through the hooks. */
export function stressInLibrary(project, options) {
  const hooks = project.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const { defaultTest } = load(project.read('promptfooconfig.yaml'));
  return evaluateInLibrary(project, {
    out: 'stress.json',
    cache: false,
    defaultTest: { ...defaultTest, metadata: { attention: { var: 'context', ...options } } },
    extensions: [`file://${hooks}:beforeAll`, `file://${hooks}:afterAll`],
  });
}
