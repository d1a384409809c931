// Reads the files that users write: configs, pools, and lists of news or questions.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../input-error.js';
import { excerpt } from '../text.js';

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

/**
 * A byte order mark decides, as in the UTF-16 that Windows PowerShell saves. Otherwise it is UTF-8, or Excel's
 * Windows-1252.
 */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');

export function readText(path: string, largestMb = LARGEST_MB): string {
  try {
    if (statSync(path).size > largestMb * 1e6)
      throw new InputError(`${path} is over the limit of ${largestMb} MB. Shorten it.`);
    return decodeText(readFileSync(path));
  } catch (error) {
    throw fileError('read', resolve(path), error);
  }
}

/** `source` names the text in a message. */
export function parseYaml(text: string, source: string): unknown {
  // Loaded on first use, to keep the package's import light.
  const yaml = createRequire(import.meta.url)('js-yaml') as typeof import('js-yaml');
  try {
    return yaml.load(text, { schema: yaml.CORE_SCHEMA.withTags(yaml.mergeTag) });
  } catch (error) {
    throw new InputError(`${source} is not valid YAML: ${(error as Error).message.split('\n')[0]}. Correct it there.`);
  }
}

function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${source} is not valid JSON: ${excerpt((error as Error).message, 120)}. Correct it there.`);
  }
}

export function parseJsonLines(text: string, source: string): unknown[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() === '' ? [] : [parseJson(line.trim(), `Line ${at + 1} of ${source}`)]));
}

/** Parses a file's text as its extension says: JSON, JSON Lines, or else YAML. */
export function parseData(text: string, path: string): unknown {
  if (text.trim() === '') throw new InputError(`${path} is empty. It should hold JSON or YAML.`);
  if (/\.(jsonl|ndjson)$/i.test(path)) return parseJsonLines(text, path);
  return /\.json$/i.test(path) ? parseJson(text, path) : parseYaml(text, path);
}

export const readDataFile = (path: string): unknown => parseData(readText(path), path);
