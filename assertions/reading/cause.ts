import type { Cause, Reply } from '../../core/grade.js';

const DECLINES =
  /\bI(?:['’]m| am) (?:sorry|unable|not able|afraid)|\bI (?:can['’]t|cannot|can not|won['’]t|will not|must decline|refuse)\b|\bas an AI\b/i;

/** Why an answer would be missing from a reply. */
export function missingCause({ text, cutOff, declined }: Reply): Cause {
  if (cutOff) return 'truncated';
  if (declined || DECLINES.test(text.slice(0, 500))) return 'declined';
  return text.trim() === '' ? 'empty' : 'unreadable';
}
