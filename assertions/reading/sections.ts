/** `tag` is `[Answer q_1]`; `label` is a bare `q_1:` or a JSON key; `query` is `[Query q_1]`. */
export type Marker = 'tag' | 'label' | 'query';

/** The text from one marker to the next. */
export interface Section {
  marker: Marker;
  /** `count`, or a query's number without leading zeros. */
  id: string;
  text: string;
  last: boolean;
}

const QUERY = String.raw`q(?:uestion|uery)? ?[#-]?(?:q ?)?\d{1,4}`;
const ID = `(?:${QUERY}|count)`;
const LINE_START = String.raw`(?:^|\n)[-#>|• ]{0,8}`;

const MARKER = new RegExp(
  [
    String.raw`[\[(<] ?(?:final )?answer[ :]{0,2}(?:for |to )?(${ID}|q ?id|q ?n|\d{1,4})\b ?[\])>]?`,
    String.raw`${LINE_START}(?:final )?answer (${ID})\b`,
    String.raw`\banswer (?:for |to )?(${ID})(?: ?[:=]| is\b)`,
    String.raw`(?:\[ ?|${LINE_START})query ?(q? ?\d{1,4})\b ?\]?`,
    String.raw`["'\[](${ID})["'\]]`,
    String.raw`${LINE_START}(${QUERY}|(?:total |final )?count|(?:number of )?language changes)(?: ?[:|]|(?<=0\d) ?[=)]|(?<=0\d) (?=[(\[]))`,
  ].join('|'),
  'gi',
);

const MARKERS: readonly Marker[] = ['tag', 'tag', 'tag', 'query', 'label', 'label'];

/** `q_001`, `Q1` and `question 1` are one id. The prompt's placeholders match no query. */
export function plainId(id: string): string {
  const digits = /\d+/.exec(id)?.[0];
  if (digits) return String(Number(digits));
  return /count|changes/i.test(id) ? 'count' : 'placeholder';
}

export function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let from = 0;
  const close = (end: number): void => {
    const open = sections.at(-1);
    if (open) open.text = text.slice(from, end);
  };
  for (const match of text.matchAll(MARKER)) {
    close(match.index);
    const form = match.findIndex((group, index) => index > 0 && group !== undefined);
    sections.push({ marker: MARKERS[form - 1] as Marker, id: plainId(match[form] as string), text: '', last: false });
    from = match.index + match[0].length;
  }
  close(text.length);
  const final = sections.at(-1);
  if (final) final.last = true;
  return sections;
}
