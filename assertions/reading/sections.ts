/** `tag` is `[Answer q_1]`; `label` is a bare `q_1:` or a JSON key; `query` is `[Query q_1]`. */
export type Marker = 'tag' | 'label' | 'query';

/** The text that belongs to one marker. */
export interface MarkedText {
  marker: Marker;
  /** `count`, a query's number without leading zeros, or PLACEHOLDER. */
  id: string;
  /** From the marker to the next. */
  text: string;
  /** What stands before the marker, in a reply that gives the value first. */
  before: string;
  last: boolean;
}

/** The id of a tag that was copied from the prompt as it stood. */
export const PLACEHOLDER = 'placeholder';

const QUERY = String.raw`q(?:uestion|uery)? ?[#-]?(?:q ?)?\d{1,4}`;
const ID = `(?:${QUERY}|count)`;
const LINE_START = String.raw`(?:^|\n)[-#>|•¶ ]{0,8}`;

/** Each pattern has one group, the id. Where two match at one place, the first counts. */
export const MARKER_FORMS: readonly (readonly [Marker, string])[] = [
  ['tag', String.raw`[\[(<] ?(?:final )?answer[ :]{0,2}(?:for |to )?(${ID}|q ?id|q ?n|\d{1,4})\b ?[\])>]?`],
  ['tag', String.raw`${LINE_START}(?:final )?answer (${ID})\b`],
  ['tag', String.raw`\banswer (?:for |to )?(${ID})(?: ?[:=]| is\b)`],
  ['tag', String.raw`\b(${ID}) (?:should (?:be|read|have been)|is (?:actually|really))\b`],
  ['tag', String.raw`\bcorrect(?:ion|ed)[ :,-]{1,3}(?:for |to )?(${ID})(?: ?[:=]| is\b)`],
  ['query', String.raw`(?:\[ ?|${LINE_START})query ?(q? ?\d{1,4})\b ?\]?`],
  ['label', String.raw`["'\[<](${ID})["'\]>]`],
  // A tag in another language.
  ['label', String.raw`\[[^\[\]\d\n]{1,20}?\b(q\d{1,4}|count) ?\]`],
  [
    'label',
    String.raw`${LINE_START}(${QUERY}|(?:total |final )?count|(?:number of )?language changes)(?: ?[:|—→]| - |(?<=0\d) ?[=)]|(?<=0\d) (?=[(\[]))`,
  ],
];

export const MARKER = new RegExp(MARKER_FORMS.map(([, source]) => source).join('|'), 'gi');
export const ENDS_LINE = /^[ .)|]{0,4}(?:\n|$)/;
/** Text before a marker that holds something, and does not announce what follows. */
export const MAY_HOLD_VALUE = /^(?!.*(?::|\bis|\bare) ?$).*\w/;
export const OPENS_WITH_VALUE = /^[([]?-?\d[^a-z]*$/i;

/** `q_001`, `Q1` and `question 1` are one id. */
export function plainId(id: string): string {
  const digits = /\d+/.exec(id)?.[0];
  if (digits) return String(Number(digits));
  return /count|changes/i.test(id) ? 'count' : PLACEHOLDER;
}

/** A text's last line, and the rest. */
function splitLastLine(text: string): [rest: string, line: string] {
  const start = text.lastIndexOf('\n') + 1;
  return [text.slice(0, start), text.slice(start)];
}

export function sectionsOf(text: string): MarkedText[] {
  const matches = [...text.matchAll(MARKER)];
  const opening = { text: text.slice(0, matches[0]?.index) };
  const sections = matches.map((match, at): MarkedText => {
    const group = match.findIndex((id, index) => index > 0 && id !== undefined);
    const [marker] = MARKER_FORMS[group - 1] as [Marker, string];
    const body = text.slice(match.index + match[0].length, matches[at + 1]?.index);
    return { marker, id: plainId(match[group] as string), text: body, before: '', last: at === matches.length - 1 };
  });

  // Each value above its tag shows in a value before the first tag, and nothing after the last.
  const valuesAbove =
    sections.at(-1)?.text.trim() === '' && OPENS_WITH_VALUE.test(splitLastLine(opening.text.trimEnd())[1]);
  for (const [at, section] of sections.entries()) {
    const previous = sections[at - 1] ?? opening;
    const [rest, line] = splitLastLine(valuesAbove ? previous.text.trimEnd() : previous.text);
    const hasOwnLine = rest !== '' || previous === opening;
    const endsLine = ENDS_LINE.test(section.text) && (section.last || section.text.includes('\n'));
    if (section.marker !== 'query' && hasOwnLine && endsLine && MAY_HOLD_VALUE.test(line)) {
      [previous.text, section.before] = [rest, line];
    }
  }
  return sections;
}
