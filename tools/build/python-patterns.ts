// The Python scorer's patterns are written out from the TypeScript reader's, so the two cannot drift apart.
import * as distraction from '../../assertions/distraction/grade.js';
import * as asserted from '../../assertions/reading/asserted.js';
import * as claims from '../../assertions/reading/claims.js';
import * as correctionById from '../../assertions/reading/correction-by-id.js';
import * as cues from '../../assertions/reading/cues.js';
import * as freeAnswer from '../../assertions/reading/free-answer.js';
import * as numbers from '../../assertions/reading/numbers.js';
import * as plain from '../../assertions/reading/plain.js';
import * as read from '../../assertions/reading/read.js';
import * as sections from '../../assertions/reading/sections.js';
import * as thinking from '../../assertions/reading/thinking.js';
import * as tuples from '../../assertions/reading/tuples.js';
import * as untagged from '../../assertions/reading/untagged.js';
import * as words from '../../assertions/reading/words.js';
import * as mentions from '../../assertions/tracking/mentions.js';
import * as owners from '../../assertions/tracking/owners.js';
import * as listReading from '../../assertions/tracking/read.js';
import * as roles from '../../assertions/tracking/roles.js';
import * as sentences from '../../assertions/tracking/sentences.js';
import { escaped } from '../../core/text.js';

const MODULES = [
  thinking,
  plain,
  cues,
  correctionById,
  sections,
  numbers,
  tuples,
  words,
  claims,
  asserted,
  freeAnswer,
  untagged,
  read,
  distraction,
  sentences,
  roles,
  owners,
  mentions,
  listReading,
];

const HEAD = `"""The reader's patterns. Written by "npm run python-patterns" from assertions/reading."""

import re


def pattern(source: str, ignore_case: bool = False) -> re.Pattern[str]:
    """Compiles with JavaScript's meaning of word, digit and boundary."""
    return re.compile(source, re.ASCII | (re.IGNORECASE if ignore_case else re.NOFLAG))

`;

const literal = (text: string): string => JSON.stringify(text).replace(/[^ -~]/g, escaped);

/** Python's $ also matches before a last newline, and it warns of a [ inside a class. */
function compiled({ source, ignoreCase }: RegExp): string {
  const translated = source.replace(/\\.|\[(?:\\.|[^\]])*\]|\$/g, (part) => {
    if (part === '$') return '\\Z';
    return part.startsWith('[')
      ? `[${part.slice(1).replace(/\\.|\[/g, (inner) => (inner === '[' ? '\\[' : inner))}`
      : part;
  });
  return `pattern(${literal(translated)}${ignoreCase ? ', True' : ''})`;
}

function rewrites(name: string, list: readonly plain.Rewrite[]): string {
  const lines = list.map(([from, to]) => `    (${compiled(from)}, ${literal(to.replace(/\$(\d)/g, '\\g<$1>'))}),\n`);
  return `${name} = [\n${lines.join('')}]`;
}

/** The text of kaggle/scorer/patterns.py. */
export function pythonPatterns(): string {
  const patterns = MODULES.flatMap((module) => Object.entries(module).sort(([a], [b]) => (a < b ? -1 : 1))).flatMap(
    ([name, value]) => (value instanceof RegExp ? `${name} = ${compiled(value)}` : []),
  );
  const lists = [
    rewrites('THINKING_SPELLINGS', thinking.THINKING_SPELLINGS),
    rewrites('REWRITES', plain.REWRITES),
    rewrites('PLACE_SPELLINGS', listReading.PLACE_SPELLINGS),
    `MARKER_KINDS = [${sections.MARKER_FORMS.map(([marker]) => literal(marker)).join(', ')}]`,
  ];
  return `${[HEAD, ...patterns, ...lists].join('\n')}\n`;
}
