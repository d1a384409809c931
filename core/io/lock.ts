// Keeps two runs in one folder out of each other's files. A file's lock holds the process id of the run that has it,
// so the lock of a run that was killed stands in nobody's way.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { fileError } from './data-file.js';

export const lockOf = (file: string): string => `${file}.lock`;

/** In a container, a killed process can stay listed as a zombie for good. Linux shows that in its state. */
function isZombie(pid: number): boolean {
  return process.platform === 'linux' && /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

export function isInUse(file: string): boolean {
  try {
    const text = readFileSync(lockOf(file), 'utf8');
    // Its writer may have made it, and not yet filled it.
    if (text === '') return Date.now() - statSync(lockOf(file)).mtimeMs < 5000;
    const pid = Number(text);
    return pid !== process.pid && process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Takes a file for this process, until it ends. False if another run has it. */
export function lock(file: string): boolean {
  const path = lockOf(file);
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
    if (isInUse(file)) return false;
    release();
    if (!create()) return false;
  }
  onExit(release);
  return true;
}

/** Waits for a file that another run has. After two minutes, that lock's id must belong to some other program. */
export async function waitForLock(file: string): Promise<void> {
  for (let tries = 0; tries < 1200 && !lock(file); tries++) await sleep(100);
}
