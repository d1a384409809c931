import { formatAnswer, type Grade } from '../../core/grade.js';

/** The text behind a miss. Only a few results keep theirs, so that memory stays flat. */
export interface Evidence {
  prompt: string;
  reply: string;
  reason: string;
  key: string;
}

const LONGEST_TEXT = 40_000;

function shortened(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT / 2)}\n[${text.length - LONGEST_TEXT} characters left out]\n${text.slice(-LONGEST_TEXT / 2)}`;
}

export function evidenceOf(
  prompt: string,
  reply: string,
  { reason, queries }: Pick<Grade, 'reason' | 'queries'>,
): Evidence {
  return {
    prompt: shortened(prompt),
    reply: shortened(reply),
    reason,
    key: queries.map(({ id, key }) => `${id} ${formatAnswer(key, ![key].flat().every(Number.isInteger))}`).join('\n'),
  };
}
