// Lock files, which stop two runs in one folder from writing the same file. A lock holds its owner's process id, so a
// stale lock left by a killed run is detected and taken over.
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
    // The owner may have created the lock and not yet written its process id.
    if (text === '') return Date.now() - statSync(lockOf(file)).mtimeMs < 5000;
    const pid = Number(text);
    return pid !== process.pid && process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Locks a file until this process exits. Returns false if another run holds the lock. */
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

/**
 * Waits for a file's lock. After two minutes it goes ahead without the lock, assuming that the lock is stale and
 * another program has reused its process id.
 */
export async function waitForLock(file: string): Promise<void> {
  for (let tries = 0; tries < 1200 && !lock(file); tries++) await sleep(100);
}
