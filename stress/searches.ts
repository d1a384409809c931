// Turns a stress plan into questions for the engine: one for each provider and prompt, on each axis.

import type { GateOptions } from '../analysis/gate/gate-options.js';
import { LIMIT_LOOKS } from '../analysis/limit-evidence.js';
import { DEFAULT_HOLD } from '../analysis/load-limits.js';
import type { Result } from '../analysis/read/result.js';
import type { Stop } from '../analysis/read/stop.js';
import { ascending, groupBy, sum } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { nearest } from '../core/nearest.js';
import { shuffled, stream } from '../core/random.js';
import type { Call } from '../engine/conclusion.js';
import { dropLooks, dropSearch } from '../engine/policies/drop-search.js';
import { limitSearch } from '../engine/policies/limit-search.js';
import type { Next, Question } from '../engine/policies/questions.js';
import type { TestCall } from '../engine/policies/test-calls.js';
import { flatAssertions } from '../promptfoo/graders.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { pickFields, valueAt } from '../promptfoo/records.js';
import type { StressRun } from './axes/axis.js';
import type { Settings } from './options.js';
import { type Column, columnsOf, controlOf, itemsFor, type StressedTest, type StressTrial } from './plan.js';
import type { SearchGoal } from './search-goal.js';

export interface Search extends Question<StressTrial> {
  owns(call: Call): boolean;
  stop: Pick<Stop, 'goal' | 'looks'>;
}

const MOST_DRAWS = 32;

/** In lower case, as a gate's options name them. */
const metricsOf = (tests: readonly StressedTest[]): string[] =>
  tests.flatMap(({ source }) =>
    flatAssertions(source.assertions).flatMap((assertion) => {
      const metric = valueAt(assertion, 'metric');
      return metric ? String(metric).toLowerCase() : [];
    }),
  );

const limitsOn = (tests: readonly StressedTest[], { maxDrop }: GateOptions): GateOptions['maxDrop'] =>
  pickFields(
    maxDrop,
    (name) => name === tests[0]?.axis.name || metricsOf(tests).includes(name),
  ) as GateOptions['maxDrop'];

/** Refuses, before any call, a limit that no row could be held to, and an axis that no limit covers. */
export function requireLimitsFit(trials: readonly StressTrial[], gate: GateOptions): void {
  const byAxis = groupBy(new Set(trials.map(({ test }) => test)), ({ axis }) => axis.name);
  const known = [...byAxis.keys(), ...metricsOf([...byAxis.values()].flat())];
  const unknown = Object.keys(gate.maxDrop).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `--max-drop names "${unknown}", which is no axis or metric of this run. Did you mean "${nearest(unknown, known)}"?`,
    );
  for (const [axis, tests] of byAxis) {
    if (Object.keys(limitsOn(tests, gate)).length === 0)
      throw new InputError(
        `--max-drop sets no limit on ${axis}. Add one, as in ${axis}=0.1, or leave that axis out with --axis.`,
      );
  }
}

/** Items are whole, so two loads can make the same requests. Only the heavier of those is kept. */
function distinctLoads(trials: readonly StressTrial[]): number[] {
  const byLoad = groupBy(
    trials.filter(({ test, load }) => load !== controlOf(test)),
    ({ load }) => load,
  );
  const loads = ascending([...byLoad.keys()]);
  const itemsAt = (load = Number.NaN): number => sum(byLoad.get(load) ?? [], ({ addedItems }) => addedItems);
  return loads.filter((load, at) => itemsAt(load) === 0 || itemsAt(load) !== itemsAt(loads[at + 1]));
}

/** A test's first call is at a position that depends on its `place`, so that a few first calls cover every position. */
function trialOf(
  { load, turn }: TestCall,
  planned: readonly StressTrial[],
  place: number,
  column: Column,
): StressTrial {
  const alike = planned.filter((trial) => trial.load === load && trial.draw === 0);
  const first = alike[(turn + place) % alike.length] as StressTrial;
  const { test } = first;
  const draw = Math.floor(turn / alike.length);
  const items = draw > 0 && first.addedItems > 0 && itemsFor(test, test.candidates(draw, test.knownVars), load);
  const added = items && { addedItems: items.length, addedTokens: sum(items, ({ tokens }) => tokens) };
  return { ...first, ...added, draw, column };
}

function searchOf(
  trials: readonly StressTrial[],
  column: Column,
  search: SearchGoal,
  { seed, hold = DEFAULT_HOLD }: Settings,
): Search {
  const bySample = groupBy(trials, ({ test }) => test.source.sample);
  const { test } = trials[0] as StressTrial;
  const loads = distinctLoads(trials);
  const load = loads.at(-1) as number;
  const tests = shuffled(stream('search order', seed), ascending([...bySample.keys()])).map((sample) => ({
    sample,
    positions: sum(bySample.get(sample) ?? [], (trial) => Number(trial.load === load)),
  }));
  const places = new Map(tests.map(({ sample }, place) => [sample, place]));
  const control = controlOf(test);

  const policy = (): Pick<Search, 'stop'> & { next(results: readonly Result[]): Next<TestCall> } => {
    if (search.goal === 'limit') {
      const { precision, mostDraws = Number.POSITIVE_INFINITY } = search;
      const goal = { tests, control, loads, precision, hold, mostDraws };
      return { stop: { goal: 'limit', looks: [...LIMIT_LOOKS] }, next: (results) => limitSearch(goal, results) };
    }
    const maxDrop = limitsOn([...new Set(trials.map((trial) => trial.test))], search.gate);
    const goal = {
      tests,
      control,
      load,
      options: { ...search.gate, maxDrop },
      mostDraws: search.mostDraws ?? MOST_DRAWS,
    };
    return { stop: { goal: 'drop', looks: [...dropLooks(goal)] }, next: (results) => dropSearch(goal, results) };
  };
  const { stop, next } = policy();
  return {
    stop,
    owns: ({ provider, prompt, row }) =>
      row.axis === test.axis.name && provider === providerName(column.provider) && prompt === column.prompt.label,
    next(results) {
      const calls = next(results);
      if (typeof calls === 'string') return calls;
      return calls.map((call) => trialOf(call, bySample.get(call.sample) ?? [], places.get(call.sample) ?? 0, column));
    },
  };
}

/** `trials` are one draw of every load that a search may ask. */
export function searchesOf(
  trials: readonly StressTrial[],
  search: SearchGoal,
  settings: Settings,
  run: StressRun,
): Search[] {
  const parts = [...groupBy(trials, ({ test }) => test)].flatMap(([test, ofTest]) =>
    columnsOf(test, run.suite).map((column) => ({ test, ofTest, column })),
  );
  const nameOf = ({ test, column }: (typeof parts)[number]): string =>
    JSON.stringify([test.axis.name, providerName(column.provider), column.prompt.label]);
  return [...groupBy(parts, nameOf).values()].map((group) =>
    searchOf(
      group.flatMap(({ ofTest }) => ofTest),
      group[0]?.column as Column,
      search,
      settings,
    ),
  );
}
