import { closeSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** How each kind of file is known by its start. The first that matches counts. */
const SIGNS = {
  // Nothing is lost with an empty file, or one that holds a few words in place of what is to come.
  placeholder: /^[A-Za-z .]{0,40}\s*$/,
  report:
    /^(?:\{\s*"version": ?\d+,\s*"protocol"|label,simulated,kind,|(?:Findings|Overview|Leaderboard: \S+|Notes|Span searches)\r?\n {2})|(?:^|\n)## Attention report\r?\n|^<!doctype html>[\s\S]{0,600}<title>Attention report</,
  snapshot: /^\s*\{\s*"attentionSnapshot"/,
  journal: /^\s*\{"(?:attentionJournal"|(?:version":\d+,"key|key)":"[0-9a-f]{24}")/,
  'Kaggle task': /^# %%\r?\n# .*Written by "promptfoo-attention kaggle export"/,
  news: /^\{\s*"status": ?"ok",\s*"totalResults"/,
  results: /^\s*[[{][\s\S]*"(?:evalId|promptIdx|testCase|taskVersion|modelVersion)"\s*:|^evalId:/,
  config: /^["']?(?:providers|targets|prompts)["']?\s*:|[{,]\s*["']?(?:providers|targets)["']?\s*:/m,
  rows: /^(?:- |\{")[\s\S]*(?:package:promptfoo-attention|file:\/\/.{0,500}):grade/,
} as const;

export type FileKind = keyof typeof SIGNS | 'other';

/** Past the longest line that a file of rows starts with. */
const HEAD_BYTES = 4e6;

export function kindOf(path: string): FileKind {
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(HEAD_BYTES)];
  try {
    const head = bytes.subarray(0, readSync(file, bytes));
    const text = legacyHookDecode(head);
    return (Object.keys(SIGNS) as (keyof typeof SIGNS)[]).find((kind) => SIGNS[kind].test(text)) ?? 'other';
  } finally {
    closeSync(file);
  }
}
