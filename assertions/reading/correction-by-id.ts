// Whether a sentence that names a query, after the tagged answers, corrects that query's answer.
// A reply also names a query to explain it, to check it or to build on it, and none of those may displace its tag.
import { ANNOUNCES_CORRECTION } from './cues.js';

/** The characters on each side of the id that are looked at. */
const CORRECTION_CONTEXT = 300;

export const ADMITS_FAULT =
  /(?<!\bno )(?<!\bnot )(?<!\bany )(?<!nothing )(?<!rounding )\b(?:wrong|incorrect(?:ly)?|mistakes?|errors?|typo|forgot|mis(?:calculated|read|counted)|correct(?:ions?|ed|ing)|(?:to|the|me) (?:correct|fix|revise|amend)|revised|instead)\b|(?:^ |\b(?:it|that|this|answer) )should (?:be|read|have)\b|\b(?:change|update|replace|fix|revise|amend)(?: (?:my|the) answer (?:to|for))?:? $/i;
export const ONLY_CHECKS = /\b(?:check|verify|confirm)\b/i;
export const BUILDS_ON = /\b(?:from|using|with|like|see|as in|as for) $/i;
export const GIVES_VALUE =
  /(?:^,|\b(?:is|are|be|been|to|get|gives?|reads?)|'s|[=:≈→—-])(?: (?:at|about|actually|approximately|really|now))*\s{0,2}[-([\dA-Z√]/;
export const VALUE_BEFORE_ID = /[\d)\]] for $/;
export const SENTENCE_GAP = /[.!?] |\n/;
export const HAS_DIGIT = /\d/;

/**
 * The sentence with the id, and those just before it, back to one that holds a value and so is about something else.
 */
function leadUpTo(before: string): string {
  const sentences = before.slice(-CORRECTION_CONTEXT).split(SENTENCE_GAP);
  const lastWithValue = sentences.slice(0, -1).findLastIndex((sentence) => HAS_DIGIT.test(sentence));
  return sentences.slice(lastWithValue + 1).join('. ');
}

/** `before` runs from the previous marker to the id, and `after` from the id to the next marker. */
export function correctsById(before: string, after: string): boolean {
  const lead = leadUpTo(before);
  const rest = after.slice(0, CORRECTION_CONTEXT);
  if (BUILDS_ON.test(lead) || !(GIVES_VALUE.test(rest) || VALUE_BEFORE_ID.test(lead))) return false;
  if (ADMITS_FAULT.test(lead) || ADMITS_FAULT.test(rest)) return true;
  const [restOfSentence = ''] = rest.split(SENTENCE_GAP);
  // "Should be" is common in working, so it is ignored here. `ADMITS_FAULT` has already caught it if said of the
  // answer.
  const words = `${lead} ${restOfSentence}`.replaceAll('should be', '');
  return ANNOUNCES_CORRECTION.test(words) && !ONLY_CHECKS.test(lead);
}
