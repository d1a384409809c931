// A stress run through the hooks and promptfoo's own `evaluate()`. It gives the command's rows without the command's start.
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

/** Stresses a project's promptfooconfig.yaml into stress.json. The exit code and the summary are the afterAll hook's. */
export function stressInLibrary(project, options) {
  const config = load(project.read('promptfooconfig.yaml'));
  const hooks = project.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const env = { ...project.env, PROMPTFOO_CONFIG_DIR: home, LOG_LEVEL: 'error' };
  return within({ ...project, env }, async () => {
    const { evaluate } = await importPromptfoo();
    const defaultTest = { ...config.defaultTest, metadata: { attention: { var: 'context', ...options } } };
    const extensions = [`file://${hooks}:beforeAll`, `file://${hooks}:afterAll`];
    const stored = { writeLatestResults: true, outputPath: project.path('stress.json') };
    await evaluate({ ...config, defaultTest, extensions, ...stored }, { cache: false, showProgressBar: false });
  });
}
