// Decides which of the values in a text is its answer. A stated value beats any comment after it, a calculation gives
// way to its result, and a correction beats both.
import type { Answer } from '../../core/grade.js';
import { type Claim, claimsIn, type Form, textAfter, textBefore } from './claims.js';
import { CORRECTION_WORDS, isTentative } from './cues.js';

/** A text's answer to a query. 'hedged' means that it offers several answers, which counts as none. */
export type Assertion = { answer: Answer; end: number } | 'hedged' | 'nothing';

/** How firmly a value is asserted, from a term in a calculation up to a value that stands alone after its tag. */
type Standing = 'operand' | 'mentioned' | 'result' | 'stated' | 'final';

/** What has happened in the text since the best candidate so far. */
interface Since {
  /** That value's clause has ended. */
  broken: boolean;
  /** The text is in an aside: giving a reason, or describing an earlier state. */
  aside: boolean;
  concluding: boolean;
  brackets: number;
}

const FRESH: Since = { broken: false, aside: false, concluding: false, brackets: 0 };

export const SENTENCE_END = /[.!?] |\n(?! ?[=≈→+])/;
export const CLAUSE_END = /[,;—]| - [a-z]/i;
export const ASIDE =
  /\b(?:because|since|while|whereas|where|although|given|using|assuming|originally|initially|previously|was|were)\b|, (?:as|with|from)\b/i;
export const CONCLUSION = /\b(?:so|therefore|thus|hence|then|finally|altogether|giving|making|for a total)\b/i;
export const LEADS_TO =
  /(?:[=≈→]|->|\b(?:is|are|be|makes?|gives?|equals?|get|yields?|ha(?:s|ve)|contains?|becomes?|comes to))(?: (?:at|about|approximately|roughly|equal to|a total of))?[ ~≈]{0,3}$/i;
export const EQUALS = /(?:[=≈→]|->)[ ~≈]{0,3}$/;
export const QUALIFIES =
  /(?:\b(?:in|of|across|per|from|over|among|vs\.?|versus|with|excluding|ignoring|after|before|between|for|on|rounded to)(?: (?:the|all|lines?|steps?))?|±) ?$/i;
export const CORRECTS = new RegExp(
  String.raw`${CORRECTION_WORDS}[ ,:.!—-]{0,4}(?:[\w' ,.]{0,50}?(?:\bis|\bbe|'s|=)(?: (?:at|now|actually))? ?)?$`,
  'i',
);
export const OPERATOR = /^[²³)]{0,2}\s?(?:[+×/÷^x]|plus|minus|times|divided by|multiplied by) ?\(?$/i;
export const DASH = /^[²³)]{0,2} ?- ?\(?$/;
export const OPERATOR_BEFORE = /[\w)] ?[+×] ?$/;
export const OPERATOR_AFTER = /^ ?[+×²³^]/;
export const BARE_LEAD = /^(?:[^A-Za-z\d]|\b(?:is|at|approx|approximately|about)\b)*$/i;
export const CLOSES = /^(?: [a-z]{1,12})?["')\]]? ?(?:$|[,;!(—|]|\.(?!\d)|\n(?! ?[=≈→+])|- |(?:because|since)\b)/i;
export const STARTS_LINE = /\n[^\w\n]{0,6}$/;
export const ENDS_ITS_LINE = /^[^\w\n]{0,4}(?:\n|$)/;
export const PICKS =
  /(?:\b(?:so|therefore|thus|hence|choose|pick|say|think|select|clearly|definitely)|'s|:|\n)\W{0,6}$/i;
export const POINT_NAME = /^[A-Z]\d{0,3}$/;
export const EITHER = /^(?: [a-z]{1,12})?[ ,]*\(?or(?: (?:maybe|possibly|perhaps|about))? ?$/i;
export const RANGE = /^(?: ?(?:and|to|\/) ?|-)$/i;
export const LISTED = /^(?: ?[,;] ?(?:and )?| and )$/;

/** The link to a value: the text between it and the value before. */
const linkTo = (text: string, claims: readonly Claim[], at: number): string =>
  text.slice(claims[at - 1]?.end ?? 0, claims[at]?.start);

/** No pattern needs more than the end of a link. */
const endOf = (link: string): string => link.slice(-200);

function isOperand(text: string, claims: readonly Claim[], at: number): boolean {
  const link = (index: number): string =>
    index > 0 && index < claims.length ? endOf(linkTo(text, claims, index)) : '';
  // A dash is a minus only in a sum that goes on. Otherwise it starts a comment.
  const joins = (index: number): boolean =>
    OPERATOR.test(link(index)) ||
    (DASH.test(link(index)) && [LEADS_TO, OPERATOR, DASH].some((pattern) => pattern.test(link(index + 1))));
  const claim = claims[at] as Claim;
  return (
    joins(at) ||
    joins(at + 1) ||
    OPERATOR_BEFORE.test(textBefore(text, claim)) ||
    OPERATOR_AFTER.test(textAfter(text, claim))
  );
}

function standingOf(text: string, claims: readonly Claim[], at: number, tagged: boolean): Standing {
  if (isOperand(text, claims, at)) return 'operand';
  const claim = claims[at] as Claim;
  const link = linkTo(text, claims, at);
  const opens = at === 0 && link.length < 40 && BARE_LEAD.test(link);
  if (tagged && (opens || CORRECTS.test(endOf(link))) && CLOSES.test(textAfter(text, claim))) return 'final';
  if (opens || claim.cued) return 'stated';
  return EQUALS.test(endOf(link)) ? 'result' : 'mentioned';
}

function after(since: Since, link: string): Since {
  const sentences = link.split(SENTENCE_END);
  const sentence = sentences.at(-1) as string;
  const start = sentences.length > 1 ? { ...FRESH, broken: true } : since;
  const concludes = CONCLUSION.test(sentence);
  const count = (mark: string): number => sentence.split(mark).length - 1;
  return {
    broken: start.broken || CLAUSE_END.test(sentence),
    aside: !concludes && (start.aside || ASIDE.test(sentence)),
    concluding: start.concluding || concludes,
    brackets: Math.max(0, start.brackets + count('(') - count(')')),
  };
}

/** Whether the next value displaces the best candidate so far, which has this `standing`. */
function replaces(standing: Standing, since: Since, link: string, cued: boolean): boolean {
  if (CORRECTS.test(link)) return true;
  if (standing === 'final' || since.brackets > 0) return false;
  if (standing === 'operand') return true;
  if (since.aside) return false;
  if (cued || (!since.broken && LEADS_TO.test(link))) return true;
  if (QUALIFIES.test(link)) return false;
  return standing === 'mentioned' || since.concluding || (standing === 'result' && EQUALS.test(link));
}

/** 12.369 and 12.37 are one answer. */
function differ({ value: a }: Claim, { value: b }: Claim): boolean {
  return typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) >= 0.01 : String(a) !== String(b);
}

function isHedged(text: string, claims: readonly Claim[], best: number): boolean {
  return [best, best + 1].some((at) => {
    const a = claims[at - 1];
    const b = claims[at];
    if (!a || !b || !differ(a, b) || b.start - a.end > 40) return false;
    const link = linkTo(text, claims, at);
    const goesOn = at + 1 < claims.length && LISTED.test(linkTo(text, claims, at + 1));
    const listed = at > best && LISTED.test(link) && (goesOn || CLOSES.test(textAfter(text, b)));
    return listed || EITHER.test(link) || (!Array.isArray(a.value) && RANGE.test(link));
  });
}

/** "It could be 21. It could also be 22" offers two values, and so does "22. Alternatively, 21". */
function hasRival(text: string, claims: readonly Claim[], best: number): boolean {
  const chosen = claims[best] as Claim;
  const isGuess = (at: number): boolean =>
    isTentative(endOf(linkTo(text, claims, at)), textAfter(text, claims[at] as Claim));
  const differs = (at: number): boolean => {
    const other = claims[at];
    return other !== undefined && differ(other, chosen);
  };
  return (differs(best + 1) && isGuess(best + 1)) || (differs(best - 1) && isGuess(best - 1) && isGuess(best));
}

/** The answer among a text's claims. `tagged` says that the text follows an answer's tag or label. */
export function choose(text: string, claims: readonly Claim[], tagged: boolean): Assertion {
  if (claims.length === 0) return 'nothing';
  const tagLineEnd = tagged ? text.indexOf('\n') : -1;
  let best = 0;
  let standing = standingOf(text, claims, 0, tagged);
  let since = FRESH;
  for (let at = 1; at < claims.length; at++) {
    const claim = claims[at] as Claim;
    const link = linkTo(text, claims, at);
    since = after(since, link);
    const leftTagLine = (claims[best] as Claim).end <= tagLineEnd && claim.start > tagLineEnd && since.broken;
    if (leftTagLine && standing !== 'operand' && !text.slice(0, tagLineEnd).trimEnd().endsWith(':')) standing = 'final';
    const alone = STARTS_LINE.test(endOf(link)) && ENDS_ITS_LINE.test(textAfter(text, claim));
    if (!replaces(standing, since, endOf(link), claim.cued || alone)) continue;
    [best, standing, since] = [at, standingOf(text, claims, at, tagged), FRESH];
  }
  const chosen = claims[best] as Claim;
  // Any working mentions point names, and a reply may mention several weekdays. A mere mention is not a choice.
  const unchosen =
    typeof chosen.value === 'string' &&
    standing === 'mentioned' &&
    ![LEADS_TO, PICKS, CORRECTS].some((pattern) => pattern.test(endOf(linkTo(text, claims, best)))) &&
    (POINT_NAME.test(chosen.value) || claims.some((other) => differ(other, chosen)));
  if (unchosen || isHedged(text, claims, best) || hasRival(text, claims, best)) return 'hedged';
  return chosen.value === null || standing === 'operand' ? 'nothing' : { answer: chosen.value, end: chosen.end };
}

/** What a text asserts. A position given for another point counts only after a tag, and if no other is given there. */
export function asserted(text: string, form: Form, tagged: boolean): Assertion {
  const claims = claimsIn(text, form, tagged);
  const aboutAskedPoint = claims.filter(
    ({ subject }) => form.kind !== 'tuple' || subject === undefined || subject === form.point,
  );
  return choose(text, aboutAskedPoint.length > 0 || !tagged ? aboutAskedPoint : claims, tagged);
}
