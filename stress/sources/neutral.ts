// Filler in the shape and length of an added item. If that breaks a test too, what the item says is not the cause.
import { integer, type Random } from '../../core/random.js';
import { countTokens } from '../../core/tokens.js';
import { fillerText } from '../../generators/filler.js';
import { mapLeaves } from '../../promptfoo/leaves.js';
import { isProse } from './words.js';

/** Whole words of filler, with at least this many tokens, and hardly more. */
export function fillerOf(random: Random, tokens: number): string {
  const words: string[] = [];
  for (let left = tokens; left > 0 || words.length === 0; )
    for (const word of fillerText(random, integer(random, 40, 90)).split(' ')) {
      if (left <= 0 && words.length > 0) break;
      words.push(word);
      left -= countTokens(` ${word}`);
    }
  return words.join(' ');
}

/** A text, or a record with each of its prose fields, replaced by filler. */
export const neutralText = <T>(data: T, random: Random): T =>
  mapLeaves(data, (value, path) =>
    typeof value === 'string' && (path === '' || isProse(value)) ? fillerOf(random, countTokens(value)) : value,
  ) as T;
