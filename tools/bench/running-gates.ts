// How the gates that stop early compare with fixed runs: their verdicts, and the rows that they take.
import { entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import type { Verdict } from '../../analysis/gate/verdict.js';
import type { Result } from '../../analysis/read/result.js';
import { type RowFacts, rowFacts } from '../../analysis/read/row-facts.js';
import type { StopReason } from '../../analysis/read/stop.js';
import { mean } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import { dropLooks, dropSearch } from '../../engine/policies/drop-search.js';
import { withStop } from '../../engine/policies/questions.js';
import {
  COMPARISON_LOOKS,
  DEFAULT_DETECT,
  inSeededOrder,
  reasonsByRow,
  runningGate,
} from '../../engine/policies/running-gate.js';
import { attentionTests } from '../../suites/exports.js';
import { SUITES } from '../../suites/list.js';
import { median, percent, printTable } from './figures.js';
import { answered, type Chance, callerOf, ladderCalls, simulatedTests, tokensIn } from './simulated-application.js';
import { simulatedResult } from './simulated-result.js';

interface Run {
  status: Verdict['status'];
  fixed: Verdict['status'];
  /** As shares of the fixed run's. */
  rows: number;
  tokens?: number;
}

const HEAD = ['Pass', 'Fail', 'Cannot judge', 'Fixed: pass', 'Fixed: fail', 'Rows, median', 'Rows, mean'];

function summary(runs: readonly Run[]): string[] {
  const share = (of: 'status' | 'fixed', wanted: string): string =>
    percent(mean(runs, (run) => Number(run[of] === wanted)));
  return [
    ...['pass', 'fail', 'unjudged'].map((status) => share('status', status)),
    ...['pass', 'fail'].map((status) => share('fixed', status)),
    percent(median(runs.map(({ rows }) => rows))),
    percent(mean(runs, ({ rows }) => rows)),
  ];
}

const falling =
  (from: number, to: number): Chance =>
  (_test, load) =>
    load > 0 ? to : from;

const APPLICATIONS: Record<string, Chance> = {
  Flawless: () => 1,
  'Sound at 85%': () => 0.85,
  'Sound at 70%': () => 0.7,
  'Falls from 100% to 60%': falling(1, 0.6),
  'Falls from 85% to 45%': falling(0.85, 0.45),
  'Falls from 100% to 70%': falling(1, 0.7),
  'Falls from 85% to 55%': falling(0.85, 0.55),
  'Falls from 85% to 65%': falling(0.85, 0.65),
};

/** Never tune the gate on these. */
const HELD_OUT_APPLICATIONS: Record<string, Chance> = {
  'Sound, with half its tests at 70% (held out)': (test) => (test % 2 ? 0.7 : 1),
  'Sound at 97% (held out)': () => 0.97,
  'A third of its tests break (held out)': (test, load) => Number(load === 0 || test % 3 > 0),
  'Loses 90% of the middle (held out)': (_test, load, position) => (load > 0 && position === 1 ? 0.1 : 1),
};

const LOADS = [1000, 4000, 16_000];
/** What a fixed run needs for a verdict on an application that passes 70% of its calls. */
const FIXED_CALLS = 96;

async function stressRun(chance: Chance, tests: number, seed: string): Promise<Run> {
  const call = callerOf(chance, seed);
  const options = gateOptions('bench', { maxDrop: { documents: 0.1 } });
  const goal = { tests: simulatedTests(tests), control: 0, load: 16_000, options, mostDraws: 32 };
  const { results, next } = await answered((soFar) => dropSearch(goal, soFar), call);
  const stored = withStop(results, { goal: 'drop', why: next as StopReason, looks: [...dropLooks(goal)] });
  const fixed = ladderCalls(tests, LOADS, Math.ceil(FIXED_CALLS / tests)).map(call);
  const statusOf = (calls: Result[]): Run['status'] =>
    gate(entriesOf(calls), undefined, { ...options, allowPartial: true }, []).status;
  return {
    status: statusOf(stored),
    fixed: statusOf(fixed),
    rows: results.length / fixed.length,
    tokens: tokensIn(results) / tokensIn(fixed),
  };
}

export async function printDropSearchTable(tries: number, seed: string, isTuning: boolean): Promise<void> {
  const lines: string[][] = [];
  for (const [name, chance] of Object.entries({ ...APPLICATIONS, ...(!isTuning && HELD_OUT_APPLICATIONS) })) {
    for (const tests of [12, 100]) {
      const runs: Run[] = [];
      for (const attempt of range(tries))
        runs.push(await stressRun(chance, tests, `${seed} ${name} ${tests} ${attempt}`));
      lines.push([name, String(tests), ...summary(runs), percent(median(runs.map(({ tokens = 0 }) => tokens)))]);
    }
  }
  printTable(
    `stress --max-drop documents=0.1 in ${tries} runs, against the default loads at 8 samples of 12 tests, or 1 of 100`,
    ['Application', 'Tests', ...HEAD, 'Tokens, median'],
    lines,
  );
}

/** The chance that a row is right. `luck` is from 0 to 1, and is the same for a row's whole sample in both runs. */
type Model = (row: RowFacts, luck: number) => number;

const even =
  (chance: number): Model =>
  () =>
    chance;
const downOn =
  (axis: string, from: number, to: number): Model =>
  (row) =>
    row.axis === axis ? to : from;

const CHANGES: Record<string, [old: Model, now: Model]> = {
  'No change, at 1': [even(1), even(1)],
  'No change, at 0.9': [even(0.9), even(0.9)],
  'No change, at 0.5': [even(0.5), even(0.5)],
  'Every axis falls from 0.9 to 0.5': [even(0.9), even(0.5)],
  'One axis falls from 0.9 to 0.5': [even(0.9), downOn('shifting', 0.9, 0.5)],
  'One axis falls from 0.9 to 0.6': [even(0.9), downOn('shifting', 0.9, 0.6)],
  'One axis falls from 0.9 to 0.75': [even(0.9), downOn('shifting', 0.9, 0.75)],
};

const bySample: Model = (_row, luck) => 0.6 + 0.4 * luck;
const byLength: Model = ({ task }) => (task.endsWith('long') ? 0.5 : 0.95);
const less =
  (model: Model, drop: number, axis?: string): Model =>
  (row, luck) =>
    model(row, luck) - (axis === undefined || row.axis === axis ? drop : 0);

/** Never tune the gate on these. */
const HELD_OUT_CHANGES: Record<string, [old: Model, now: Model]> = {
  'No change, with hard and easy samples (held out)': [bySample, bySample],
  'No change, with hard long tasks (held out)': [byLength, byLength],
  'Hard and easy samples all fall by 0.4 (held out)': [bySample, less(bySample, 0.4)],
  'Hard long tasks, and one axis falls by 0.3 (held out)': [byLength, less(byLength, 0.3, 'selective')],
  'One axis falls from 1 to 0.7 (held out)': [even(1), downOn('sustained', 1, 0.7)],
};

async function benchmarkRun(rows: readonly RowFacts[], [old, now]: [Model, Model], seed: string): Promise<Run> {
  const random = stream('running gate', seed);
  const callerFor =
    (model: Model) =>
    (row: RowFacts): Result =>
      simulatedResult(row, { score: Number(random() < model(row, stream(seed, row.cluster)())), queries: [] });
  const baseline = entriesOf(rows.map(callerFor(old)));
  const options = gateOptions('bench', { allowPartial: true });
  const comparison = { rows, baseline, options, detect: DEFAULT_DETECT, suites: SUITES };
  const { results, next } = await answered((soFar) => runningGate(comparison, soFar), callerFor(now));
  const reasonOf = reasonsByRow(comparison, results, next as StopReason);
  const stored = results.flatMap((result) =>
    withStop([result], {
      goal: 'comparison',
      why: reasonOf(result.row),
      looks: COMPARISON_LOOKS,
      detect: DEFAULT_DETECT,
    }),
  );
  const statusOf = (calls: Result[]): Run['status'] => gate(entriesOf(calls), baseline, options, SUITES).status;
  return { status: statusOf(stored), fixed: statusOf(rows.map(callerFor(now))), rows: results.length / rows.length };
}

export async function printRunningGateTable(tries: number, seed: string, isTuning: boolean): Promise<void> {
  const rows = inSeededOrder(attentionTests({ draws: 'independent' }).map(({ metadata }) => rowFacts(metadata)));
  const lines: string[][] = [];
  for (const [name, change] of Object.entries({ ...CHANGES, ...(!isTuning && HELD_OUT_CHANGES) })) {
    const runs: Run[] = [];
    for (const attempt of range(tries)) runs.push(await benchmarkRun(rows, change, `${seed} ${name} ${attempt}`));
    lines.push([name, ...summary(runs)]);
  }
  printTable(
    `check --run in ${tries} runs, against all ${rows.length} rows of the default benchmark`,
    ['Change', ...HEAD],
    lines,
  );
}
