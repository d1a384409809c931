import { existsSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** An unused path beside a file, named with the file's modification time: stress.2026-03-01T09-30-00.json. */
export function datedName(path: string): string {
  const time = statSync(path).mtime.toISOString().slice(0, 19).replaceAll(':', '-');
  for (let copy = 1; ; copy++) {
    const name = basename(path).replace(/(\.jsonl?)?$/i, `.${time}${copy > 1 ? `-${copy}` : ''}$1`);
    if (!existsSync(join(dirname(path), name))) return join(dirname(path), name);
  }
}

/** Moves a file to its dated name, and gives that name without the folder. */
export function moveToDatedName(path: string): string {
  const dated = datedName(path);
  renameSync(path, dated);
  return basename(dated);
}
