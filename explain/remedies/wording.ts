// Edits the words of a prompt, and keeps its shape: plain text stays plain, and a chat keeps its family's form.
import type { Chat, Turn } from '../../promptfoo/messages/chat.js';
import { readChat, writtenChat } from '../../promptfoo/messages/read-chat.js';
import { isRecord } from '../../promptfoo/records.js';

export interface Wording {
  text: string;
  chat: Chat;
  /** Its system messages, or its user's messages, in order. */
  said(role: Turn['role']): string[];
  /** The prompt with words before its first message. */
  withOpening(words: string): string;
  /** The prompt with words after the user's last message. */
  withEnding(words: string): string;
}

function withWords(turn: Turn, join: <T>(own: T[], added: T) => T[], words: string): Turn {
  const written = turn.written as Record<string, unknown>;
  const key = 'parts' in written ? 'parts' : 'content';
  const own = written[key];
  if (typeof own === 'string') return { ...turn, written: { ...written, [key]: join([own], words).join('\n\n') } };
  const type =
    [own]
      .flat()
      .filter(isRecord)
      .find((block) => 'text' in block)?.type ?? (key === 'parts' ? undefined : 'text');
  return { ...turn, written: { ...written, [key]: join([own].flat(), { type, text: words }) } };
}

/** Nothing if the prompt is a broken chat, or has no message from the user. */
export function wordingOf(text: string, providerId: string): Wording | undefined {
  const chat = readChat(text, providerId);
  const last = chat?.turns.findLastIndex(({ role }) => role === 'user') ?? -1;
  if (!chat || last < 0) return undefined;
  const isPlain = chat.turns.length === 1 && !writtenChat(text);
  const edited = (at: number, join: <T>(own: T[], added: T) => T[], words: string): string =>
    isPlain
      ? join([text], words).join('\n\n')
      : chat.withTurns(chat.turns.with(at, withWords(chat.turns[at] as Turn, join, words)));
  return {
    text,
    chat,
    said: (role) => chat.turns.filter((turn) => turn.role === role && turn.text).map((turn) => turn.text),
    withOpening: (words) =>
      edited(
        chat.turns.findIndex(({ role }) => role === 'system' || role === 'user'),
        (own, added) => [added, ...own],
        words,
      ),
    withEnding: (words) => edited(last, (own, added) => [...own, added], words),
  };
}
