// Which rows a stress run has. A row's items are chosen again for its call, so the plan holds none of their text.
import { groupBy, sum } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostSuite } from '../promptfoo/host-suite.js';
import { applicability, formatLeftOut, type LeftOut } from './applicability.js';
import type { Candidates, Item, RoutedTest, StressAxis, StressRun } from './axes/axis.js';
import type { Settings } from './options.js';
import { type SourceTest, sourceTests } from './sources/source-tests.js';

/** One test on one axis. */
export interface StressedTest extends RoutedTest {
  axis: StressAxis;
  candidates: Candidates<unknown>;
}

/** One row of the run. */
export interface StressTrial {
  test: StressedTest;
  load: number;
  draw: number;
  position: string | undefined;
  /** The tokens of its items. Items are whole, so this is near its load and seldom equal. */
  addedTokens: number;
}

export interface StressPlan {
  trials: StressTrial[];
  /** The tests that are on no axis. */
  untouched: SourceTest[];
  /** What was left out, and what the axes have to say. */
  notes: string[];
}

const MOST_ROWS = 200_000;
/** Two, so that a test's own material can stand between them. */
const FEWEST_ITEMS = 2;
const TOO_LITTLE = 'too little is left to add without its own document and what its assertions look for';

/** The first items that come nearest to a load. Nothing if there are too few. */
export function itemsFor(axis: StressAxis, candidates: Iterable<Item>, load: number): Item[] | undefined {
  const items: Item[] = [];
  let total = 0;
  for (const item of candidates) {
    const size = axis.sizeOf?.(item) ?? item.tokens;
    if (items.length >= FEWEST_ITEMS && total + size / 2 > load) return items;
    items.push(item);
    total += size;
  }
  return items.length >= FEWEST_ITEMS && total >= load ? items : undefined;
}

/** Those of an axis's positions that were asked for. If none of them was, it runs all. */
function positionsOf({ positions }: StressAxis, settings: Settings): readonly (string | undefined)[] {
  const asked = positions.filter((position) => settings.positions.includes(position));
  if (positions.length === 0) return [undefined];
  return asked.length > 0 ? asked : positions;
}

/** `heaviest` has each draw's items at the heaviest load. */
function trialsOf(test: StressedTest, heaviest: readonly Item[][], settings: Settings): StressTrial[] {
  // Load 0 is asked once for each draw, or no number of draws would narrow a drop that is measured from it.
  const unloaded = heaviest.map((_items, draw) => ({ test, load: 0, draw, position: undefined, addedTokens: 0 }));
  const loaded = settings.loads.flatMap((load) =>
    heaviest.flatMap((items, draw) => {
      const addedTokens = sum(itemsFor(test.axis, items, load) ?? items, ({ tokens }) => tokens);
      return positionsOf(test.axis, settings).map((position) => ({ test, load, draw, position, addedTokens }));
    }),
  );
  return [...unloaded, ...loaded];
}

async function planAxis(axis: StressAxis, run: StressRun, settings: Settings): Promise<Omit<StressPlan, 'untouched'>> {
  await axis.check?.(run);
  const { tests, leftOut } = await applicability(axis, run);
  const candidatesOf = axis.candidates(run, tests);
  const heaviestLoad = settings.loads.at(-1) as number;
  const planned = tests.flatMap((routed) => {
    const test = { ...routed, axis, candidates: candidatesOf(routed) };
    const heaviest = range(settings.samples).map((draw) =>
      itemsFor(axis, test.candidates(draw, test.knownVars), heaviestLoad),
    );
    if (heaviest.every((items) => items !== undefined))
      return { source: test.source, items: heaviest.flat(), trials: trialsOf(test, heaviest, settings) };
    leftOut.push({ kind: 'test', name: test.source.label, axis: axis.name, why: TOO_LITTLE } satisfies LeftOut);
    return [];
  });
  if (planned.length === 0)
    throw new InputError([`Nothing can be stressed on ${axis.name}.`, ...formatLeftOut(leftOut)].join('\n'));
  return {
    trials: planned.flatMap(({ trials }) => trials),
    notes: [...formatLeftOut(leftOut), ...(axis.notes?.(planned) ?? [])],
  };
}

export async function planStress(
  suite: HostSuite,
  settings: Settings,
  evalSettings: EvalSettings,
): Promise<StressPlan> {
  const { axes, loads, samples } = settings;
  const sources = sourceTests(suite, settings.var, evalSettings);
  const rows = sources.length * samples * sum(axes, (axis) => 1 + loads.length * positionsOf(axis, settings).length);
  if (rows > MOST_ROWS)
    throw new InputError(
      `These options ask for up to ${rows} rows, and the limit is ${MOST_ROWS}. Use fewer loads, positions or samples.`,
    );

  const run = { suite, sources, options: settings, folder: evalSettings.folder };
  const plans = [];
  for (const axis of axes) plans.push(await planAxis(axis, run, settings));
  // Test by test, so that a run that stops early has whole curves, and shows every axis to be unfinished.
  const bySource = groupBy(
    plans.flatMap(({ trials }) => trials),
    ({ test }) => test.source,
  );
  return {
    trials: sources.flatMap((source) => bySource.get(source) ?? []),
    untouched: sources.filter((source) => !bySource.has(source)),
    notes: plans.flatMap(({ notes }) => notes),
  };
}
