import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileError } from '../generators/data-file.js';
import { printable } from '../report/formats/figures.js';

export function say(line: string): void {
  console.log(printable(line, true));
}

/** Progress, warnings and errors go to standard error, so that output can be piped. */
export function warn(line: string): void {
  console.error(printable(line, true));
}

export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((command) => `  $ promptfoo-attention ${command}`).join('\n')}`;
}

/** Writes beside the file and then renames, so that a failure leaves the old file whole. */
export async function save(path: string, text: string | Iterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (
      await stat(path).then(
        (found) => !found.isFile(),
        () => false,
      )
    )
      return await writeFile(path, text);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, text);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileError('write', path, error);
  }
}

/** Tells how far a job has come, every two seconds. A quick job stays silent. */
export function slowProgress(noun: string): (done: number, total: number) => void {
  let last = Date.now();
  return (done, total) => {
    if (Date.now() - last < 2000) return;
    last = Date.now();
    warn(`${done} of ${total} ${noun}`);
  };
}
