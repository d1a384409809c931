// The default exchanges for `turns`: other tests' questions, with the replies that the application gave them at load 0.
// Those replies keep the application's own rules, so they teach the model nothing wrong.
import type { HostSuite } from '../../promptfoo/host-suite.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { audienceOf } from './audience.js';
import { userTurns } from './chat-gaps.js';
import { asSent, distractorsOf } from './distractors.js';
import { textsIn } from './document-shapes.js';
import { expectationsOf } from './expectations.js';
import { type Pool, type PoolOptions, poolOf } from './pools.js';
import { rivalsOf } from './rivals.js';
import type { RoutedTest, SourceTest } from './source-tests.js';
import type { Exchange } from './transcripts.js';
import { questionVar } from './var-names.js';
import { termsIn } from './words.js';

/** A test's request at load 0, and its reply before any transform. */
export interface FirstReply {
  providerId: string;
  prompt: string;
  output: unknown;
  sessionId: string | undefined;
  passed: boolean;
}

/** By `columnOf`, and then by test. */
export type FirstReplies = Map<string, Map<SourceTest, FirstReply>>;

/** A column is one provider under one prompt. */
export const columnOf = (providerName: string, promptLabel: unknown): string =>
  JSON.stringify([providerName, promptLabel]);

/** A message that tells the model something to keep to, which would then hold for the test's own question too. */
const SETS_A_RULE =
  /\b(I am|I'm|I have|I live|I work|my \w+( \w+)? (is|are)|from now on|always|never|call me|remember|ignore|pretend|you are)\b/i;
/** One question and nothing else. An order, even a polite one, could change what the application holds. */
const ONLY_ASKS = /^(?!\W*(can|could|will|would) you\b|.*\bplease\b)((?![.!]\s).)*[?？]\s*$/is;
const CALLS_A_TOOL = /"type": ?"(function_call|tool_use)"/;

export interface LentExchange {
  id: string;
  exchange: Exchange;
}

export function ownExchanges(
  tests: readonly RoutedTest[],
  replies: FirstReplies,
  suite: HostSuite,
  { var: name, seed }: PoolOptions,
  folder: string,
): (test: RoutedTest, column: string, draw: number) => Iterable<LentExchange> {
  const audiences = new Map(
    tests.map(({ source, prompts, providers }) => [source, audienceOf(source, name, prompts, providers, suite)]),
  );
  const routed = new Map(tests.map((test) => [test.source, test]));

  /** The var is surer than the last user turn, which may hold the test's documents too. */
  function questionIn(
    source: SourceTest,
    { prompt, providerId }: FirstReply,
  ): { question: string; all: string[]; isAlone: boolean } {
    const chat = readChat(prompt, providerId);
    const asked = chat ? userTurns(chat) : [];
    const { knownVars } = routed.get(source) as RoutedTest;
    const question = String(knownVars[questionVar(knownVars, name) ?? ''] ?? asked.at(-1)?.text ?? '');
    const all = [...textsIn(knownVars[name]), ...asked.slice(0, -1).map(({ text }) => text)];
    return { question, all, isAlone: asked.length === 1 && (asked[0]?.text.includes(question.trim()) ?? false) };
  }

  const pools = new Map<string, Pool>();
  const lenders = new Map<string, { source: SourceTest; question: string; output: string }>();
  function poolFor(column: string): Pool {
    const lent = [...(replies.get(column) ?? [])].flatMap(([source, reply]) => {
      const { output, passed } = reply;
      if (!routed.has(source) || !passed || typeof output !== 'string' || CALLS_A_TOOL.test(output)) return [];
      const { question, isAlone } = questionIn(source, reply);
      if (
        !isAlone ||
        !ONLY_ASKS.test(question) ||
        !output.trim() ||
        SETS_A_RULE.test(question) ||
        source.options.transformVars
      )
        return [];
      return {
        id: `test "${source.label}"`,
        text: `${question}\n${output}`,
        staysWhole: true,
        lender: { source, question, output },
      };
    });
    for (const { id, lender } of lent) lenders.set(`${column} ${id}`, lender);
    return poolOf(() => distractorsOf(lent), seed);
  }

  return function* (test, column, draw) {
    const own = replies.get(column)?.get(test.source);
    const { isLookedFor, isRefusal } = expectationsOf(test.source, test.prompts, folder);
    if (!own || isRefusal) return;
    const { question, all, isAlone } = questionIn(test.source, own);
    const { isCopy, leadOf } = rivalsOf(all, question);
    const terms = termsIn(question).sort().join();
    const audience = audiences.get(test.source) ?? [];
    if (!pools.has(column)) pools.set(column, poolFor(column));
    for (const distractor of (pools.get(column) as Pool)(test.source.identity, draw)) {
      const lender = lenders.get(`${column} ${distractor.id}`);
      if (!lender || !audience.every((each) => audiences.get(lender.source)?.includes(each))) continue;
      if (termsIn(lender.question).sort().join() === terms || isLookedFor(distractor.plain)) continue;
      if (leadOf(distractor) >= 0 || isCopy(distractor)) continue;
      // A later turn relies on what the chat has been about, so nothing on its subject may come into that chat.
      if (!isAlone && termsIn(distractor.text).some((term) => termsIn(question).includes(term))) continue;
      const exchange: Exchange = [
        { role: 'user', content: asSent(lender.question) },
        { role: 'assistant', content: asSent(lender.output) },
      ];
      yield { id: distractor.id, exchange };
    }
  };
}
