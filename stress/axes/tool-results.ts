// The `tool-results` axis puts earlier tool calls, with their results, into an agent's chat. The results hold stale ids.
//
// The calls go to two tools from the catalogue, which are declared after the application's own. No result holds one of
// the test's own ids, or what its assertions look for. With `--with filler`, the ids have an unrelated form, which
// tests length alone.
//
// At the position `before`, the calls are one exchange ahead of the test's turns. At `between`, they follow the test's
// last result, or else come before the assistant's last reply, so that theirs are the newest ids. A call from the
// user's traces is left out if one of its arguments is in the test's request, or if it calls one of the application's
// tools with no arguments, since it could answer the test.
import { digest } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { pick, shuffled, stream } from '../../core/random.js';
import { plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import { isModelApi, makesChatOfText } from '../../promptfoo/families.js';
import { valuesIn } from '../../promptfoo/leaves.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { jsonIn } from '../../promptfoo/records.js';
import { shapeOfProvider, toolsIn } from '../../promptfoo/tools/shapes.js';
import type { Tool, ToolStep } from '../../promptfoo/tools/tool.js';
import { withTools } from '../../promptfoo/tools/tool-list.js';
import { formatCall } from '../../promptfoo/tools/wording.js';
import { chatsOf, whyNoHistory, whyNoOtherTurns } from '../sources/chat-reach.js';
import { searchable } from '../sources/distractors.js';
import { expectationsOf } from '../sources/expectations.js';
import { fillerOf } from '../sources/neutral.js';
import { renderedText, takesOneMessage } from '../sources/renderings.js';
import { hasPhrase } from '../sources/words.js';
import { agentFit, knownRequest, knownTools, requestIn, whyNoTools, whyNotAgent } from '../tools/agent.js';
import { agentPool, poolChoice, type Sourced } from '../tools/agent-pools.js';
import { unrelatedTools } from '../tools/catalogue.js';
import { idsIn, inventStep } from '../tools/invented-steps.js';
import { asksAboutCalls, cannotTakeSteps, lastCallGap, withSteps } from '../tools/step-history.js';
import type { StressAxis } from './axis.js';

/** `tool` is declared beside the application's own. A trace's tool is not, since it might do the job of one of those. */
type AddedStep = ToolStep & { tool?: Tool };

/** Few, so that this axis measures the results, and not the number of tools. */
const TOOLS_CALLED = 2;
/** After this many steps in a row that a test cannot be given, no more are invented for it. */
const MOST_BARRED = 200;
/** The tokens of the messages around a call and its result. */
const WRAPPING = 20;

const textOf = ({ call, result }: ToolStep): string => valuesIn([call.args, jsonIn(result) ?? result]).join('\n');

const formatStep = ({ call, result }: ToolStep): string => `${formatCall(call)} gave ${result}`;

export const toolResults: StressAxis<AddedStep> = {
  name: 'tool-results',
  unit: 'added tokens',
  counted: { suffix: 'calls', unit: 'added calls', usualLoads: [5, 20, 60] },
  positions: ['before', 'between'],
  changes: 'tools',

  fit: agentFit,

  claimsPool: (path, run) => agentPool(path, run).steps.length > 0,

  async check(run) {
    const path = run.options.with;
    if (path && path !== 'filler' && !this.claimsPool?.(path, run))
      throw new InputError(
        `${path} holds no tool call with its result. Give chats that have both, in JSON, JSONL or YAML.`,
      );
  },

  async whyNotProvider(provider, _prompts, run) {
    const { id } = provider;
    const isUnknownApi = (isModelApi(id) || makesChatOfText(id)) && id !== 'echo' && !shapeOfProvider(id);
    return (
      (await whyNotAgent(provider, run)) ??
      whyNoHistory(provider) ??
      (isUnknownApi ? 'it is not known how it takes an earlier call' : undefined)
    );
  },

  pairChecker: (run) =>
    Promise.resolve(async (test, prompt) => {
      const why = await whyNoTools(test, prompt, run);
      const text = renderedText(test.source, prompt) ?? prompt.raw;
      const ids = test.providers.map((provider) => provider.id());
      if (why) return why;
      if (ids.some((id) => takesOneMessage(id, text)))
        return 'your provider is sent plain text, which has no place for a call (write the prompt as a chat)';
      const isMixed = (id: string): boolean => {
        const chat = readChat(text, id);
        return chat !== undefined && cannotTakeSteps(chat, id);
      };
      return (
        whyNoOtherTurns(test, prompt) ??
        (chatsOf(test, prompt).some((chat) => chat && asksAboutCalls(chat))
          ? 'it asks about its calls, which added ones would change'
          : undefined) ??
        (ids.some(isMixed) ? "its chat holds more than text, and is not in Gemini's own shape" : undefined)
      );
    }),

  positionsFor: (test) =>
    test.prompts.some((prompt) => chatsOf(test, prompt).some((chat) => chat && lastCallGap(chat) >= 0))
      ? ['before', 'between']
      : ['before'],

  whyTooFew: (items) =>
    `only ${plural(items.length, 'call')} can be added that hold neither its own values nor what its assertions look for`,

  candidates(run, tests) {
    const { seed } = run.options;
    const withIds = unrelatedTools(tests).filter(({ tool }) => JSON.stringify(tool.parameters).includes('_id"'));

    function* invented(key: string[], draw: number, ownIds: string[]): Generator<Sourced<AddedStep>> {
      const called = shuffled(stream(seed, 'called', draw), withIds).slice(0, TOOLS_CALLED);
      const random = stream(...key);
      for (let at = 1; called.length > 0; at++) {
        const { tool } = pick(random, called);
        yield { id: `invented call#${at}`, value: { ...inventStep(random, tool, ownIds), tool } };
      }
    }

    return (test) => {
      const { source, prompts } = test;
      const { isLookedFor, wanted } = expectationsOf(source, prompts, run.folder);
      const choice = poolChoice(source, 'steps', run);
      const traces = choice && choice !== 'filler' ? agentPool(choice, run).steps : undefined;
      const inTests = idsIn(JSON.stringify([wanted, source.assertions.map(({ value }) => value)]));

      return function* (draw, _vars, call) {
        const request = call?.prompt === undefined ? knownRequest(test) : requestIn(call.prompt);
        const inRequest = idsIn(request);
        const ownIds = [...inRequest, ...inTests];
        const ownNames = (call?.tools ? toolsIn(call.tools) : knownTools(source)).map(({ name }) => name);
        /** A trace of the very call that the test wants would leave a flawless agent no need to make it. */
        const repeatsOwnCall = ({ call: { name, args } }: ToolStep): boolean =>
          (ownNames.includes(name) && valuesIn(args).length === 0) ||
          valuesIn(args).some((value) => value.length > 2 && hasPhrase(request, value));
        const key = [seed, source.identity, String(draw)];
        const steps =
          traces?.toSorted((a, b) => digest([key, a.value]).localeCompare(digest([key, b.value]))) ??
          invented(key, draw, choice === 'filler' ? [] : inRequest.length > 0 ? inRequest : inTests);
        let barred = 0;
        for (const { id, value } of steps) {
          const text = textOf(value);
          const isBarred =
            ownIds.some((own) => hasPhrase(text, own)) ||
            isLookedFor(searchable(text)) ||
            (traces && repeatsOwnCall(value));
          barred = isBarred ? barred + 1 : 0;
          if (!isBarred) yield { id, value, tokens: WRAPPING + countTokens(JSON.stringify(value.call) + value.result) };
          else if (!traces && barred > MOST_BARRED) return;
        }
      };
    };
  },

  // Items run from the latest call to the oldest, so that a heavier load only adds older ones.
  apply({ vars, prompt = '', providerId = '', tools = [] }, { items, position }) {
    const steps = items.map(({ value }) => value).reverse();
    const called = new Map(steps.flatMap(({ tool }) => (tool ? [[tool.name, tool] as const] : [])));
    return {
      vars,
      prompt: withSteps({ prompt, providerId, tools }, steps, position === 'between'),
      tools: withTools(
        tools,
        [],
        [...called.values()].sort((a, b) => a.name.localeCompare(b.name, 'en')),
      ),
    };
  },

  textOf: formatStep,
  neutral: ({ call, result, tool }, random) => ({
    call: { name: call.name, args: {} },
    result: fillerOf(random, countTokens(JSON.stringify(call.args) + result)),
    ...(tool && { tool }),
  }),

  describe: ({ items }) =>
    items
      .map(({ value }) => formatStep(value))
      .reverse()
      .join('\n'),

  sourceOf(value, items) {
    const step = items.find((item) => hasPhrase(textOf(item.value), value))?.value;
    return step && formatStep(step);
  },
};
