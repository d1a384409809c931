// A distractor is a chunk of outside text that is added to a test. It is small enough for loads to be made of, and
// safe to put in a prompt.
import { stripVTControlCharacters } from 'node:util';
import { withoutTemplates } from '../core/input-text.js';
import { countTokens } from '../core/tokens.js';

export interface Distractor {
  text: string;
  /** As it was written, in small letters, to search in. */
  plain: string;
  tokens: number;
}

/** About 250 tokens. */
const LONGEST = 1000;
/** Paragraphs, then lines, sentences and words. */
const BREAKS: readonly (readonly [RegExp, string])[] = [
  [/\n\n/, '\n\n'],
  [/\n/, '\n'],
  [/(?<=[.!?]) /, ' '],
  [/ /, ' '],
  [/(?:)/u, ''],
];

/** The same text however it was saved. */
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

/** A space goes into whatever promptfoo or a server would take for a template, a role's line or a turn's marker. */
const asText = (text: string): string =>
  withoutTemplates(text)
    .replace(/^([^\S\n]*(?:- )?(?:user|assistant|system|thinking|human|role)):/gim, '$1 :')
    .replace(/^(file|package):/, '$1 :')
    .replace(/<(?=[|｜]|(?:start|end)_of_turn>|\/?s>|<\/?SYS>>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/g, '$& ');

/** Splits documents into distractors, less any that repeat. */
export function distractorsOf(documents: readonly string[]): Distractor[] {
  const parts = new Set(documents.flatMap((document) => split(tidied(document)).map((part) => part.trim())));
  return [...parts]
    .filter(Boolean)
    .map((part) => ({ text: asText(part), plain: part.toLowerCase(), tokens: countTokens(part) }));
}
