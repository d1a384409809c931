// Token counts, by OpenAI's o200k tokenizer. Other models' tokenizers differ somewhat, so a count is "about" what is
// billed.
import { createRequire } from 'node:module';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

/** Loaded on first use, because it takes a fifth of a second. */
let tokenizer: Tokenizer | undefined;

/** A special token such as <|endoftext|> counts as the ordinary text that it is. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

export function countTokens(text: string): number {
  if (text === '') return 0;
  tokenizer ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
  return tokenizer.countTokens(text, AS_TEXT);
}

const SAMPLES = 4;
const SAMPLE_LENGTH = 120;

/** Estimates a long text's tokens from a few evenly spaced samples. It is fast enough to run on every result. */
export function estimateTokens(text: string): number {
  if (text.length <= SAMPLES * SAMPLE_LENGTH) return countTokens(text);
  let sampled = '';
  for (let at = 0; at < SAMPLES; at++) {
    const start = Math.floor(((at + 0.5) * text.length) / SAMPLES - SAMPLE_LENGTH / 2);
    sampled += text.slice(start, start + SAMPLE_LENGTH);
  }
  return Math.round((countTokens(sampled) * text.length) / sampled.length);
}
