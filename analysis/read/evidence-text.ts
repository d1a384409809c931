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
  /** Whether a slip (a known kind of mistake) points to this line. */
  marked: boolean;
}

/** The prompt, reply and grade of an imperfect result. Only a few results keep these, so that memory stays flat. */
export interface MissText {
  prompt: string;
  reply: string;
  grade: Pick<Grade, 'reason' | 'queries'>;
}

/** A `MissText`, shortened for display in a report. */
export interface Evidence {
  prompt: string;
  /** The lines that slips point to, their neighbours, and the prompt's last few. Empty if no slip points to one. */
  lines: PromptLine[];
  reply: string;
  reason: string;
  key: string;
}

/** The id of the one query of a row that its own assertions grade. Its key is the assertions that failed. */
export const WHOLE_TEST = 'test';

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

/** If `slip` is given, the texts are cut shorter, and only the lines that this slip points to are marked. */
export function evidenceOf({ prompt, reply, grade: { reason, queries } }: MissText, slip?: string): Evidence {
  const text = shownText(prompt);
  const longest = slip ? LONGEST_IN_EXAMPLE : LONGEST_TEXT;
  const named = queries.flatMap((query) => ((slip ?? query.slip) === query.slip && namedLine(query)) || []);
  return {
    prompt: shortened(text, longest),
    lines: linesAround(text, named),
    reply: shortened(reply, longest),
    reason,
    key: queries
      .map(
        ({ id, key }) => (id === WHOLE_TEST ? '' : `${id} `) + formatAnswer(key, ![key].flat().every(Number.isInteger)),
      )
      .join('\n'),
  };
}
