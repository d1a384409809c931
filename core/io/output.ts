// Every command writes its files through here. The path is checked before the work starts, and the write is atomic.
// It makes missing folders, follows links, and keeps the mode of a file that it replaces.
import { accessSync, constants, lstatSync, mkdirSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../input-error.js';
import { fileError } from './data-file.js';
import { type FileKind, kindOf } from './file-kinds.js';

export interface Target {
  path: string;
  /** What the command writes. It may replace a file of this kind. */
  kind: FileKind;
  /** A further check, on an existing file of that kind, of whether this command wrote it. */
  isOwn?(path: string): boolean | Promise<boolean>;
  /** The files that the command reads, which it must not overwrite. Values that name no file are ignored. */
  inputs?: readonly unknown[];
  force?: boolean | undefined;
}

export interface Output {
  /** Absolute, with its links followed. */
  path: string;
  /** The file already holds earlier output of this command. */
  holdsOwn: boolean;
  write(text: string | Buffer | readonly string[]): Promise<void>;
}

const HOLDS: Partial<Record<FileKind, string>> = {
  config: 'is a promptfoo config',
  results: 'holds results that this command did not make',
};

const MOST_LINKS = 40;

/** Where a path's links lead, even if no file is there yet. */
function followed(path: string): string {
  let at = resolve(path);
  for (let links = 0; links < MOST_LINKS && lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink(); links++)
    at = resolve(dirname(at), readlinkSync(at));
  return at;
}

function isSameFile(input: unknown, { dev, ino }: Stats): boolean {
  try {
    const found = statSync(String(input).replace(/^file:\/\//, ''));
    return typeof input === 'string' && found.dev === dev && found.ino === ino;
  } catch {
    return false;
  }
}

/**
 * Returns whether the existing file is this command's earlier output. Throws if overwriting it would lose anything
 * else, unless `force` is set.
 */
async function mayReplace({ path, kind, isOwn, inputs = [], force }: Target, stats: Stats): Promise<boolean> {
  const isInput = inputs.some((input) => isSameFile(input, stats));
  const found = kindOf(path);
  const isEarlierOutput = !isInput && found === kind && ((await isOwn?.(path)) ?? true);
  if (isEarlierOutput || force || (!isInput && found === 'placeholder')) return isEarlierOutput;
  const why = isInput
    ? "is one of this command's inputs"
    : (HOLDS[found] ?? 'holds something that this command did not write');
  throw new InputError(`${path} ${why}, so it was left as it is. Choose another name, or add --force to overwrite it.`);
}

async function checked(target: Target): Promise<Output> {
  const stats = statSync(target.path, { throwIfNoEntry: false });
  if (stats?.isDirectory() || /[\\/]$/.test(target.path)) throw Object.assign(new Error(), { code: 'EISDIR' });
  // A device or a pipe, such as /dev/stdout, is written to and not replaced.
  if (stats && (!stats.isFile() || /^\/(dev\/(std|fd\/)|proc\/)/.test(target.path)))
    return { path: target.path, holdsOwn: false, write: (text) => writeFile(target.path, text) };

  const path = followed(target.path);
  const holdsOwn = stats ? await mayReplace(target, stats) : false;
  mkdirSync(dirname(path), { recursive: true });
  for (const needed of stats ? [path, dirname(path)] : [dirname(path)]) accessSync(needed, constants.W_OK);
  const write: Output['write'] = (text) =>
    writeFileAtomic(
      path,
      typeof text === 'string' || Buffer.isBuffer(text) ? text : Buffer.concat(text.map((part) => Buffer.from(part))),
    );
  return { path, holdsOwn, write };
}

export async function openOutput(target: Target): Promise<Output> {
  const refuse = (error: unknown): never => {
    throw fileError('write', target.path, error);
  };
  const output = await checked(target).catch(refuse);
  return { ...output, write: (text) => output.write(text).catch(refuse) };
}
