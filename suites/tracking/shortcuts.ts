// Shortcuts: rules that guess a place without doing the task. None may beat chance, except at the lightest loads.
import { groupBy, mean, sum } from '../../core/groups.js';
import { atLeast, type Ledger, none } from '../../core/ledger.js';
import type { Row } from '../../core/row.js';
import type { Section } from '../../core/table.js';
import { percent } from '../../core/text.js';
import type { Place } from '../../generators/tracking/lines.js';
import { readList, type Statement } from '../../generators/tracking/read.js';
import type { TrackingKey } from '../../generators/tracking/sample.js';

interface ReadRow {
  row: Row<TrackingKey>;
  statements: readonly Statement[];
}

interface Rule {
  name: string;
  /**
   * The axes on which the rule must never be right. If absent, it is tried on every axis and may be right by chance.
   */
  axes?: readonly string[];
  guess(statements: readonly Statement[], point: string): Place | undefined;
}

const firstPlace = (statements: readonly Statement[], point: string | undefined): Place | undefined =>
  statements.find(({ name, place }) => place && name === point)?.place;

function lastPartner(statements: readonly Statement[], point: string): string | undefined {
  const last = statements.findLast(({ name, other }) => name === point || other === point);
  return last?.name === point ? (last.other ?? point) : last?.name;
}

const RULES: readonly Rule[] = [
  { name: 'first place', guess: (statements) => statements.find(({ place }) => place)?.place },
  {
    name: 'last place, the nearest to the question',
    guess: (statements) => statements.findLast(({ place }) => place)?.place,
  },
  { name: "asked point's first mention", axes: ['moves', 'swaps'], guess: firstPlace },
  {
    name: "asked point's last mention",
    axes: ['links', 'swaps'],
    guess: (statements, point) => firstPlace(statements, lastPartner(statements, point)),
  },
];

/** Whether a load is so light that following one mention solves the task: a chain of two, or one swap per query. */
function isLight(axis: string, load: number, queries: number): boolean {
  return load < ({ lookalikes: 1, links: 3, moves: 1, swaps: 2 * queries }[axis] ?? 0);
}

/** One rule tried on one query. `chance` is the probability that a random pick of the row's places is right. */
interface Try {
  rule: Rule;
  row: Row;
  right: boolean;
  chance: number;
}

function triesOn({ row, statements }: ReadRow): Try[] {
  const { axis, load } = row.metadata;
  const { queries } = row.assert[0].config;
  if (isLight(axis, Number(load), queries.length)) return [];
  const chance = 1 / statements.filter(({ place }) => place).length;
  return RULES.filter(({ axes }) => axes?.includes(axis) ?? true).flatMap((rule) =>
    queries.map(({ point, key }) => ({
      rule,
      row,
      chance,
      right: String(rule.guess(statements, point)) === String(key),
    })),
  );
}

/**
 * The probability that random picks would be right at least this often: the tail of a Poisson binomial distribution.
 */
function luck(tries: readonly Try[]): number {
  const hits = tries.filter(({ right }) => right).length;
  const fewer: number[] = Array.from({ length: hits }, (_, count) => Number(count === 0));
  for (const { chance } of tries) {
    for (let count = hits - 1; count >= 0; count--)
      fewer[count] = (fewer[count] as number) * (1 - chance) + (fewer[count - 1] ?? 0) * chance;
  }
  return 1 - sum(fewer, Number);
}

const byRule = (tries: readonly Try[]): Try[][] => [
  ...groupBy(tries, ({ rule, row }) => `${row.metadata.axis} ${rule.name}`).values(),
];

const MENTIONS = none("Tracking: answers that the asked point's first or last mention gives");
const BLIND = atLeast('Tracking: chance that luck does as well as the first or last place', 1e-6, 'small');
export const SHORTCUT_MEASURES = [MENTIONS, BLIND];

export function checkShortcuts(lists: readonly ReadRow[], ledger: Ledger): void {
  const tries = lists.flatMap(triesOn);
  for (const { rule, row, right } of tries)
    if (rule.axes) ledger.record(MENTIONS, Number(right), row.metadata.id, rule.name);
  // A sample keeps its answer's position at every load, so its rows are not independent. Only the lightest counts.
  const sampleOf = ({ metadata }: Row): string => `${metadata.axis} ${metadata.sample}`;
  const lightest = new Map(tries.toSorted((a, b) => a.chance - b.chance).map(({ row }) => [sampleOf(row), row]));
  for (const ruleTries of byRule(tries.filter(({ rule, row }) => !rule.axes && lightest.get(sampleOf(row)) === row))) {
    const { rule, row } = ruleTries[0] as Try;
    ledger.record(BLIND, luck(ruleTries), row.metadata.id, `the ${rule.name}, over this axis`);
  }
}

const SAMPLES = 200;
const HEAVIEST: Record<string, number> = { lookalikes: 32, links: 8, moves: 16, swaps: 32, length: 1000 };

/** Each rule's accuracy on many samples of the run's lighter levels, where a guess is likeliest to be right. */
export function shortcutSection(
  build: (samples: number, wanted: (axis: string, load: number) => boolean) => Row<TrackingKey>[],
): Section {
  const rows = build(SAMPLES, (axis, load) => load <= (HEAVIEST[axis] ?? 0));
  const tries = rows.flatMap((row) => triesOn({ row, statements: readList(row.vars.prompt) }));
  return {
    title: `Tracking shortcuts, on ${SAMPLES} samples of the lighter levels`,
    table: {
      head: ['Axis', 'Rule', 'Right', 'Chance'],
      rows: byRule(tries).map((ruleTries) => [
        (ruleTries[0] as Try).row.metadata.axis,
        (ruleTries[0] as Try).rule.name,
        percent(mean(ruleTries, ({ right }) => Number(right))),
        percent(mean(ruleTries, ({ chance }) => chance)),
      ]),
    },
  };
}
