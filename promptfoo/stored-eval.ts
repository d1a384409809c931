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

/**
 * Exports the latest stored eval to a temporary file for `use`. promptfoo's Node API cannot read a stored eval, so this
 * runs its command.
 */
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

/** An eval that is left behind does no harm, so a failure here is not reported. */
export async function deleteEval(id: string): Promise<void> {
  await promisify(execFile)(process.execPath, [promptfooCommand(), 'delete', 'eval', id]).catch(() => undefined);
}

/** How a command's eval is described in `promptfoo view`. */
export const evalDescription = (command: string): string => `Attention ${command}`;

/** Whether an eval was made by `stress`, `span` or `check --run`. It stores the user's whole config, but did not run its tests. */
export const isCommandEval = (description: unknown): boolean =>
  /^Attention (stress|span|check)$/.test(String(description));
