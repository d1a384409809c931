// Splits a reply into sections at its markers, such as `[Answer q_1]`, so that each query's text is read separately.
import { correctsById, GIVES_VALUE, SENTENCE_GAP, VALUE_BEFORE_ID } from './correction-by-id.js';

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
  /** It is a sentence that corrects a tagged answer by the query's id. It counts as a later tag. */
  corrects: boolean;
  last: boolean;
}

/** The id of a tag that copies the prompt's placeholder, such as `[Answer q_ID]`. */
export const PLACEHOLDER = 'placeholder';

const QUERY = String.raw`q(?:uestion|uery)? ?[#-]?(?:q ?)?\d{1,4}`;
const ID = `(?:${QUERY}|count)`;
const LINE_START = String.raw`(?:^|\n)[-#>|•¶ ]{0,8}`;

/** Each pattern has one group, the id. Where two match at one place, the first counts. */
export const MARKER_FORMS: readonly (readonly [Marker | 'mention', string])[] = [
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
  // An id in a sentence, which is a marker only if the sentence corrects that query.
  ['mention', String.raw`\b(${QUERY})\b`],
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

interface MarkerMatch extends Pick<MarkedText, 'marker' | 'id' | 'corrects'> {
  start: number;
  end: number;
}

/** The text up to its last sentence, which belongs to the marker that follows. */
const withoutLastSentence = (text: string): string =>
  text.slice(0, text.length - (text.split(SENTENCE_GAP).at(-1) as string).length);

/** Whether a marker that is no tag corrects its query. `inCorrection` says that the marker before it does. */
function isCorrection(form: Marker | 'mention', before: string, after: string, inCorrection: boolean): boolean {
  // A label's match includes its colon, so that is put back. In a list of corrections, only the first must announce it.
  if (form !== 'mention')
    return correctsById(inCorrection && form === 'label' ? 'Correction:' : before, `: ${after.trimStart()}`);
  // An id in the same sentence as the previous marker is either a second correction or part of that tag's working.
  return SENTENCE_GAP.test(before)
    ? correctsById(before, after)
    : inCorrection && correctsById(`Correction: ${before}`, after);
}

function markersIn(text: string): MarkerMatch[] {
  const matches = [...text.matchAll(MARKER)];
  const markers: MarkerMatch[] = [];
  const tagged = new Set<string>();
  let previousEnd = 0;
  for (const [at, match] of matches.entries()) {
    const group = match.findIndex((id, index) => index > 0 && id !== undefined);
    const [form] = MARKER_FORMS[group - 1] as [Marker | 'mention', string];
    const id = plainId(match[group] as string);
    const start = match.index;
    const end = start + match[0].length;
    // A marker that starts a line has taken the line break.
    const before = text.slice(previousEnd, match[0].startsWith('\n') ? start + 1 : start);
    previousEnd = end;

    const next = matches[at + 1];
    const upToNext = text.slice(end, next?.index);
    const after = next && !next[0].startsWith('\n') ? withoutLastSentence(upToNext) || upToNext : upToNext;
    const inCorrection = markers.at(-1)?.corrects === true;
    const corrects = form !== 'tag' && tagged.has(id) && isCorrection(form, before, after, inCorrection);
    if (form === 'tag') tagged.add(id);
    if (corrects) markers.push({ marker: 'tag', id, corrects, start, end });
    else if (form !== 'mention') markers.push({ marker: form, id, corrects, start, end });
  }
  return markers;
}

export function sectionsOf(text: string): MarkedText[] {
  const markers = markersIn(text);
  const opening = { text: text.slice(0, markers[0]?.start) };
  const sections = markers.map(({ marker, id, corrects, end }, at): MarkedText => {
    const body = text.slice(end, markers[at + 1]?.start);
    return { marker, id, text: body, before: '', corrects, last: at === markers.length - 1 };
  });

  // A reply that puts each value above its tag has a value before the first tag, and nothing after the last.
  const valuesAbove =
    sections.at(-1)?.text.trim() === '' && OPENS_WITH_VALUE.test(splitLastLine(opening.text.trimEnd())[1]);
  for (const [at, section] of sections.entries()) {
    const previous = sections[at - 1] ?? opening;
    const [rest, line] = splitLastLine(valuesAbove ? previous.text.trimEnd() : previous.text);
    const hasOwnLine = rest !== '' || previous === opening;
    const endsLine = ENDS_LINE.test(section.text) && (section.last || section.text.includes('\n'));
    if (section.corrects) {
      // A correction may give its value first: "it is 22 for q_1".
      const above = withoutLastSentence(previous.text);
      const lead = previous.text.slice(above.length);
      if (!VALUE_BEFORE_ID.test(lead)) continue;
      previous.text = above;
      if (!GIVES_VALUE.test(section.text)) section.before = lead;
    } else if (section.marker !== 'query' && hasOwnLine && endsLine && MAY_HOLD_VALUE.test(line)) {
      [previous.text, section.before] = [rest, line];
    }
  }
  return sections;
}
