// What a reply's wording says of one place: that it is the answer, a step on the way, in the past, and so on.
// The patterns see a sentence in which each place has been replaced by "@".
import { isDenied, isReplaced, isTentative } from '../reading/cues.js';

export type Role =
  /** "The latest is @", or a place that stands alone. */
  | 'answer'
  /** "So it is now at @". More steps may follow. */
  | 'current'
  /** "It moves to @", or "then @". */
  | 'step'
  /** "It is at @", which could be either the start or the end. */
  | 'statement'
  /** One item of a bare list. */
  | 'listed'
  /** "It could be @". */
  | 'guess'
  /** "It started at @", which leaves open whether it moved on. */
  | 'past'
  /** "It moved from @", or "which replaces @". */
  | 'left'
  | 'denied';

const PAST_WORDS = String.raw`(?<!after the )(?<!after its )first(?! and only)|initial(?:ly)?|original(?:ly)?|previous(?:ly)?|earl(?:y|ier|iest)|old(?:er|est)?|former(?:ly)?|prior(?: to(?: \w{1,12}){1,3})?|preceding|start(?:s|ed|ing)?|beg[aiu]n(?:s|ning)?|used to|intermediate|penultimate|(?:second|third|next)(?:[- ]to)?[- ](?:last|latest|most recent)|(?:before|until)(?! \w{1,12}ing| it (?:moves|swaps))(?: \w{1,12}){0,3}|through(?= $)|pass(?:es|ed|ing)(?= $)|via|by way of|on the way`;
const ANSWER_WORDS =
  'answer|result|latest|last(?! (?:point|(?:line|entry) (?:of|in) the list))|final(?:ly)?|newest|most recent(?:ly)?|ultimately|end(?:s|ed|ing)?(?! of)';
const CURRENT_WORDS = String.raw`end(?:s|ed) up|finish(?:es|ed)|lands|settles|rests?|(?:remains?|stays?|still)(?: \w{1,12}){0,3}`;
const TIME_WORDS = String.raw`(?:(${PAST_WORDS})|(${CURRENT_WORDS})|${ANSWER_WORDS})\b`;

/** The time word nearest to a place decides. Group 1 is a word for the past, and group 2 one for the present. */
export const TIME_WORD = new RegExp(String.raw`\b${TIME_WORDS}`, 'gi');
/** The same words just after a place: "@ is its old position", "@ (latest)". */
export const TIME_WORD_AFTER = new RegExp(
  String.raw`^,? ?(?:[(|]|- |— |← )? ?(?:(?:but that(?:'s)?|which|is|was|its|the|an?|at|in|only|just|where|it|(?:point )?[A-Z]{2}\d{3}(?:'s)?) ){0,6}${TIME_WORDS}[^,;@)]{0,60}?(?:[,;)]| and | but |$)`,
  'i',
);
export const LEAVES =
  /\b(?:from|leaves|leaving|left)(?: (?:the|its)(?: \w{1,12})? (?:position|place|location|start)(?: of| at|,)?)? $/i;
export const OF_ANOTHER_POINT =
  /^,? (?:(?:which|but that|that)(?: \w{1,12})? )?(?:belongs to|(?:is|was) (?:for|about|that of)) (?:an? (?:different|similar)|another|some other) /i;
export const CONTRARY_TO_FACT = /\b(?:if|unless|otherwise|without|had)\b.*\bwould\b|\bwould have\b/i;
export const SAYS_CURRENT = /\b(?:now|current(?:ly)?|present(?:ly)?|so(?! far)|therefore|thus|hence)\b/i;
export const SAYS_STEP =
  /\b(?:mov(?:e|es|ed|ing)|swap(?:s|ped|ping)?|then|next|later|after(?:wards?)?|subsequently|update[sd]?|new|becomes?|became|step|(?:replaced|superseded|overridden|overwritten) (?:by|with))\b|(?:\bto|→|->|=>) ?$/i;
export const PAST_TENSE = /\b(?:was|were|been|had)\b/i;
export const NOW_AFTER = /^ \(?(?:now|current(?:ly)?)\b[^@]*$|^ is (?:its|the) (?:current|new)\b/i;
export const NEWEST_FIRST =
  /\b(?:(?:newest|latest|recent|last)(?: \w{1,12})? (?:first|to (?:oldest|earliest|first))|reversed?|backwards?)\b/i;
export const BEFORE_LAST_CLAUSE = /^.*(?:[;(—]| - |\b(?:but|and|while|whereas)\b|(?=\bso\b(?! far)))/i;
export const BETWEEN_COMMAS = /,.*,/;

/** The part of a sentence that governs the place after it: its last clause, less any aside between commas. */
export const clauseOf = (lead: string): string => lead.replace(BEFORE_LAST_CLAUSE, '').replace(BETWEEN_COMMAS, ',');

/**
 * The role that a place's own sentence gives it. `lead` is the text since the previous place, and `after` is all that
 * follows. `restOfSentence` is the start of `after`.
 */
export function roleOf(lead: string, restOfSentence: string, after: string): Role {
  if (isDenied(lead, after) || OF_ANOTHER_POINT.test(restOfSentence)) return 'denied';
  if (isReplaced(lead, after) || LEAVES.test(lead)) return 'left';
  const timeWordAfter = TIME_WORD_AFTER.exec(restOfSentence);
  if (timeWordAfter?.[1] || CONTRARY_TO_FACT.test(lead)) return 'past';
  if (isTentative(lead, after) || restOfSentence.endsWith('?')) return 'guess';
  const clause = clauseOf(lead);
  const timeWord = timeWordAfter ?? [...clause.matchAll(TIME_WORD)].at(-1);
  if (timeWord?.[1] || NEWEST_FIRST.test(lead)) return 'past';
  if (timeWord) return timeWord[2] ? 'current' : 'answer';
  if (SAYS_CURRENT.test(clause) || NOW_AFTER.test(restOfSentence)) return 'current';
  if (SAYS_STEP.test(clause)) return 'step';
  return PAST_TENSE.test(clause) ? 'past' : 'statement';
}
