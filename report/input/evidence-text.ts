import { formatAnswer, type Grade } from '../../core/grade.js';
import { shownText } from '../../core/input-text.js';
import { shortened } from '../../core/text.js';

/** The text behind a miss. Only a few results keep theirs, so that memory stays flat. */
export interface Evidence {
  prompt: string;
  reply: string;
  reason: string;
  key: string;
}

const LONGEST_TEXT = 40_000;

export function evidenceOf(
  prompt: string,
  reply: string,
  { reason, queries }: Pick<Grade, 'reason' | 'queries'>,
): Evidence {
  return {
    prompt: shortened(shownText(prompt), LONGEST_TEXT),
    reply: shortened(reply, LONGEST_TEXT),
    reason,
    key: queries.map(({ id, key }) => `${id} ${formatAnswer(key, ![key].flat().every(Number.isInteger))}`).join('\n'),
  };
}
