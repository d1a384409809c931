// Detects a `transformVars` that truncates the stressed var. It runs before distractors are added, so the length limit
// that it sets would go untested.
import { resolve } from 'node:path';
import { readText } from '../../core/io/data-file.js';

/** What follows a value that is being cut, in JavaScript or Python. */
const CUTS_AFTER = /^['"\]]{0,2}(\.trim\(\)|\.strip\(\))?(\.(slice|substr|substring)\(|\[-?\w*:)/;
const CUTS_BEFORE = /\b(truncate|clip|shorten)\w*\([\w.['"]*$/i;

function codeOf(transform: string, folder: string): string {
  const path = /^file:\/\/(.*?)(:\w+)?$/.exec(transform)?.[1];
  return path === undefined ? transform : readText(resolve(folder, path));
}

/** Whether a transform's code visibly truncates the var. Truncation written in any other way is not detected. */
export function cutsVar(transform: unknown, name: string, folder: string): boolean {
  const parts = codeOf(String(transform ?? ''), folder).split(name);
  return parts.slice(1).some((after, at) => CUTS_AFTER.test(after) || CUTS_BEFORE.test(parts[at] as string));
}
