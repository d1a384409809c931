// Reads a pool of real chats: OpenAI's `messages`, or ShareGPT's `conversations`.
import type { Message } from '../../core/suite.js';
import { textIn } from '../../promptfoo/messages/chat.js';
import { isRecord } from '../../promptfoo/records.js';
import { asSent } from './distractors.js';

/** A user's message and the reply to it. */
export type Exchange = [Message, Message];

const ROLES: Record<string, Message['role']> = {
  user: 'user',
  human: 'user',
  assistant: 'assistant',
  gpt: 'assistant',
  model: 'assistant',
  bot: 'assistant',
};

const isTurn = (item: unknown): item is Record<string, unknown> =>
  isRecord(item) && (typeof item.role === 'string' || (typeof item.from === 'string' && 'value' in item));

/** System messages would overrule the application's own, and tool calls name tools that it lacks. Both are dropped. */
function exchangesOf(turns: readonly Record<string, unknown>[]): Exchange[] {
  const messages: Message[] = [];
  for (const turn of turns) {
    const role = ROLES[String(turn.role ?? turn.from).toLowerCase()];
    const content = asSent(textIn(turn.content ?? turn.value ?? turn.parts));
    const last = messages.at(-1);
    if (!role || content.trim() === '') continue;
    if (last?.role === role) last.content += `\n\n${content}`;
    else messages.push({ role, content });
  }
  return messages.flatMap((message, at): Exchange[] => {
    const reply = messages[at + 1];
    return message.role === 'user' && reply ? [[message, reply]] : [];
  });
}

/** The chats at any depth of some data, each as its exchanges in order. */
export function transcriptsIn(data: unknown): Exchange[][] {
  if (Array.isArray(data) && data.length > 0 && data.every(isTurn))
    return [exchangesOf(data)].filter(({ length }) => length > 0);
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(transcriptsIn) : [];
}
