import { groupBy } from '../core/groups.js';
import { excerpt } from '../core/text.js';

export interface ErrorLine {
  message: string;
  count: number;
}

const MOST_LINES = 3;
const LONGEST = 300;
/** The parts of a message that vary between calls: a count, a time or a request's id. */
const VARYING = /\b[\w-]*\d(?:[\w-]|[.,](?=\d))*/g;

/** A service's error message, without the JSON around it. */
function plain(error: string): string {
  const [, before = '', quoted] = /^([^{]*)\{[\s\S]*?"(?:message|error|detail)": ?"((?:[^"\\]|\\.)+)/.exec(error) ?? [];
  const words = quoted?.replace(/\\(.)/g, (_, letter: string) => ('nrt'.includes(letter) ? ' ' : letter));
  return excerpt(words ? `${before.trim().replace(/(?<=[^:])$/, ':')} ${words}` : error, LONGEST);
}

/** The commonest errors, then one line for the rest. Messages that differ only in numbers merge, with N for those. */
export function errorLines(errors: readonly string[]): ErrorLine[] {
  const lines = [...groupBy(errors.map(plain), (message) => message.replace(VARYING, 'N')).values()]
    .map((messages) => {
      const numbers = messages.map((message) => message.match(VARYING) ?? []);
      let at = -1;
      const shared = (number: string): string => {
        at++;
        return numbers.every((each) => each[at] === number) ? number : 'N';
      };
      return { message: (messages[0] as string).replace(VARYING, shared), count: messages.length };
    })
    .sort((a, b) => b.count - a.count);
  const rest = lines.slice(MOST_LINES).reduce((total, { count }) => total + count, 0);
  return lines.length > MOST_LINES + 1
    ? [...lines.slice(0, MOST_LINES), { message: 'Other messages.', count: rest }]
    : lines;
}
