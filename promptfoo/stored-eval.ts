import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../core/input-error.js';
import { withScratchFile } from '../core/io/scratch.js';
import { promptfooManifest } from './install.js';

export function promptfooCommand(): string {
  const manifest = promptfooManifest();
  return join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin.promptfoo);
}

/** Lends `use` the latest stored eval as a file. promptfoo's Node API cannot read one, so its command is run. */
export async function withLatestEval<T>(use: (path: string) => Promise<T>): Promise<T> {
  return withScratchFile('latest.json', async (path) => {
    const command = [promptfooCommand(), 'export', 'eval', 'latest', '--output', path];
    const outcome = await promisify(execFile)(process.execPath, command).catch((error) => error);
    if (existsSync(path)) return await use(path);
    const said = `${outcome.stdout ?? ''}${outcome.stderr ?? ''}`.trim().split('\n')[0];
    throw new InputError(
      `promptfoo has no stored eval to read (it said: ${said}). Run "promptfoo eval" first, or name a results file.`,
    );
  });
}
