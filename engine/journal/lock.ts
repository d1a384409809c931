// Tells a journal that is being written from one that a dead run left. Its lock file holds the writer's process id.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { onExit } from 'signal-exit';
import { fileError } from '../../core/io/data-file.js';

export const lockOf = (journal: string): string => `${journal}.lock`;

/** In a container, a killed process can stay listed as a zombie for good. Linux shows that in its state. */
function isZombie(pid: number): boolean {
  return process.platform === 'linux' && /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

export function isInUse(journal: string): boolean {
  try {
    const text = readFileSync(lockOf(journal), 'utf8');
    // Its writer has made the file, and not yet filled it.
    if (text === '') return true;
    const pid = Number(text);
    return pid !== process.pid && process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Takes a journal for this process, until it ends. False if another run has it. */
export function lock(journal: string): boolean {
  const path = lockOf(journal);
  const release = (): void => rmSync(path, { force: true });
  const create = (): boolean => {
    try {
      writeFileSync(path, String(process.pid), { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw fileError('write', path, error);
    }
  };
  if (!create()) {
    if (isInUse(journal)) return false;
    release();
    if (!create()) return false;
  }
  onExit(release);
  return true;
}
