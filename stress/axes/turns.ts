// The `turns` axis puts unrelated exchanges between a chat's system message and the test's own turns.
import { chatIn, shownText } from '../../core/input-text.js';
import { parseYaml } from '../../core/io/data-file.js';
import type { Message } from '../../core/suite.js';
import { countTokens } from '../../core/tokens.js';
import { BROKEN_CHAT, looksLikeChat } from '../../promptfoo/chats.js';
import { isHttp, takesOnlyText } from '../../promptfoo/families.js';
import { setupOf } from '../../promptfoo/provider-setup.js';
import { renderPrompt } from '../../promptfoo/render.js';
import { dealerFor } from '../sources/dealing.js';
import type { Distractor } from '../sources/distractors.js';
import { commonPools } from '../sources/pools.js';
import { varLoader } from '../sources/source-tests.js';
import type { Case, Item, StressAxis } from './axis.js';

const QUESTION = 'What is the main point of this?';
const LONGEST_REPLY = 200;

/** The reply is the text's first sentence. A fixed one such as "Noted." would teach a model to give it again. */
function exchangeAbout({ id, text, tokens }: Distractor): Item<Message[]> {
  const gist = (/^.*?(?:[.!?](?=\s|$)|$)/m.exec(text)?.[0] ?? '').slice(0, LONGEST_REPLY).replace(/\p{Cs}$/u, '');
  const value: Message[] = [
    { role: 'user', content: `${QUESTION}\n\n${text}` },
    { role: 'assistant', content: gist },
  ];
  return { id, value, tokens: tokens + countTokens(`${QUESTION} ${gist}`) };
}

/** The first item is the latest exchange, so a heavier load only adds older ones. */
const historyOf = ({ items }: Case<Message[]>): Message[] => items.toReversed().flatMap(({ value }) => value);

/** A plain prompt is a chat of one user turn. */
function messagesOf(prompt: string): Message[] {
  const json = prompt.trimStart().startsWith('- role:') ? JSON.stringify(parseYaml(prompt, 'The prompt')) : prompt;
  const messages = chatIn(json) ?? (looksLikeChat(prompt) ? undefined : [{ role: 'user' as const, content: prompt }]);
  if (!messages || messages.some((message) => 'parts' in message)) throw new Error(BROKEN_CHAT);
  return messages;
}

export const turns: StressAxis<Message[]> = {
  name: 'turns',
  unit: 'added tokens',
  positions: [],
  changes: 'prompt',

  async fit({ suite, sources, folder }) {
    const vars = sources[0] ? varLoader(folder)(sources[0]) : {};
    const templates = await Promise.all(
      suite.prompts.map((prompt) => (prompt.function ? renderPrompt(prompt, vars, suite).catch(() => '') : prompt.raw)),
    );
    return templates.some(looksLikeChat)
      ? { fits: true, why: 'the prompt is a chat' }
      : { fits: false, why: 'The prompt is not a chat. To try it as the last turn of a long one, add --axis turns.' };
  },

  whyNotProvider(provider, prompts) {
    if (setupOf(provider).dropsPrompt) return 'its request never uses {{prompt}}';
    const getsText = isHttp(provider.id) && prompts.some((prompt) => !prompt.function && !looksLikeChat(prompt.raw));
    return takesOnlyText(provider.id) || getsText ? 'it takes plain text, and not a chat' : undefined;
  },

  candidates({ options, folder, note }) {
    const common = commonPools(options, folder, note);
    const exchanges = new Map<Distractor, Item<Message[]>>();
    return (test) => {
      const deal = dealerFor(test, { common, options, folder });
      return function* (draw, vars) {
        for (const distractor of deal(draw, vars)) {
          if (!exchanges.has(distractor)) exchanges.set(distractor, exchangeAbout(distractor));
          yield exchanges.get(distractor) as Item<Message[]>;
        }
      };
    };
  },

  apply({ vars, prompt = '' }, testCase) {
    const own = messagesOf(prompt);
    const firstTurn = own.findIndex(({ role }) => !/^(system|developer)$/.test(role));
    return {
      vars,
      prompt: JSON.stringify(own.toSpliced(firstTurn < 0 ? own.length : firstTurn, 0, ...historyOf(testCase))),
    };
  },

  describe: (testCase) => shownText(JSON.stringify(historyOf(testCase))),
};
