import { progress } from '../core/progress.js';
import type { PassageKey } from '../generators/distraction/passage.js';
import type { AttentionOptions } from '../generators/options.js';
import { plan, type Slot } from '../generators/plan.js';
import { range } from '../generators/random.js';
import type { GeometryKey, Row } from '../generators/row.js';
import { buildRows } from '../generators/rows.js';
import { type Settings, settingsOf } from '../generators/settings.js';
import { SUITES } from '../generators/task.js';
import { groupBy } from '../report/stats/groups.js';
import { emptyShowings, playBaselines, type Showing } from './baselines.js';
import { checkDistraction } from './distraction.js';
import { checkGeometryRow, type ReadRow, readGeometryRow } from './geometry-row.js';
import { checkGeometrySet } from './geometry-set.js';
import { type Ledger, openLedger } from './ledger.js';
import { type BestRule, bestNoiseRule } from './noise-rules.js';

export interface Audit {
  rows: number;
  ledger: Ledger;
  showings: Showing[];
  /** By axis. */
  noiseRules: Map<string, BestRule>;
}

/** The noise rules get rows of their own: ten samples hold too few chain points to measure a rule on. */
export const NOISE_RULE_SAMPLES = 200;
const NOISE_RULE_LOADS: Record<string, number> = { selective: 40, sustained: 32, shifting: 2 };

/** Checks rows from their prompts and keys alone. A shard lacks the rows that the guarantees on a level's mix need. */
export function auditRows(rows: readonly Row[], settings: Settings, isShard = false): Omit<Audit, 'noiseRules'> {
  const ledger = openLedger();
  const showings = emptyShowings();
  const geometry: ReadRow[] = [];
  const advance = progress('rows checked', rows.length);
  for (const row of rows) {
    if (row.metadata.suite === 'geometry') {
      const read = readGeometryRow(row as Row<GeometryKey>);
      checkGeometryRow(read, ledger);
      geometry.push(read);
    }
    playBaselines(row, showings, settings.distraction.questions !== undefined, ledger);
    advance();
  }
  checkGeometrySet(geometry, settings.geometry, ledger, isShard);
  checkDistraction(
    rows.filter(({ metadata }) => metadata.suite === 'distraction') as Row<PassageKey>[],
    settings.distraction,
    ledger,
    isShard,
  );
  return { rows: rows.length, ledger, showings };
}

function noiseRules(slots: readonly Slot[], settings: Settings): Audit['noiseRules'] {
  const levels = slots.filter(({ task, load }) => load <= (NOISE_RULE_LOADS[task.axis] ?? -1));
  const wider = levels.flatMap((slot) => range(NOISE_RULE_SAMPLES).map((sample) => ({ ...slot, sample })));
  const byAxis = groupBy(buildRows(wider, settings) as Row<GeometryKey>[], ({ metadata }) => metadata.axis);
  return new Map(
    [...byAxis].flatMap(([axis, rows]) => {
      const rule = bestNoiseRule(rows.map(readGeometryRow));
      return rule ? [[axis, rule] as const] : [];
    }),
  );
}

export function audit(options: AttentionOptions): Audit {
  const [slots, settings] = [plan(options, SUITES), settingsOf(options)];
  const levels = plan({ ...options, samples: 1, shard: undefined }, SUITES);
  return {
    ...auditRows(buildRows(slots, settings), settings, options.shard !== undefined),
    noiseRules: noiseRules(levels, settings),
  };
}
