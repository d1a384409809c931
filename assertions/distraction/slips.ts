import { type Slip, UNEXPLAINED } from '../../core/grade.js';
import { countChanges, withoutMessages } from '../../generators/distraction/pieces.js';
import { readPassage } from '../../generators/distraction/read.js';

export const DISTRACTION_SLIPS = ['counted-messages', 'stopped-early', 'off-by-one', 'missed-question'] as const;

/** The one known slip that gives this wrong count. */
export function countSlip(prompt: string, answer: number): Slip {
  const pieces = readPassage(prompt);
  const text = withoutMessages(pieces);
  const key = countChanges(text);
  const messages = pieces.length - text.length;
  const matches: Slip[] = [];

  // Three ways to count the messages: as English sentences, as one change each, or instead of the changes.
  if (messages > 0 && [countChanges(pieces), key + messages, messages].includes(answer)) {
    matches.push({ name: 'counted-messages', text: 'counted the messages' });
  }
  const stops = text.flatMap(({ kind }, at) => (kind === 'stop' ? [countChanges(text.slice(0, at + 1))] : []));
  if (stops.includes(answer)) {
    matches.push({ name: 'stopped-early', text: `stopped at stop line ${stops.indexOf(answer) + 1}` });
  }
  if (Math.abs(answer - key) === 1) matches.push({ name: 'off-by-one', text: 'off by one' });
  return matches.length === 1 ? (matches[0] as Slip) : UNEXPLAINED;
}
