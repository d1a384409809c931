// The `audit` command's checks. They test each suite's guarantees on generated rows, and run scripted players through
// the real grader. No model is called.
import { gradeReply } from '../../assertions/call.js';
import type { Checks } from '../../core/checks.js';
import { isMiss } from '../../core/grade.js';
import { atMost, type Ledger, type Measure, none, openLedger } from '../../core/ledger.js';
import type { CommonOptions } from '../../core/options.js';
import { plan } from '../../core/plan.js';
import { progress } from '../../core/progress.js';
import { range } from '../../core/random.js';
import type { Row } from '../../core/row.js';
import { buildRows } from '../../core/rows.js';
import { type Run, runOf, settingsIn } from '../../core/run.js';
import type { LoadedSuite } from '../../core/suite.js';
import type { Section } from '../../core/table.js';

/** How one simulated player did. */
export interface PlayerScores {
  /** By suite. */
  scores: Map<string, number[]>;
  misses: number;
  /** The misses that the grader attributed to the slip this player makes. For random answers, to any slip. */
  named: number;
}

export interface Audit {
  suites: string[];
  rows: number;
  measures: Measure[];
  ledger: Ledger;
  players: Map<string, PlayerScores>;
  /** Extra report sections from the suites. */
  sections: Section[];
}

export type ChecksBySuite = ReadonlyMap<LoadedSuite, Checks>;

const SOLVER_MISSES = none("Baselines: the solver's answers that the grader does not find EXACT");
const CHANGED_ROWS = none('Rows that change when they are built again, one at a time');
const ECHO_SCORE = atMost('Baselines: the score of a reply that repeats the prompt', 0);

/** What can be checked of a suite that brings no checks of its own. */
function basicChecks(suite: LoadedSuite): Checks {
  const echo = { reply: ({ vars }: Row) => vars.prompt, slips: [] };
  const solver = suite.solve && { solver: { reply: ({ vars }: Row) => suite.solve?.(vars.prompt), slips: [] } };
  const notes =
    suite.grade && solver ? [] : [`The ${suite.name} suite has no solve function, so its keys were not checked.`];
  return {
    measures: [],
    check: () => undefined,
    players: suite.grade ? { ...solver, echo } : {},
    shortcuts: { measure: ECHO_SCORE, on: () => ['echo'] },
    sections: () => [{ title: 'Not checked', notes }],
  };
}

export async function loadChecks(suites: readonly LoadedSuite[]): Promise<ChecksBySuite> {
  return new Map(
    await Promise.all(suites.map(async (suite) => [suite, (await suite.audit?.()) ?? basicChecks(suite)] as const)),
  );
}

/** Plays every player on a row through the real grader. */
function play(row: Row, suite: LoadedSuite, checks: Checks, settings: unknown, { ledger, players }: Audit): void {
  for (const [name, player] of Object.entries(checks.players)) {
    const totals = players.get(name) ?? { scores: new Map(), misses: 0, named: 0 };
    players.set(name, totals);
    const output = player.reply(row);
    if (output === '' && name !== 'solver') continue;
    const { score, queries } = gradeReply(suite, { output }, row.assert[0].config, row.vars.prompt);
    const knowable = checks.knowable?.(queries, settings) ?? queries;
    const misses = knowable.filter(isMiss);
    if (!totals.scores.get(suite.name)?.push(score)) totals.scores.set(suite.name, [score]);
    totals.misses += misses.length;
    totals.named += misses.filter(({ slip }) => slip && player.slips.includes(slip)).length;

    const { id } = row.metadata;
    if (name === 'solver') ledger.record(SOLVER_MISSES, knowable.filter(({ tier }) => tier !== 'EXACT').length, id);
    if (checks.shortcuts?.on(row).includes(name)) ledger.record(checks.shortcuts.measure, score, id, name);
  }
}

/** Checks rows from their prompts and keys alone. */
export function auditRows(rows: readonly Row[], run: Run, bySuite: ChecksBySuite, isShard = false): Audit {
  const all = [...bySuite.values()];
  const measures = [
    ...all.flatMap(({ measures }) => measures),
    CHANGED_ROWS,
    SOLVER_MISSES,
    ...all.flatMap(({ shortcuts }) => shortcuts?.measure ?? []),
  ];
  const suites = [...bySuite.keys()].map(({ name }) => name);
  const audit: Audit = {
    suites,
    rows: rows.length,
    measures: [...new Set(measures)],
    ledger: openLedger(),
    players: new Map(),
    sections: [],
  };
  for (const [suite, checks] of bySuite) {
    const suiteRows = rows.filter(({ metadata }) => metadata.suite === suite.name);
    const { settings } = settingsIn(run, suite);
    checks.check(suiteRows, settings, audit.ledger, isShard);
    const advance = progress('rows played', suiteRows.length);
    for (const row of suiteRows) {
      play(row, suite, checks, settings, audit);
      advance();
    }
  }
  return audit;
}

export async function audit(suites: readonly LoadedSuite[], options: CommonOptions): Promise<Audit> {
  const slots = plan(suites, options);
  const run = runOf(suites, options);
  const bySuite = await loadChecks(suites);
  const rows = buildRows(slots, run);
  const outcome = auditRows(rows, run, bySuite, options.shard !== undefined);
  // Shards, `tasks` and `span` all need a row to be the same whichever other rows are built with it.
  for (const [at, slot] of slots.entries()) {
    const { id } = (rows[at] as Row).metadata;
    if (!slot.suite.audit)
      outcome.ledger.record(CHANGED_ROWS, Number(buildRows([slot], run)[0]?.metadata.id !== id), id);
  }

  const levels = plan(suites, { ...options, samples: 1, shard: undefined });
  const sections = [...bySuite].flatMap(
    ([suite, checks]) =>
      checks.sections?.((samples, wanted) => {
        const wantedLevels = levels.filter((slot) => slot.suite === suite && wanted(slot.task.axis, slot.load));
        return buildRows(
          wantedLevels.flatMap((slot) => range(samples).map((sample) => ({ ...slot, sample }))),
          run,
        );
      }) ?? [],
  );
  return { ...outcome, sections };
}
