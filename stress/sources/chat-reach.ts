// Which providers and chats can be given other turns at all.
import { isHttp, takesOnlyText } from '../../promptfoo/families.js';
import type { HostPrompt } from '../../promptfoo/host-suite.js';
import type { Chat } from '../../promptfoo/messages/chat.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { type ProviderEntry, setupOf } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { asksAboutChat, firstGap } from './chat-gaps.js';
import { renderedText } from './renderings.js';
import type { RoutedTest } from './source-tests.js';

const TAKES_THE_LAST = /\.at\(-1\)|\.pop\(\)|\.slice\(-1\)|\.length *- *1\]|\| *last\b/;

export function whyNoHistory(provider: ProviderEntry): string | undefined {
  if (setupOf(provider).dropsPrompt) return 'its request never uses {{prompt}}';
  if (takesOnlyText(provider.id)) return 'it takes plain text, and not a chat';
  const takesTheLast = isHttp(provider.id) && TAKES_THE_LAST.test(String(valueAt(provider.config, 'transformRequest')));
  return takesTheLast ? 'its transformRequest sends only the last message' : undefined;
}

/** The chat that each of a test's providers makes of a rendered prompt. Nothing where that cannot be known before a run. */
export function chatsOf({ source, providers }: RoutedTest, prompt: HostPrompt): (Chat | undefined)[] {
  const text = renderedText(source, prompt);
  try {
    return text === undefined ? [] : providers.map((provider) => readChat(text, provider.id()));
  } catch {
    return [undefined];
  }
}

export function whyNoOtherTurns(test: RoutedTest, prompt: HostPrompt): string | undefined {
  const chats = chatsOf(test, prompt);
  if (chats.includes(undefined))
    return 'its prompt starts as a chat, and is not a list of messages once it is rendered';
  if ((chats as Chat[]).some((chat) => firstGap(chat) < 0))
    return 'its chat has no user turn for others to come before';
  return (chats as Chat[]).some(asksAboutChat)
    ? 'it asks about the chat itself, which added turns would change'
    : undefined;
}
