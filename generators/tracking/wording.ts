import { range } from '../../core/random.js';
import type { Message } from '../../core/suite.js';

/** Some services take no more than a few thousand messages, so a longer list gets more lines in a turn. */
const MOST_TURNS = 100;
const NOTED = 'Noted.';

export const queryId = (at: number): string => `q_${String(at + 1).padStart(3, '0')}`;

const opening = ({ length }: readonly string[]): string =>
  `Read the list, which is in time order, and look up ${length === 1 ? 'one point' : `${length} points`}.`;

/** The questions that end the prompt. They show no example answer, because small models copy one verbatim. */
function closing(asked: readonly string[]): string {
  const questions = asked.map((name) => `What are the latest coordinates of Point ${name}?`);
  if (asked.length === 1) return `Question: ${questions[0]} Copy them from the list, and write nothing else.`;
  return [
    ...questions.map((question, at) => `[Query ${queryId(at)}] ${question}`),
    '',
    `Copy them from the list. Give each query one line that starts with its tag, such as [Answer ${queryId(0)}], and write nothing else.`,
  ].join('\n');
}

export const asText = (lines: readonly string[], asked: readonly string[]): string =>
  `${opening(asked)}\n\n${lines.join('\n')}\n\n${closing(asked)}`;

export function asChat(lines: readonly string[], asked: readonly string[]): Message[] {
  const turns = Math.min(MOST_TURNS, lines.length);
  const startOf = (turn: number): number => Math.floor((turn * lines.length) / turns);
  const dealt = range(turns).flatMap((turn): Message[] => {
    const turnText = lines.slice(startOf(turn), startOf(turn + 1)).join('\n');
    return [
      { role: 'user', content: turn === 0 ? `${opening(asked)}\n\n${turnText}` : turnText },
      { role: 'assistant', content: NOTED },
    ];
  });
  return [...dealt, { role: 'user', content: closing(asked) }];
}
