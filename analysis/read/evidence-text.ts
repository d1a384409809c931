import { formatAnswer, type Grade } from '../../core/grade.js';
import { ascending } from '../../core/groups.js';
import { shownText } from '../../core/input-text.js';
import { namedLine } from '../../core/named-line.js';
import { range } from '../../core/random.js';
import { excerpt, shortened } from '../../core/text.js';

export interface PromptLine {
  /** From 1. */
  number: number;
  text: string;
  /** A slip names it. */
  marked: boolean;
}

/** The text behind a miss. Only a few results keep theirs, so that memory stays flat. */
export interface MissText {
  prompt: string;
  reply: string;
  grade: Pick<Grade, 'reason' | 'queries'>;
}

/** That text as a report shows it. */
export interface Evidence {
  prompt: string;
  /** The lines that its slips name, those around them, and the prompt's last few. Empty if no slip names one. */
  lines: PromptLine[];
  reply: string;
  reason: string;
  key: string;
}

const LONGEST_TEXT = 40_000;
const LONGEST_IN_EXAMPLE = 4000;
const LONGEST_LINE = 400;
const NEIGHBOURS = 3;

function linesAround(text: string, named: readonly number[]): PromptLine[] {
  const lines = named.length > 0 ? text.split('\n') : [];
  const near = (number: number): number[] => range(2 * NEIGHBOURS + 1).map((at) => number - NEIGHBOURS + at);
  return ascending([...named, lines.length + 1].flatMap(near))
    .filter((number) => number >= 1 && number <= lines.length)
    .map((number) => ({
      number,
      text: excerpt(lines[number - 1] as string, LONGEST_LINE),
      marked: named.includes(number),
    }));
}

/** With a slip, it is a shorter example of that one. */
export function evidenceOf({ prompt, reply, grade: { reason, queries } }: MissText, slip?: string): Evidence {
  const [text, longest] = [shownText(prompt), slip ? LONGEST_IN_EXAMPLE : LONGEST_TEXT];
  const named = queries.flatMap((query) => ((slip ?? query.slip) === query.slip && namedLine(query)) || []);
  return {
    prompt: shortened(text, longest),
    lines: linesAround(text, named),
    reply: shortened(reply, longest),
    reason,
    key: queries.map(({ id, key }) => `${id} ${formatAnswer(key, ![key].flat().every(Number.isInteger))}`).join('\n'),
  };
}
