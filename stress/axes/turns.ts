// The `turns` axis puts other exchanges into a chat: before the test's own turns, or between them.
// An application that takes one message at a time, and keeps a session, is sent them one by one.
//
// A turn in a load is one exchange: a user's message and the reply to it. Exchanges are written in the format of the
// prompt, so that roles still alternate and the chat ends as it did. A prompt of plain text becomes the last user turn.
// A tool's call is never parted from its result. Each document of a pool becomes a question about that document.
import { shownText } from '../../core/input-text.js';
import type { Message } from '../../core/suite.js';
import { countTokens } from '../../core/tokens.js';
import { NO_SESSION, namesOwnSession } from '../../engine/calls/sessions.js';
import { BROKEN_CHAT } from '../../promptfoo/chats.js';
import { isHttp, makesChatOfText } from '../../promptfoo/families.js';
import type { HostPrompt, HostProvider } from '../../promptfoo/host-suite.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { firstGap, innerGaps } from '../sources/chat-gaps.js';
import { chatsOf, whyNoHistory, whyNoOtherTurns } from '../sources/chat-reach.js';
import { dealerFor } from '../sources/dealing.js';
import type { Distractor } from '../sources/distractors.js';
import { neutralText } from '../sources/neutral.js';
import { ownExchanges } from '../sources/own-exchanges.js';
import { commonPools } from '../sources/pools.js';
import { isWrittenAsChat, render, renderedText, takesOneMessage } from '../sources/renderings.js';
import { type RoutedTest, varLoader } from '../sources/source-tests.js';
import type { Exchange } from '../sources/transcripts.js';
import type { Case, Item, StressAxis, StressRun } from './axis.js';

const QUESTION = 'What is the main point of this?';
const LONGEST_REPLY = 200;

const itemOf = (id: string, value: Exchange): Item<Exchange> => ({
  id,
  value,
  tokens: countTokens(`${value[0].content}\n\n${value[1].content}`),
});

/** The reply is the text's first sentence. A fixed one such as "Noted." would teach a model to give it again. */
function exchangeAbout(text: string): Exchange {
  const gist = (/^.*?(?:[.!?](?=\s|$)|$)/m.exec(text)?.[0] ?? '').slice(0, LONGEST_REPLY).replace(/\p{Cs}$/u, '');
  return [
    { role: 'user', content: `${QUESTION}\n\n${text}` },
    { role: 'assistant', content: gist },
  ];
}

/** Items run from the latest exchange to the oldest, so that a heavier load only adds older ones. */
function itemsIn({ id, text, exchanges }: Distractor): Item<Exchange>[] {
  return (
    exchanges?.map((exchange, at) => itemOf(`${id}:${at + 1}`, exchange)).reverse() ?? [itemOf(id, exchangeAbout(text))]
  );
}

const historyOf = ({ items }: Case<Exchange>): Exchange[] => items.map(({ value }) => value).reverse();

const sendsApart = ({ source }: RoutedTest, prompt: HostPrompt, provider: HostProvider): boolean =>
  takesOneMessage(provider.id(), renderedText(source, prompt) ?? prompt.raw);

/** A prompt as the first test renders it. */
async function firstText(prompt: HostPrompt, { suite, sources: [source], folder }: StressRun): Promise<string> {
  const rendered = source && (await render({ source, knownVars: varLoader(folder)(source) }, prompt, suite));
  return rendered?.text ?? prompt.raw;
}

const keepsSession = (provider: HostProvider): boolean => {
  const entry = entryOf(provider) as ProviderEntry;
  return isHttp(entry.id) && (Boolean(valueAt(entry.config, 'sessionParser')) || namesOwnSession(entry, {}));
};

export const turns: StressAxis<Exchange> = {
  name: 'turns',
  unit: 'added tokens',
  counted: { suffix: 'turns', unit: 'added turns' },
  positions: ['before', 'between'],
  changes: 'prompt',

  async fit(run) {
    const { providers, prompts } = run.suite;
    if (providers.some(keepsSession)) return { fits: true, why: 'the provider keeps a session' };
    for (const prompt of prompts) {
      const text = await firstText(prompt, run);
      const hasRoleLines = (): boolean =>
        providers.some((provider) => Number(readChat(text, provider.id())?.turns.length) > 1);
      if (isWrittenAsChat(text) || hasRoleLines()) return { fits: true, why: 'the prompt is a chat' };
    }
    return {
      fits: false,
      why: 'The prompt is not a chat. To try it as the last turn of a long one, or of a session, add --axis turns.',
    };
  },

  async whyNotProvider(provider, prompts, run) {
    const why = whyNoHistory(provider);
    if (why || !isHttp(provider.id)) return why;
    const {
      sessionParser: _parser,
      transformResponse: _reader,
      ...request
    } = (provider.config ?? {}) as Record<string, unknown>;
    const texts = await Promise.all(prompts.map((prompt) => (prompt.function ? [] : firstText(prompt, run))));
    const getsText = !texts.flat().every(isWrittenAsChat);
    const sendsSession = /\bsessionId\b|file:\/\//.test(JSON.stringify(request));
    return getsText && !sendsSession
      ? 'it takes plain text, and its request has no {{sessionId}} to tie one message to the next'
      : undefined;
  },

  pairChecker: async (run) => async (test, prompt) => {
    await render(test, prompt, run.suite);
    const { vars, options } = test.source;
    if (
      vars.sessionId &&
      !options.transformVars &&
      test.providers.some((provider) => sendsApart(test, prompt, provider))
    )
      return 'it names its own session, which a loaded row would not be in';
    return whyNoOtherTurns(test, prompt);
  },

  positionsFor(test) {
    const hasGap = test.prompts.some((prompt) =>
      chatsOf(test, prompt).some((chat) => chat && innerGaps(chat).length > 0),
    );
    return hasGap ? ['before', 'between'] : ['before'];
  },

  sendsItemsApart: sendsApart,

  firstReplies: {
    areNeeded: (test, { options }) =>
      options.with === undefined || test.providers.some((provider) => !makesChatOfText(provider.id())),
    whyNot: ({ prompt, sessionId }, provider, { source }) =>
      takesOneMessage(provider.id, prompt) && !sessionId && !namesOwnSession(provider, source.vars)
        ? NO_SESSION
        : undefined,
  },

  candidates({ options, folder, note, suite, firstReplies }, tests) {
    const common = commonPools({ ...options, readsChats: true }, folder, note);
    const lentTo = options.with === undefined ? ownExchanges(tests, firstReplies, suite, options, folder) : undefined;
    const made = new Map<Distractor, Item<Exchange>[]>();
    return (test) => {
      const deal = dealerFor(test, { common, options, folder });
      const borrows = valueAt(test.source.test.metadata, 'attention.with') === undefined;
      return function* (draw, vars, call) {
        for (const { id, exchange } of (borrows && call && lentTo?.(test, call.column, draw)) || [])
          yield itemOf(id, exchange);
        for (const distractor of deal(draw, vars)) {
          if (!made.has(distractor)) made.set(distractor, itemsIn(distractor));
          yield* made.get(distractor) as Item<Exchange>[];
        }
      };
    };
  },

  apply({ vars, prompt = '', providerId = '' }, testCase) {
    const history = historyOf(testCase);
    if (takesOneMessage(providerId, prompt)) return { vars, prompt, earlier: history.map(([asked]) => asked.content) };
    const chat = readChat(prompt, providerId);
    if (!chat || firstGap(chat) < 0) throw new Error(BROKEN_CHAT);
    const inner = testCase.position === 'between' ? innerGaps(chat) : [];
    const gaps = inner.length > 0 ? inner : [firstGap(chat)];
    // The gaps share the exchanges in order, and the last one always has some.
    const endOf = (gap: number): number => Math.floor((history.length * gap) / gaps.length);
    const addedAt = (at: number): Message[] => {
      const gap = gaps.indexOf(at);
      return gap < 0 ? [] : history.slice(endOf(gap), endOf(gap + 1)).flat();
    };
    return { vars, prompt: chat.withTurns(chat.turns.flatMap((turn, at) => [...addedAt(at).map(chat.turnOf), turn])) };
  },

  textOf: (exchange) => exchange.map(({ role, content }) => `${role}: ${content}`).join('\n'),
  neutral: (exchange, random) =>
    exchange.map(({ role, content }) => ({ role, content: neutralText(content, random) })) as Exchange,

  describe: (testCase) => shownText(JSON.stringify(historyOf(testCase).flat())),
};
