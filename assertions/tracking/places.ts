// Which of a text's places is its answer. Lines quoted from the list are working, and a conclusion stands over them.
import { DENIED_AFTER, DENIED_BEFORE } from '../reading/claims.js';
import { findTuples } from '../reading/tuples.js';

/** A place in a reply, with what the words before it say of it. */
export interface Mention {
  place: number[];
  end: number;
  /** The text since the place before it. */
  lead: string;
  /** The points that its sentence names, or else those of the place before it in that sentence. */
  names: string[];
  /** `quoted` has the form of a line of the list, `past` is left behind, and `firm` is put as the answer. */
  standing: 'past' | 'quoted' | 'plain' | 'firm';
}

const CONTEXT = 300;

export const POINT_CODE = /\b[A-Z]{2}\d{3}\b/gi;
export const SENTENCE_BREAK = /[.!?]["']?(?: |$)|(?<![:\n ])(?<!\bis)(?<!\bare) ?\n/;
export const QUOTED_LEAD =
  /(?:^|\n)[^\w\n]{0,6}(?:line \d{1,7}\W{1,3}|and )?(?:point )?[A-Z]{2}\d{3}(?: is at| moves to|:| ?[=→]| ?->?| at)? ?$/i;
export const RESTS = /\bis at ?$/i;
export const LEFT_BEHIND =
  /\b(?:from|was|were|been|started|starts|began|begins|initial(?:ly)?|original(?:ly)?|previous(?:ly)?|earlier|old|because|since|before|unlike|ignor(?:e|ing))\b(?!.*\b(?:to|now|last|latest|final|finally|so|ends?)\b)(?! (?:the|this|your) list)/i;
export const PUTS_FORWARD =
  /\b(?:answer|latest|last(?! (?:point|line|entry|one)\b)|final|finally|current|currently|now|so|therefore|thus|hence|ends|result|actually|correction|most recent)\b/i;
/** After a reply's last place, a conclusion that is no place. */
export const ENDS_ON_NUMBER = /\b(?:answer|coordinates)\b[^.!?\n]{0,40}?\b(?:is|are):? -?\d/i;
export const TELLS_OF_SWAP = /\bswap/i;
export const NO_WORDS = /^[^A-Za-z]*$/;
export const BESIDE = /^[^A-Za-z>→]*(?:(?:and|or)(?: (?:maybe|perhaps|possibly))?[^A-Za-z]*)?$/i;

export const codesIn = (text: string): string[] => (text.match(POINT_CODE) ?? []).map((name) => name.toUpperCase());

function standingOf(sentence: string, previous: Mention | undefined): Mention['standing'] {
  if (QUOTED_LEAD.test(sentence)) return 'quoted';
  if (LEFT_BEHIND.test(sentence)) return 'past';
  const isFirm = previous ? previous.standing === 'firm' : NO_WORDS.test(sentence);
  return isFirm || PUTS_FORWARD.test(sentence) ? 'firm' : 'plain';
}

export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { value: place, start, end } of findTuples(text, 2)) {
    const last = mentions.at(-1);
    const lead = text.slice(Math.max(last?.end ?? 0, start - CONTEXT), start);
    if (!place || DENIED_BEFORE.test(lead) || DENIED_AFTER.test(text.slice(end, end + CONTEXT))) continue;
    const sentences = lead.split(SENTENCE_BREAK);
    const sentence = sentences.at(-1) as string;
    // A line of the list ends with its place, so a line break after a place starts afresh.
    const previous = sentences.length === 1 && !lead.includes('\n') ? last : undefined;
    const named = codesIn(sentence);
    const standing = standingOf(sentence, previous);
    mentions.push({ place, end, lead, names: named.length > 0 ? named : (previous?.names ?? []), standing });
  }
  return mentions;
}

const differ = (a: Mention, b: Mention): boolean => String(a.place) !== String(b.place);

/** Two places side by side, with nothing to choose between them. */
function isOneOfSeveral(mention: Mention, all: readonly Mention[]): boolean {
  const at = all.indexOf(mention);
  return [at, at + 1].some((second) => {
    const [a, b] = [all[second - 1], all[second]];
    return a && b && differ(a, b) && BESIDE.test(b.lead) && !(a.standing === 'quoted' && b.lead.includes('\n'));
  });
}

/** The list says "is at" of a point only the first time that it names it, so a later one is the reply's own. */
function concludes(mention: Mention, all: readonly Mention[], text: string, point: string): boolean {
  const first = all.find(({ names }) => names.includes(point)) ?? mention;
  const isRestated = codesIn(text.slice(0, mention.end)).filter((name) => name === point).length > 1;
  return (
    RESTS.test(mention.lead) &&
    isRestated &&
    (mention === all.at(-1) || (differ(mention, first) && TELLS_OF_SWAP.test(text)))
  );
}

/** The place that a text gives for a point. `asked` is every point that the text may be answering for. */
export function choosePlace(text: string, point: string, asked: readonly string[] = [point]): Mention | undefined {
  const all = mentionsIn(text);
  if (ENDS_ON_NUMBER.test(text.slice(all.at(-1)?.end))) return undefined;
  const isShared = asked.length > 1;
  const own = all.filter(({ names }) => names.includes(point) || (!isShared && names.length === 0));
  const lastOwn = own.findLast(({ standing }) => standing !== 'past');
  const onlyAsked = all.every(({ names }) => names.every((name) => asked.includes(name)));
  const stated =
    lastOwn?.standing === 'quoted' && concludes(lastOwn, all, text, point)
      ? lastOwn
      : own.findLast(({ standing }) => standing === 'firm');
  const present = all.length === 1 ? all : all.filter(({ standing }) => standing !== 'past');
  const others = isShared ? [] : present;
  const mention =
    stated ??
    (onlyAsked ? lastOwn : own.findLast(({ standing }) => standing === 'plain')) ??
    others.findLast(({ standing }) => standing === 'firm') ??
    (others.every((each) => !differ(each, others[0] as Mention)) ? others.at(-1) : undefined);
  return mention && !isOneOfSeveral(mention, all) ? mention : undefined;
}
