// The file of regression tests that `--keep` adds to. It may be the user's own, so what is in it stays as it was written.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { dump } from 'js-yaml';
import { InputError } from '../core/input-error.js';
import { parseYaml, readText } from '../core/io/data-file.js';
import { openOutput } from '../core/io/output.js';
import { defaultConfig } from '../promptfoo/config.js';
import { withAbsolutePaths } from '../promptfoo/named-files.js';
import { valueAt } from '../promptfoo/records.js';
import { HOOK_ADVICE } from '../stress/kept-cases.js';
import type { KeptTest } from './keep.js';

export interface KeptFile {
  /** The file's text with the tests that it lacks, and those tests. */
  withTests(kept: readonly KeptTest[]): { text: string; added: KeptTest[] };
  path: string;
  /** The command that runs its tests. */
  command: string;
}

const HEADER = '# Regression tests from "promptfoo-attention explain". Run them with: promptfoo eval -t THIS_FILE\n';

/**
 * Under `promptfoo eval -t`, a test's paths start from the config's folder on 0.121, and from the working folder on 0.126.
 * Where those differ, only an absolute path suits both. Metadata holds added text, and no path.
 */
function entryOf({ test, needsHook }: KeptTest, configFolder: string): string {
  const { description, metadata, ...rest } = test;
  const fields = configFolder === process.cwd() ? rest : withAbsolutePaths(rest, configFolder);
  const entry = dump([JSON.parse(JSON.stringify({ description, ...fields, metadata }))], { lineWidth: -1 });
  return (needsHook ? `# ${HOOK_ADVICE}\n` : '') + entry;
}

/** Refuses, before any call, a file that tests cannot be added to. */
export async function openKeptFile(path: string, config: string): Promise<KeptFile> {
  if (!/\.ya?ml$/i.test(path)) throw new InputError(`--keep must end in .yaml, not "${path}".`);
  const read = (): { text: string; tests: unknown[] } => {
    const text = (existsSync(path) && readText(path).trim() ? readText(path) : HEADER).replace(/(?<!\n)$/, '\n');
    let tests: unknown;
    try {
      tests = parseYaml(`${text}- last\n`, path);
    } catch {
      tests = undefined;
    }
    if (Array.isArray(tests) && tests.at(-1) === 'last') return { text, tests };
    throw new InputError(
      `${path} is not a YAML list of tests, each starting with "- " in the first column. Choose another file for --keep.`,
    );
  };
  read();
  const output = await openOutput({ path, kind: 'other', force: true });
  return {
    path: output.path,
    command: `promptfoo eval ${resolve(defaultConfig() ?? '') === resolve(config) ? '' : `-c ${config} `}-t ${path}`,
    withTests(kept) {
      const { text, tests } = read();
      const known = new Set(tests.map((test) => valueAt(test, 'metadata.attentionKept.id')));
      const added = kept.filter(({ id }) => !known.has(id) && known.add(id));
      return { text: text + added.map((each) => entryOf(each, dirname(resolve(config)))).join(''), added };
    },
  };
}
