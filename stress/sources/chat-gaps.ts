// Where exchanges can be added to a chat, so that roles still alternate and every turn still means what it did.
import type { Chat, Turn } from '../../promptfoo/messages/chat.js';
import { termsIn } from './words.js';

/** Words that point to the turn just before, as in "And its price?" or "Make that Tuesday". */
const POINTS_BACK =
  /\b(it|its|that|those|these|they|them|their|he|she|him|her|his|again|instead|above|previous|last|just|same|also|too|else|another|more|why|first|second|third|former|latter|option|one|translate|rephrase|elaborate|explain)\b|^\W*(and|or|but|so|yes|no|ok|okay|what about|how about|continue|go on)\b/i;

const ASKS_FOR_SOMETHING = /[?？]\s*$|\b(please|tell me|let me know)\b/i;
const ASKS_ABOUT_ITSELF = /\b(I|my|me)\b.*\?/;

/** Words about a chat as a whole, whose answer added turns would change. */
const ABOUT_THE_CHAT =
  /\b(first|previous|last|earlier) (question|message|thing (I|you))|\b(our|this|the) (conversation|chat)\b|\bso far\b|\b(summari[sz]e|recap) (everything|all|what)\b|\bhow many (questions|messages|turns)\b|\bwhat (have|did) (I|we) (ask|asked|discuss|discussed|talk|talked|say|said)\W*(so far|about)?\W*$/i;

/** Such as "Conversation so far:", before a transcript that is pasted into one message. */
const LABEL = /^[\w ]{1,40}(\(.*\))?:|^.*:$/gm;

export const userTurns = ({ turns }: Chat): Turn[] => turns.filter(({ role }) => role === 'user');

export const asksAboutChat = (chat: Chat): boolean =>
  ABOUT_THE_CHAT.test((userTurns(chat).at(-1)?.text ?? '').replace(LABEL, ''));

/** The index of the first user turn, after the system message and any greeting. -1 if there is none. */
export const firstGap = ({ turns }: Chat): number => turns.findIndex(({ role }) => role === 'user');

/**
 * The indexes of the later user turns that would be understood after any other exchange. Such a turn names a subject that
 * the user has raised, or asks about the user. It neither answers the turn before it nor points back to it.
 */
export function innerGaps({ turns }: Chat): number[] {
  const raised = new Set<string>();
  return turns.flatMap(({ role, text }, at) => {
    if (role !== 'user') return [];
    const before = turns[at - 1];
    const namesSubject =
      termsIn(text).some((term) => raised.has(term)) || (raised.size > 0 && ASKS_ABOUT_ITSELF.test(text));
    for (const term of termsIn(text)) raised.add(term);
    const isFree = before?.role === 'assistant' && !ASKS_FOR_SOMETHING.test(before.text) && !POINTS_BACK.test(text);
    return namesSubject && isFree ? at : [];
  });
}
