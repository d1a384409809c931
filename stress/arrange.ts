// How added text stands in a prompt.

import { chatIn } from '../core/input-text.js';
import { parseData } from '../core/io/data-file.js';
import type { Message } from '../core/suite.js';
import { countTokens } from '../core/tokens.js';
import type { Distractor } from './distractors.js';
import type { StressPosition } from './options.js';

export interface Sides {
  before: string[];
  after: string[];
}

/** Each distractor goes further out than the last, so a heavier load only adds to a lighter one. */
export function around(distractors: readonly Distractor[], position: StressPosition): Sides {
  const sides: Sides = { before: [], after: [] };
  let lead = 0;
  for (const { text, tokens } of distractors) {
    const isBefore = position === 'middle' ? lead <= 0 : position === 'end';
    sides[isBefore ? 'before' : 'after'].push(text);
    lead += isBefore ? tokens : -tokens;
  }
  sides.before.reverse();
  return sides;
}

const REQUEST = 'What is the main point of this?';
const LONGEST_REPLY = 200;

const gistOf = ({ text }: Distractor): string =>
  (/^.*?(?:[.!?](?=\s|$)|$)/m.exec(text)?.[0] ?? '').slice(0, LONGEST_REPLY).replace(/\p{Cs}$/u, '');

export const exchangeTokens = (distractor: Distractor): number =>
  distractor.tokens + countTokens(`${REQUEST} ${gistOf(distractor)}`);

/** A fixed reply such as "Noted." would teach a model to give it again. The first distractor is the latest exchange. */
export const exchanges = (distractors: readonly Distractor[]): Message[] =>
  distractors.toReversed().flatMap((distractor): Message[] => [
    { role: 'user', content: `${REQUEST}\n\n${distractor.text}` },
    { role: 'assistant', content: gistOf(distractor) },
  ]);

/** promptfoo takes a prompt that starts like this for a chat, in JSON or YAML. */
export const looksLikeChat = (prompt: string): boolean =>
  /^\s*(- role:|\[\s*(\{%[^%]*%\}\s*)*\{\s*"(role|content)")/.test(prompt);

/** The prompt as a chat, with the exchanges after its system message. Nothing if it is a chat of an unknown shape. */
export function withExchanges(prompt: string, added: readonly Message[]): string | undefined {
  const json = prompt.trimStart().startsWith('- role:') ? JSON.stringify(parseData(prompt, 'The prompt')) : prompt;
  const own = chatIn(json) ?? (looksLikeChat(prompt) ? undefined : [{ role: 'user', content: prompt }]);
  if (!own || own.some((message) => 'parts' in message)) return undefined;
  const opening = own.findIndex(({ role }) => !/^(system|developer)$/.test(role));
  return JSON.stringify(own.toSpliced(opening < 0 ? own.length : opening, 0, ...added));
}
