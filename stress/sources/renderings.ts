// Each test's prompts, as near to how they will be rendered as can be known before a run.
import { looksLikeChat } from '../../promptfoo/chats.js';
import { makesChatOfText } from '../../promptfoo/families.js';
import type { HostPrompt, HostSuite } from '../../promptfoo/host-suite.js';
import { writtenChat } from '../../promptfoo/messages/read-chat.js';
import { type Rendered, renderPrompt } from '../../promptfoo/render.js';
import type { RoutedTest, SourceTest } from './source-tests.js';

const renderings = new WeakMap<SourceTest, Map<HostPrompt, Rendered | undefined>>();

/** Nothing if the prompt needs what only a run can give. */
export async function render(
  { source, knownVars }: Pick<RoutedTest, 'source' | 'knownVars'>,
  prompt: HostPrompt,
  suite: HostSuite,
): Promise<Rendered | undefined> {
  const known = renderings.get(source) ?? new Map<HostPrompt, Rendered | undefined>();
  renderings.set(source, known);
  if (!known.has(prompt)) known.set(prompt, await renderPrompt(prompt, knownVars, suite).catch(() => undefined));
  return known.get(prompt);
}

/** The text that `render` has given for this test and prompt. */
export const renderedText = (source: SourceTest, prompt: HostPrompt): string | undefined =>
  renderings.get(source)?.get(prompt)?.text;

export const isWrittenAsChat = (prompt: string): boolean => looksLikeChat(prompt) || writtenChat(prompt) !== undefined;

/** Whether a provider can be sent no history. The user's own code may take a JSON chat for one message. */
export const takesOneMessage = (providerId: string, prompt: string): boolean =>
  !makesChatOfText(providerId) && !isWrittenAsChat(prompt);
