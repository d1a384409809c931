// Which rows a stress run has. A row's items are chosen again for its call, so the plan holds none of their text.

import { sum } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostPrompt, HostProvider, HostSuite, Vars } from '../promptfoo/host-suite.js';
import { runsPrompt } from '../promptfoo/lists.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { toolLoader } from '../promptfoo/tools/own-tools.js';
import { applicability, formatLeftOut, type LeftOut } from './applicability.js';
import type { Candidates, Item, Levels, StressAxis, StressRun } from './axes/axis.js';
import { chooseAxes, nothingToStress } from './choose-axes.js';
import { requireOneMeaning, scaleOf } from './loads.js';
import { requireUsed, type Settings } from './options.js';
import { inOrderOfAsking } from './order.js';
import type { ProbeKind } from './probe-policy.js';
import { searchLoads } from './search-goal.js';
import { type RoutedTest, type SourceTest, sourceTests } from './sources/source-tests.js';

/** One test on one axis. */
export interface StressedTest extends RoutedTest {
  axis: StressAxis;
  candidates: Candidates<unknown>;
  /** What its loads count, as in "added tokens". */
  unit: string;
  /** Its loads count whole items, as with "20docs". */
  countsItems: boolean;
  levels: Levels | undefined;
}

/** A remedy: another prompt in place of the user's, or a change to what theirs gives once the items are in it. */
export interface PromptChange {
  prompt?: HostPrompt;
  rewrite?(prompt: string, vars: Vars): string;
}

/** One provider under one prompt, as in promptfoo's table. */
export interface Column {
  provider: HostProvider;
  prompt: HostPrompt;
}

export const columnsOf = ({ providers, prompts }: RoutedTest, suite: HostSuite): Column[] =>
  providers.flatMap((provider) =>
    prompts.filter((prompt) => runsPrompt(provider, prompt, suite)).map((prompt) => ({ provider, prompt })),
  );

/** One row of the run. */
export interface StressTrial {
  test: StressedTest;
  load: number;
  draw: number;
  position: string | undefined;
  /** The tokens of its items. Items are whole, so this is near a load in tokens and seldom equal. */
  addedTokens: number;
  addedItems: number;
  /** Set for a row that is asked before the run, and is no part of it. */
  probe?: { kind: ProbeKind | 'first reply' | 'explain'; attempt: number; provider: string };
  /** Set for a row of a search, which is asked of this column alone. */
  column?: Column;
  /** These items, in place of those of its draw. */
  items?: readonly Item[];
  change?: PromptChange | undefined;
}

export interface StressPlan {
  trials: StressTrial[];
  /** With the axes and the var that were found. */
  settings: Settings;
  run: StressRun;
  /** What was chosen and left out, and what the axes have to say. */
  notes: string[];
}

/** The load that a test's other loads are compared with. */
export const controlOf = ({ levels }: StressedTest): number => levels?.loads[0] ?? 0;

const MOST_ROWS = 200_000;
/** Two, so that a test's own material can stand between them. */
const FEWEST_ITEMS = 2;
const TOO_LITTLE = 'too little is left to add without copies of its own documents and what its assertions look for';

/** The first items that come nearest to a load. Nothing if there are too few. */
export function itemsFor(
  { axis, countsItems }: StressedTest,
  candidates: Iterable<Item>,
  load: number,
): Item[] | undefined {
  const items: Item[] = [];
  const fewest = countsItems ? 1 : FEWEST_ITEMS;
  let total = 0;
  for (const item of candidates) {
    const size = countsItems ? 1 : (axis.sizeOf?.(item) ?? item.tokens);
    if (items.length >= fewest && total + size / 2 > load) return items;
    items.push(item);
    total += size;
  }
  return items.length >= fewest && total >= load ? items : undefined;
}

/** Those of an axis's positions that were asked for. If none of them was, it runs all. */
function positionsOf({ positions }: StressAxis, settings: Settings): readonly (string | undefined)[] {
  const asked = positions.filter((position) => settings.positions.includes(position));
  if (positions.length === 0) return [undefined];
  return asked.length > 0 ? asked : positions;
}

function suitablePositions(test: StressedTest, settings: Settings): (string | undefined)[] {
  const suitable = test.axis.positionsFor?.(test);
  return positionsOf(test.axis, settings).filter((position) => !suitable || suitable.includes(position as string));
}

/** `dropped` has the names of the providers that each test is not to run on. */
export function withoutProviders(
  trials: readonly StressTrial[],
  dropped: ReadonlyMap<StressedTest, string[]>,
): StressTrial[] {
  const narrowed = new Map(
    [...dropped].map(([test, names]) => [
      test,
      { ...test, providers: test.providers.filter((each) => !names.includes(providerName(each))) },
    ]),
  );
  return trials
    .map((trial) => ({ ...trial, test: narrowed.get(trial.test) ?? trial.test }))
    .filter(({ test }) => test.providers.length > 0);
}

/** `heaviest` has each draw's items at the heaviest load. */
function trialsOf(
  test: StressedTest,
  heaviest: readonly Item[][],
  loads: readonly number[],
  settings: Settings,
): StressTrial[] {
  // Load 0 is asked once for each draw, or no number of draws would narrow a drop that is measured from it.
  // A setting has no positions, and a heavier one can help, so only a repeat of its control shows failures by chance.
  const unloaded = range(Math.max(heaviest.length, test.levels ? 2 : 1)).map((draw) => ({
    test,
    load: controlOf(test),
    draw,
    position: undefined,
    addedTokens: 0,
    addedItems: 0,
  }));
  const positions = suitablePositions(test, settings);
  const loaded = (test.levels?.loads.slice(1) ?? loads).flatMap((load) =>
    heaviest.flatMap((all, draw) => {
      const items = itemsFor(test, all, load) ?? all;
      const added = { addedTokens: sum(items, ({ tokens }) => tokens), addedItems: items.length };
      return positions.map((position) => ({ test, load, draw, position, ...added }));
    }),
  );
  return [...unloaded, ...loaded];
}

async function planAxis(
  axis: StressAxis,
  shared: StressRun,
  settings: Settings,
): Promise<{ trials: StressTrial[]; notes: string[] }> {
  const { search } = settings;
  const usual = settings.scales?.[axis.name] ?? scaleOf(axis, settings.loads);
  const { countsItems } = usual;
  const loads = search ? searchLoads(search, usual, settings.loads !== undefined) : usual.loads;
  const run = { ...shared, options: { ...shared.options, loads, countsItems } };
  await axis.check?.(run);
  const { tests, leftOut } = await applicability(axis, run);
  const levels = await axis.levels?.(run);
  const counted = countsItems ? axis.counted : undefined;
  const scale = { unit: (levels ?? counted ?? axis).unit, countsItems: counted !== undefined, levels };
  const candidatesOf = axis.candidates(run, tests);
  const heaviestLoad = loads.at(-1) as number;
  const planned = tests.flatMap((routed) => {
    const test = { ...routed, ...scale, axis, candidates: candidatesOf(routed) };
    const heaviest = range(settings.samples).map((draw) =>
      levels ? [] : itemsFor(test, test.candidates(draw, test.knownVars), heaviestLoad),
    );
    const hasPosition = suitablePositions(test, settings).length > 0;
    if (hasPosition && heaviest.every((items) => items !== undefined))
      return { source: test.source, items: heaviest.flat(), trials: trialsOf(test, heaviest, loads, settings) };
    const why = hasPosition
      ? (axis.whyTooFew?.([...test.candidates(heaviest.indexOf(undefined), test.knownVars)]) ?? TOO_LITTLE)
      : `it has no place for the position ${positionsOf(axis, settings).join(' or ')}`;
    leftOut.push({ kind: 'test', name: test.source.label, axis: axis.name, why } satisfies LeftOut);
    return [];
  });
  return {
    trials: planned.flatMap(({ trials }) => trials),
    notes: [...formatLeftOut(leftOut), ...(axis.notes?.(planned, run) ?? [])],
  };
}

/** `given` are the names of the options that must have an effect. */
export async function planStress(
  suite: HostSuite,
  asked: Settings,
  given: readonly string[],
  evalSettings: EvalSettings,
  keeps: (source: SourceTest) => boolean = () => true,
): Promise<StressPlan> {
  const notes = new Set<string>();
  const loadTools = toolLoader(evalSettings.folder);
  const runWith = (options: Settings): StressRun => ({
    suite,
    sources: sourceTests(suite, options.var, evalSettings).filter(keeps),
    // Each axis is given its own loads.
    options: { ...options, loads: [], countsItems: false },
    loadTools,
    folder: evalSettings.folder,
    evalSettings,
    firstReplies: new Map(),
    note: (sentence) => void notes.add(sentence),
  });
  const firstRun = runWith(asked);
  const { axes, var: found, passedOver } = await chooseAxes(asked, firstRun);
  const settings = { ...asked, axes, var: found };
  const run = found === asked.var ? firstRun : runWith(settings);
  requireUsed(given, axes, settings);
  requireOneMeaning(axes, settings.loads);
  for (const note of passedOver) notes.add(note);

  const { loads, samples } = settings;
  const rows =
    run.sources.length *
    samples *
    sum(axes, (axis) => 1 + scaleOf(axis, loads).loads.length * positionsOf(axis, settings).length);
  if (rows > MOST_ROWS)
    throw new InputError(
      `These options ask for up to ${rows} rows, and the limit is ${MOST_ROWS}. Use fewer loads, positions or samples.`,
    );

  const planned: StressTrial[][] = [];
  for (const axis of axes) {
    const { trials, notes: axisNotes } = await planAxis(axis, run, settings);
    if (trials.length === 0 && asked.axes)
      throw new InputError([`Nothing can be stressed on ${axis.name}.`, ...axisNotes].join('\n'));
    planned.push(trials);
    for (const note of axisNotes) notes.add(note);
  }
  if (planned.flat().length === 0) throw nothingToStress([...notes]);
  return { trials: inOrderOfAsking(planned.flat(), run), settings, run, notes: [...notes] };
}
