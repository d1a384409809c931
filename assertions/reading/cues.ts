// The words with which a reply corrects, denies, replaces or doubts a value. Every suite's reader uses these.
// A test takes the text just before a value, and the text just after it.

/** Words that announce a correction of what came before. */
export const CORRECTION_WORDS = String.raw`(?:\b(?:corrections?|corrected|actually|i meant?|w?h?oops|oh|wait|(?:hold|hang) on|or rather|sorry|apolog(?:y|ies|i[sz]e)|my (?:mistake|bad|error)|(?:make|scratch) that|on (?:second thoughts?|reflection|closer \w{1,12}|re-?[a-z]{1,10}ing)|but now|final answer|(?<!which )should be)\b|\bno[,:]|\bedit:)`;
export const ANNOUNCES_CORRECTION = new RegExp(CORRECTION_WORDS, 'i');

const IS_WRONG = String.raw`(?:(?:'s| is| was) (?:wrong|incorrect|a mistake|an error)|(?:'s not| is not| isn't| was not| wasn't| can't be) (?:right|correct|it\b|the (?:answer|right|correct|last|latest|final|most recent)))`;
const INTERJECTIONS = String.raw`(?:\W{1,6}(?:wait|no|hmm+|oh|oops|sorry|actually|but|however)){0,3}\W{1,6}`;

export const DENIED_BEFORE =
  /(?:\bnot|n't|\bnever|\bneither|\bnor|\bthan|instead of|as opposed to|no longer|\bignore|\bdisregard|\b(?:cannot|can't|not) (?:tell|say|know|sure) (?:whether|if)) (?:think it(?: is|'s) )?(?:be |to |at |(?!until|but)[a-z]{1,12} (?:at|to) ){0,2}$/i;
export const DENIED_AFTER = new RegExp(`^${IS_WRONG}|^ (?:is not|isn't) (?:clos|near|f[au]r|the [cnf])`, 'i');
/** Only interjections may stand between a value and its retraction, so that "that" can mean nothing else. */
export const RETRACTED = new RegExp(
  String.raw`^${INTERJECTIONS}(?:(?:that|this|which)${IS_WRONG}|(?:scratch|ignore|disregard|forget) that(?! \w)|never mind|wait,? no(?! ?\w)(?!\W{1,3}that(?:'s| is) (?:right|correct)))|^\? no\b(?! \w)`,
  'i',
);
export const REPLACED_BEFORE =
  /(?:\b(?:replac|supersed|overrid|overwrit)(?:e|es|ed|ing)|\boverrode|\boverwrote|\bin place of|←|<-) (?:(?:the|its) (?:\w{1,12} ){0,3})?$/i;
export const REPLACED_AFTER =
  /^(?:, which)? (?:is|was|gets|got|has been) (?:then |later |now )?(?:replaced|superseded|overridden|overwritten|outdated|out of date|stale|obsolete)\b/i;
/** A word of doubt in the value's own clause. */
export const TENTATIVE =
  /(?:\b(?:could|might|may(?= (?:also|be|have|well)\b)|maybe|perhaps|possibl[ey]|possibilit(?:y|ies)|either|whether|candidates?|can also|so is)\b|\balternative(?:ly,?|s?\b))(?:(?!\b(?:but|so)\b)[^.,;!?\n]){0,60}$|(?:^|[^\w ] ?| )or,?(?: (?:at|to|it is|it's|is it|else))* ?$/i;
export const TENTATIVE_AFTER =
  /^ (?:is (?:also |an? |another )?(?:possib|candidate|option)|(?:could|might|may) (?:also )?be)/i;

/** "Not 22", "22 is wrong", or "22. Wait, that's not right". */
export const isDenied = (before: string, after: string): boolean =>
  DENIED_BEFORE.test(before) || DENIED_AFTER.test(after) || RETRACTED.test(after);

/** "23, which replaces 22", or "22 was superseded". */
export const isReplaced = (before: string, after: string): boolean =>
  REPLACED_BEFORE.test(before) || REPLACED_AFTER.test(after);

/** "It could be 22", "or 22", or "22 is also possible". */
export const isTentative = (before: string, after: string): boolean =>
  TENTATIVE.test(before) || TENTATIVE_AFTER.test(after);
