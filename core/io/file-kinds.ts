// Recognises a file by its contents, so that a command overwrites only the kind of file that it writes.
import { closeSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A pattern for the start of each kind of file. The first match wins. */
const SIGNATURES = {
  // An empty file, or one with only a few words of placeholder text, is safe to overwrite.
  placeholder: /^[A-Za-z .]{0,40}\s*$/,
  report:
    /^(?:\{\s*"version": ?\d+,\s*"protocol"|label,simulated,kind,|(?:Findings|Overview|Leaderboard: \S+|Notes|Span searches)\r?\n {2})|(?:^|\n)## Attention report\r?\n|^<!doctype html>[\s\S]{0,600}<title>Attention report</,
  explanation: /^\s*\{\s*"version": ?\d+,\s*"breaks"/,
  snapshot: /^\s*\{\s*"attentionSnapshot"/,
  journal: /^\s*\{"(?:attentionJournal"|(?:version":\d+,"key|key)":"[0-9a-f]{24}")/,
  'Kaggle task': /^# %%\r?\n# .*Written by "promptfoo-attention kaggle export"/,
  news: /^\{\s*"status": ?"ok",\s*"totalResults"/,
  results: /^\s*[[{][\s\S]*"(?:evalId|promptIdx|testCase|taskVersion|modelVersion)"\s*:|^evalId:/,
  config: /^["']?(?:providers|targets|prompts)["']?\s*:|[{,]\s*["']?(?:providers|targets)["']?\s*:/m,
  rows: /^(?:- |\{")[\s\S]*(?:package:promptfoo-attention|file:\/\/.{0,500}):grade/,
} as const;

export type FileKind = keyof typeof SIGNATURES | 'other';

/** How much of a file is read. It must exceed the longest first line that a file of rows can have. */
const HEAD_BYTES = 4e6;

export function kindOf(path: string): FileKind {
  const file = openSync(path, 'r');
  const bytes = Buffer.allocUnsafe(HEAD_BYTES);
  try {
    const head = bytes.subarray(0, readSync(file, bytes));
    const text = legacyHookDecode(head);
    return (
      (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find((kind) => SIGNATURES[kind].test(text)) ?? 'other'
    );
  } finally {
    closeSync(file);
  }
}
