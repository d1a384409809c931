// Outside text, cut to a size that loads can be made of, and made safe to put in a prompt.
import { stripVTControlCharacters } from 'node:util';
import { withoutTemplates } from '../core/input-text.js';
import { roughTokens } from '../core/tokens.js';

export interface Piece {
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

/** The distinct pieces of some documents. */
export function piecesOf(documents: readonly string[]): Piece[] {
  const parts = new Set(documents.flatMap((document) => split(tidied(document)).map((part) => part.trim())));
  return [...parts]
    .filter(Boolean)
    .map((part) => ({ text: asText(part), plain: part.toLowerCase(), tokens: roughTokens(part) }));
}
