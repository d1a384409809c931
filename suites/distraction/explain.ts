import type { Row } from '../../core/row.js';
import type { PassageKey } from '../../generators/distraction/passage.js';
import { readPassage } from '../../generators/distraction/read.js';

/** Each piece of a passage with the count so far, and with the messages marked. */
export function explain({ vars: { prompt }, assert: [{ config: key }] }: Row<PassageKey>): string[] {
  let changes = 0;
  let questions = 0;
  let previous: string | undefined;
  const steps = readPassage(prompt).map(({ kind, text, language }) => {
    if (kind === 'message') return `      [noise] ${/>(.*)/.exec(text)?.[1]}`;
    const changed = previous !== undefined && previous !== language;
    previous = language;
    const answer =
      kind === 'question' ? `  [q_${++questions}, key ${key.questions[questions - 1]?.answers.join(' or ')}]` : '';
    return `${(changed ? String(++changes) : '').padStart(4)}  ${language}: ${text}${answer}`;
  });
  return ['The left column counts the changes of language.', ...steps, `count ${changes}, key ${key.count}`];
}
