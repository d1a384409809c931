import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** Calls `use` with a temporary path, and removes the file afterwards, even on Ctrl-C. */
export async function withScratchFile<T>(name: string, use: (path: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'promptfoo-attention-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const stopWatching = onExit(remove);
  try {
    return await use(join(folder, name));
  } finally {
    stopWatching();
    remove();
  }
}
