// The `tools` axis puts other tools beside an application's own: look-alikes of those, and tools from unrelated fields.
//
// All tests get the same added tools in a draw, so that a provider's prefix cache can serve them. A service's cap on
// the number of tools, such as OpenAI's 128, counts as an overflow and not as a miss. A `{{` in the description of a
// tool from the user's pool gets a space, because promptfoo would run it as a template.
import { digest } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { range } from '../../core/random.js';
import { listed, plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import { shapeOfProvider, toolsIn } from '../../promptfoo/tools/shapes.js';
import type { Tool } from '../../promptfoo/tools/tool.js';
import { withOnly, withTools } from '../../promptfoo/tools/tool-list.js';
import { fillerOf } from '../sources/neutral.js';
import { placed } from '../sources/placing.js';
import { agentFit, knownRequest, knownTools, toolChoiceIn, whyNoTools, whyNotAgent } from '../tools/agent.js';
import { agentPool, poolChoice, type Sourced } from '../tools/agent-pools.js';
import { unrelatedTools } from '../tools/catalogue.js';
import { lookAlikeMaker } from '../tools/look-alikes.js';
import { mayDoSameJob } from '../tools/synonyms.js';
import type { Item, StressAxis, StressRun } from './axis.js';

/** One added tool in this many is a look-alike, while they last. */
const LOOK_ALIKE_EVERY = 3;

/** What a probe sends in place of the application's tools. Many services refuse an empty list. */
const NO_USE: Tool = {
  name: 'wind_tower_clock',
  description: 'Wind the clock of a church tower.',
  parameters: { type: 'object', properties: { tower: { type: 'string' } } },
};

/** The order depends on each name alone, so the others keep their places when one is left out. */
const drawn = <T>(all: readonly T[], nameOf: (each: T) => string, key: readonly unknown[]): T[] =>
  all
    .map((each) => ({ each, hash: digest([...key, nameOf(each)]) }))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1))
    .map(({ each }) => each);

/** One from each list, then the second of each, and so on. */
const inTurn = <T>(lists: readonly T[][]): T[] =>
  range(Math.max(0, ...lists.map(({ length }) => length))).flatMap((at) => lists.flatMap((list) => list[at] ?? []));

function mixed(lookAlikes: Sourced<Tool>[], others: Sourced<Tool>[]): Sourced<Tool>[] {
  const between = LOOK_ALIKE_EVERY - 1;
  const start = lookAlikes.flatMap((each, at) => [each, ...others.slice(at * between, (at + 1) * between)]);
  return [...start, ...others.slice(lookAlikes.length * between)];
}

const lineOf = ({ name, description }: Tool): string => `${name}: ${description}`;

const poolOf = ({ options }: StressRun): string | undefined => (options.with === 'filler' ? undefined : options.with);

export const tools: StressAxis<Tool> = {
  name: 'tools',
  unit: 'added tools',
  counted: { suffix: 'tools', unit: 'added tools', usualLoads: [10, 30, 100], isOnlyUnit: true },
  positions: ['start', 'middle', 'end'],
  changes: 'tools',
  sharesItems: true,

  fit: agentFit,

  claimsPool: (path, run) => agentPool(path, run).tools.length > 0,

  async check(run) {
    const path = poolOf(run);
    if (path && !this.claimsPool?.(path, run))
      throw new InputError(
        `${path} holds no tools. Give a JSON or YAML list of them as OpenAI or Anthropic takes it, or an MCP server's reply to tools/list.`,
      );
  },

  whyNotProvider: (provider, _prompts, run) => whyNotAgent(provider, run),
  pairChecker: async (run) => (test, prompt) => whyNoTools(test, prompt, run),

  whyTooFew: (items) =>
    `there are only ${plural(items.length, 'tool')} to add (lower the loads, or give more with --with)`,

  withholding: {
    what: () => 'its tools',
    withhold: (request) => ({ ...request, tools: withOnly(request.tools ?? [], NO_USE) }),
    isSeenBy: (provider) => shapeOfProvider(provider.id()) !== undefined,
    wantsOwnFact: () => false,
    advice: () => 'Your provider must read its tools on each call, from context.prompt.config.tools.',
  },

  candidates(run, tests) {
    const unrelated = unrelatedTools(tests).map(({ field, tool }) => ({
      id: `catalogue/${field}#${tool.name}`,
      value: tool,
    }));
    const lookAlikesOf = lookAlikeMaker(tests.map(knownRequest).join('\n'));
    const nameOf = ({ value }: Sourced<Tool>): string => value.name;

    function deal(own: readonly Tool[], choice: string | undefined, draw: number): Sourced<Tool>[] {
      const key = [run.options.seed, draw];
      if (choice === 'filler') return drawn(unrelated, nameOf, key);
      if (choice) {
        const all = agentPool(choice, run).tools;
        const alike = all.filter(({ value }) => own.some((tool) => mayDoSameJob(tool, value)));
        if (alike.length > 0)
          run.note(`Not added, as they may do the job of one of your own tools: ${listed(alike.map(nameOf))}.`);
        return drawn(
          all.filter((each) => !alike.includes(each)),
          nameOf,
          key,
        );
      }
      const ordered = drawn(own, ({ name }) => name, key);
      const lookAlikes = lookAlikesOf(ordered).map((some, at) =>
        drawn(
          some.map((value) => ({ id: `look-alike of ${ordered[at]?.name}#${value.name}`, value })),
          nameOf,
          key,
        ),
      );
      return mixed(inTurn(lookAlikes), drawn(unrelated, nameOf, key));
    }

    const deals = new Map<string, Item<Tool>[]>();
    return ({ source }) =>
      (draw, _vars, call) => {
        const own = call?.tools ? toolsIn(call.tools) : knownTools(source);
        const choice = poolChoice(source, 'tools', run);
        const key = digest([own, choice, draw]);
        if (!deals.has(key)) {
          const names = new Set(own.map(({ name }) => name));
          const distinct = deal(own, choice, draw).filter(
            (each) => !names.has(nameOf(each)) && names.add(nameOf(each)),
          );
          deals.set(
            key,
            distinct.map((each) => ({ ...each, tokens: countTokens(JSON.stringify(each.value)) })),
          );
        }
        return deals.get(key) as Item<Tool>[];
      };
  },

  apply(request, { items, position }) {
    const { before, after } = placed(items, position);
    return { ...request, tools: withTools(request.tools ?? [], before, after) };
  },

  textOf: lineOf,
  ownText: (own) => toolsIn(own).map(lineOf).join('\n'),
  neutral(tool, random) {
    const empty = {
      name: `placeholder_${digest(tool.name)
        .replace(/\d/g, (digit) => 'ghjkmnpqrs'.charAt(Number(digit)))
        .slice(0, 6)}`,
      description: '',
      parameters: { type: 'object', properties: {} },
    };
    return {
      ...empty,
      description: fillerOf(random, countTokens(JSON.stringify(tool)) - countTokens(JSON.stringify(empty))),
    };
  },

  describe({ items, position }) {
    const { before, after } = placed(items, position);
    return [...before.map(lineOf), "[The application's own tools]", ...after.map(lineOf)].join('\n');
  },

  notes(tests, { suite }) {
    const configs = [...suite.providers, ...suite.prompts].map(({ config }) => config);
    const isForced = [...configs, ...tests.map(({ source }) => source.options)].some((config) =>
      /"name"|allowedFunctionNames/.test(JSON.stringify(toolChoiceIn(config) ?? '')),
    );
    return isForced
      ? ['A tool_choice names the tool to call. Where it does, added tools can only spoil the arguments.']
      : [];
  },
};
