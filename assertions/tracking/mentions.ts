// Scans a reply once, and records each place that it mentions, with the point it belongs to and its role. A sentence
// often leaves these to its context: "it" is the last point named, and a bare list item takes both from the list's
// heading. A question acts as a heading for its answer.
import { ANNOUNCES_CORRECTION, RETRACTED } from '../reading/cues.js';
import { linksIn, namedOwner, subjectOf } from './owners.js';
import { clauseOf, NEWEST_FIRST, type Role, roleOf } from './roles.js';
import { namesIn, PLACE_CONTEXT, type Sentence, sentencesOf } from './sentences.js';

export interface Mention {
  /** Absent if the reply gives no coordinates: a move to an unstated place, or an answer that is a single number. */
  place: number[] | undefined;
  /** Absent where the reply speaks of no point, and so means the asked one. */
  owner: string | undefined;
  role: Role;
  /** It has the form of a line of the prompt's list. */
  quoted: boolean;
  /** A correction was announced since the previous mention. */
  corrects: boolean;
}

/** All that a reply says about places. */
export interface Account {
  mentions: Mention[];
  /** For a point, the one that it is said to be at the same place as. */
  links: Map<string, string>;
  /** The reply says that some point is not the asked one. */
  setsApart: boolean;
}

interface Heading {
  role: Role;
  owner: string | undefined;
  isQuestion: boolean;
  newestFirst: boolean;
  hasItems: boolean;
}

/** What earlier sentences have left for the next one. */
interface Context {
  topic: string | undefined;
  heading: Heading | undefined;
  correcting: boolean;
  /** The reply has mentioned a swap. The prompt gives no places after a swap, so any that follow were worked out. */
  swapped: boolean;
  /** The points placed so far. The prompt says "is at" only once for a point, so a second time is not a quotation. */
  placed: Set<string>;
}

export const IS_HEADING = /(?::|\b(?:is|are|at|to))$|^#|^[\w()]{1,20}(?: [\w()]{1,20}){0,3}$/;
export const ENDS_ON_VERB = /\b(?:is|are|at):?$/;
export const WH_QUESTION = /\b(?:what|where|which|how)\b.*\?$/i;
export const QUESTION_LABEL =
  /^\W{0,6}(?:(?:next|new|another|follow-up) )?(?:question|q|exercise|problem|user|human) ?\d{0,3}(?::|$)/i;
export const ASKS_FOR_LATEST = /\blatest coordinates of\b/i;
export const LIST_LINE =
  /^[^\w(]{0,8}(?:line \d{1,7}\W{1,3}|and )?(?:point )?[A-Z]{2}\d{3}(?:( is at)| moves to|"?:| ?[=→|]| ?->?| at)? ?$/i;
export const LIST_WORDS = / (?:is at|moves to) ?$/i;
export const NO_WORDS = /^[^A-Za-z]*$/;
export const LIST_MARK = /[-+•¶|\d]/;
export const STANDS_ALONE = /^(?! [a-z])[^@]*$/i;
export const JOINS = /^[ ,;/]*(?:and )?$/i;
export const JOINS_BY_OR = /^,? or (?:at )?$/i;
export const REFERS_BACK = /\b(?:its|that (?:one|point))\b|(?:\b(?:at|to|from|then)|→|->) ?$/i;
export const THE_ASKED_POINT =
  /\b(?:(?:asked|requested|target|our|your) point|point (?:in question|(?:that )?(?:you|we) \w{1,12}))\b/i;
export const SAYS_ANSWER = /\banswer\b/i;
export const TELLS_OF_SWAP = /\b(?:swap|exchang|switch|trade)/i;
export const MOVES_ON =
  /\bswaps? (?:places|positions|with)\b|\b(?:then|later|since)(?: (?:it|they|was|is|has))* (?:move[sd]|swap(?:s|ped)?)\b/i;
export const DENIES_OR_EXPLAINS = /\b(?:no|not|never|nothing|because|since it|after|when|only|last|other)\b|n't/i;
export const CANNOT_TELL = /\b(?:cannot|can't|unable to|do not|don't) (?:tell|say|know|determine)\b/i;
export const UNSURE = /\b(?:not|no longer) (?:so )?(?:sure|certain)\b|\bun(?:sure|certain)\b/i;
export const ANSWERS_WITH_NUMBER = /\b(?:answer|coordinates)\b[^.!?]{0,40}?\b(?:is|are):? -?\d[\d.]{0,20}$/i;
export const SETS_APART =
  /\b(?:different|another|separate|distinct|unrelated|irrelevant|similar|confus(?:e|ed)|not (?:the (?:same|one|point)|asked|relevant|in the list|listed|found|mentioned|appear|give|list|mention|contain|include)|(?:closest|nearest) (?:name|match)|no (?:such )?point|(?:cannot|can't|couldn't|could not) find)\b/i;

function headingOf(text: string): Heading {
  const role = roleOf(`${text.replaceAll('?', '')} `, '', '');
  return {
    role: role === 'statement' && !ENDS_ON_VERB.test(text) ? 'listed' : role,
    owner: subjectOf(text),
    isQuestion: text.endsWith('?'),
    newestFirst: NEWEST_FIRST.test(text),
    hasItems: false,
  };
}

/** The role of a sentence's first place, once its heading and its layout are taken into account. */
function roleInContext(sentenceRole: Role, lead: string, rest: string, heading: Heading | undefined): Role {
  if (sentenceRole === 'statement' && NO_WORDS.test(lead)) {
    const isItem = LIST_MARK.test(lead);
    if (heading && (isItem || heading.role !== 'listed' || heading.hasItems)) return heading.role;
    if (isItem) return 'listed';
    return STANDS_ALONE.test(rest) ? 'answer' : sentenceRole;
  }
  if (!heading || sentenceRole === 'denied' || sentenceRole === 'guess') return sentenceRole;
  if (heading.isQuestion && heading.role === 'past') return 'past';
  if (heading.newestFirst && (sentenceRole === 'statement' || sentenceRole === 'step')) return 'past';
  return sentenceRole === 'statement' && heading.role !== 'answer' && heading.role !== 'listed'
    ? heading.role
    : sentenceRole;
}

/** The point that a place with no name beside it belongs to. */
function impliedOwner(lead: string, { topic, heading, correcting }: Context): string | undefined {
  if (THE_ASKED_POINT.test(lead)) return undefined;
  if (heading?.owner && (heading.isQuestion || !SAYS_ANSWER.test(lead))) return topic;
  return REFERS_BACK.test(clauseOf(lead)) && !(correcting && !lead.includes(' its ')) ? topic : undefined;
}

/** The role shared by two places that are merely joined, as by "and" or a comma. Undefined if they share none. */
function sharedRole(first: Role, second: Role, lead: string): Role | undefined {
  if (first === 'denied') return JOINS_BY_OR.test(lead) ? first : undefined;
  if (second !== 'statement' || !JOINS.test(lead)) return undefined;
  if (first === 'statement') return 'listed';
  // "The latest is @ and @" gives two answers.
  return first === 'answer' || first === 'current' ? 'guess' : first;
}

/** "A and B are at @ and @" gives each point one place. */
function pairedWithNames(mentions: Mention[], gaps: readonly string[]): Mention[] {
  const names = namesIn(gaps[0] as string);
  const isPaired =
    names.length > 1 && names.length === mentions.length && gaps.slice(1, -1).every((gap) => JOINS.test(gap));
  return isPaired ? mentions.map((mention, at) => ({ ...mention, owner: names[at], role: 'current' })) : mentions;
}

function mentionsOf({ text, places, following }: Sentence, context: Context): Mention[] {
  const gaps = text.split('@');
  const mentions: Mention[] = [];
  let end = 0;
  for (const [at, place] of places.entries()) {
    const gap = gaps[at] as string;
    end += gap.length + 1;
    const lead = gap.slice(-PLACE_CONTEXT);
    const rest = text.slice(end, end + PLACE_CONTEXT);
    const after = `${rest} ${following}`;
    context.topic = subjectOf(lead) ?? context.topic;
    context.correcting ||= ANNOUNCES_CORRECTION.test(gap);

    let role = roleOf(lead, rest, after);
    let owner = namedOwner(lead, rest) ?? impliedOwner(lead, context);
    const previous = mentions.at(-1);
    const shared = previous && sharedRole(previous.role, role, lead);
    if (!previous) role = roleInContext(role, lead, rest, context.heading);
    else if (shared) {
      previous.role = shared;
      role = shared;
      owner ??= previous.owner;
    }
    if (role === 'statement' && context.swapped) role = 'step';

    const line = LIST_LINE.exec(lead);
    // A table under a heading such as "Final positions:" is a result, unless it uses the prompt's exact wording.
    const isResult = ['answer', 'current'].includes(context.heading?.role ?? '') && !LIST_WORDS.test(lead);
    const isRestated = context.swapped || isResult || (line?.[1] !== undefined && context.placed.has(owner ?? ''));
    const quoted = line !== null && !isRestated && (at + 1 < places.length || NO_WORDS.test(rest));
    const mention = { place, owner, role, quoted, corrects: context.correcting };
    // A step that is taken back leaves the point at no known place, and not at the one before.
    const undoesStep = RETRACTED.test(after) && roleOf(lead, '', '') === 'step';
    mentions.push(undoesStep ? { ...mention, place: undefined, role: 'step' } : mention);
    context.correcting = false;
    if (owner) context.placed.add(owner);
  }
  return pairedWithNames(mentions, gaps);
}

/** What the words after a sentence's last place say of a point, without saying where it is. */
function placelessMentions(ending: string, { topic, heading, correcting }: Context): Mention[] {
  const unplaced = { place: undefined, quoted: true, corrects: false };
  if (ANSWERS_WITH_NUMBER.test(ending) && !heading?.isQuestion)
    return [{ ...unplaced, owner: undefined, role: 'answer' }];
  // A correction that ends in doubt takes back the answer, and gives no other.
  if (correcting && (UNSURE.test(ending) || CANNOT_TELL.test(ending)))
    return [{ ...unplaced, owner: undefined, role: 'answer' }];
  if (CANNOT_TELL.test(ending)) return [{ ...unplaced, owner: topic, role: 'step' }];
  if (!MOVES_ON.test(ending) || DENIES_OR_EXPLAINS.test(ending) || ending.endsWith('?')) return [];
  return [...new Set([topic, ...namesIn(ending)])].map((owner) => ({ ...unplaced, owner, role: 'step' }));
}

function nextHeading({ text, places }: Sentence, ending: string, heading: Heading | undefined): Heading | undefined {
  if (places.length > 0) return heading && !heading.isQuestion ? { ...heading, hasItems: true } : undefined;
  if (text === '') return heading?.hasItems ? undefined : heading;
  if (WH_QUESTION.test(ending)) return headingOf(ending);
  if (heading?.isQuestion) return heading;
  return IS_HEADING.test(ending) ? headingOf(ending) : undefined;
}

/** Whether a model that kept generating has begun a new question. Nothing from there on counts as its answer. */
function setsOwnQuestion(text: string, asked: readonly string[]): boolean {
  return (
    QUESTION_LABEL.test(text) && !(ASKS_FOR_LATEST.test(text) && namesIn(text).some((name) => asked.includes(name)))
  );
}

export function accountOf(text: string, asked: readonly string[]): Account {
  const account: Account = { mentions: [], links: new Map(), setsApart: false };
  const context: Context = {
    topic: undefined,
    heading: undefined,
    correcting: false,
    swapped: false,
    placed: new Set(),
  };
  for (const sentence of sentencesOf(text)) {
    if (account.mentions.length > 0 && setsOwnQuestion(sentence.text, asked)) break;
    const ending = sentence.text.slice(sentence.text.lastIndexOf('@') + 1).slice(-PLACE_CONTEXT);
    const onlyAsks = WH_QUESTION.test(sentence.text.slice(-PLACE_CONTEXT));
    if (!onlyAsks) for (const mention of mentionsOf(sentence, context)) account.mentions.push(mention);

    const setsApart = SETS_APART.test(sentence.text);
    context.topic = subjectOf(ending) ?? (setsApart ? namesIn(ending).at(-1) : undefined) ?? context.topic;
    context.correcting ||= ANNOUNCES_CORRECTION.test(ending);
    context.swapped ||= TELLS_OF_SWAP.test(sentence.text);
    account.setsApart ||= setsApart;
    account.mentions.push(...placelessMentions(ending, context));
    context.heading = nextHeading(sentence, ending, context.heading);
    for (const [from, to] of linksIn(sentence.text)) {
      account.links.set(from, to);
      context.placed.add(from);
    }
  }
  return account;
}
