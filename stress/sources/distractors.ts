// A distractor is a chunk of outside text that is added to a test. Chunks are small, so that they can add up to any
// load, and are escaped so that they are safe in a prompt.
import { stripVTControlCharacters } from 'node:util';
import { withoutTemplates } from '../../core/input-text.js';
import { countTokens } from '../../core/tokens.js';

export interface PoolDocument {
  /** Where it came from, such as "help/returns.md" or "articles.csv#12". */
  id: string;
  text: string;
}

export interface Distractor extends PoolDocument {
  /** Its text before any escaping, in lower case, to search in. */
  plain: string;
  /** Includes the blank line that separates it from the next. */
  tokens: number;
}

export const GAP = '\n\n';

/** The characters in a chunk, which is about 250 tokens of English. */
const LONGEST = 1000;
/** Where a long text may be split, best first, each with what joins its parts again. */
const BREAKS: readonly (readonly [RegExp, string])[] = [
  [/\n\n/, '\n\n'],
  [/\n/, '\n'],
  [/(?<=[.!?]) /, ' '],
  [/ /, ' '],
  [/(?:)/u, ''],
];

/**
 * Normalises line endings, Unicode form and blank space, and strips control characters, so that equal texts compare
 * equal.
 */
export const tidied = (text: string): string =>
  stripVTControlCharacters(text)
    .normalize('NFC')
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufeff]/gu, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

function split(text: string, depth = 0): string[] {
  const [at, glue] = BREAKS[depth] ?? [];
  if (text.length <= LONGEST || !at) return [text];
  const parts: string[] = [];
  for (const part of text.split(at).flatMap((each) => split(each, depth + 1))) {
    const last = parts.at(-1);
    if (last !== undefined && last.length + part.length < LONGEST) parts[parts.length - 1] = last + glue + part;
    else parts.push(part);
  }
  return parts;
}

/**
 * Inserts a space to break up anything that promptfoo or a server would parse as a template, a role or a turn marker.
 */
const asText = (text: string): string =>
  withoutTemplates(text)
    .replace(/^([^\S\n]*(?:- )?(?:user|assistant|system|thinking|human|role)):/gim, '$1 :')
    .replace(/^(file|package):/, '$1 :')
    .replace(/<(?=[|｜]|(?:start|end)_of_turn>|\/?s>|<\/?SYS>>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/g, '$& ');

/** Its tokens are counted when first needed, since most of a large pool is never used. */
function distractor(id: string, chunk: string): Distractor {
  const text = asText(chunk);
  let tokens: number | undefined;
  return {
    id,
    text,
    plain: chunk.toLowerCase(),
    get tokens() {
      tokens ??= countTokens(text + GAP);
      return tokens;
    },
  };
}

/** Splits documents into distractors, and drops any that repeat. A document's second chunk is "ID:2". */
export function distractorsOf(documents: readonly PoolDocument[]): Distractor[] {
  const byChunk = new Map<string, Distractor>();
  for (const { id, text } of documents) {
    for (const [at, chunk] of split(tidied(text))
      .map((part) => part.trim())
      .entries())
      if (chunk && !byChunk.has(chunk)) byChunk.set(chunk, distractor(at > 0 ? `${id}:${at + 1}` : id, chunk));
  }
  return [...byChunk.values()];
}
