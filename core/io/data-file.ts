import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { InputError } from '../input-error.js';

export const LARGEST_MB = 50;

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  ENOTDIR: 'a part of the path is not a folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EEXIST: 'a file is in the way. Choose another path',
  EROFS: 'the disk is read-only. Choose another path',
  ENOSPC: 'the disk is full. Free some space',
  ELOOP: 'its links go round in a circle. Check them',
  EACCES: 'permission was denied. Check its owner and mode',
};

/** A failed file operation, in words. */
export function fileError(action: 'read' | 'write', path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError(`Cannot ${action} ${path}: ${FILE_FAULTS[code] ?? message}.`);
}

/** The encoding that a byte order mark announces. Windows PowerShell saves UTF-16. */
export function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** JSON, JSON Lines or YAML. */
export function parseData(text: string, source: string): unknown {
  const body = text.replace(/^\uFEFF/, '');
  if (body.trim() === '') throw new InputError(`${source} is empty. It should hold JSON or YAML.`);
  try {
    const lines = body.split('\n').filter((line) => line.trim() !== '');
    const isJsonLines = lines.length > 1 && lines.every((line) => /^\s*\{.*\}\s*$/.test(line));
    return JSON.parse(isJsonLines ? `[${lines.join(',')}]` : body);
  } catch {
    // Loaded on first use, to keep the package's import light.
    const yaml = createRequire(import.meta.url)('js-yaml') as typeof import('js-yaml');
    try {
      return yaml.load(body, { schema: yaml.CORE_SCHEMA.withTags(yaml.mergeTag) });
    } catch (error) {
      const [reason] = (error as Error).message.split('\n');
      throw new InputError(`${source} is neither JSON nor YAML: ${reason}. Correct it there.`);
    }
  }
}

export function readText(path: string): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > LARGEST_MB * 1e6) {
      throw new InputError(`${path} is over the limit of ${LARGEST_MB} MB. Shorten it.`);
    }
    bytes = readFileSync(path);
  } catch (error) {
    throw fileError('read', resolve(path), error);
  }
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export const readDataFile = (path: string): unknown => parseData(readText(path), path);
