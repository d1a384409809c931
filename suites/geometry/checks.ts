import type { Checks } from '../../core/checks.js';
import { groupBy } from '../../core/groups.js';
import { atMost } from '../../core/ledger.js';
import { progress } from '../../core/progress.js';
import { percent } from '../../core/text.js';
import type { GeometrySettings } from '../../generators/geometry/options.js';
import type { GeometryKey } from '../../generators/geometry/scenario.js';
import { PLAYERS } from '../audit/players.js';
import { MEASURES } from './measures.js';
import { bestNoiseRule } from './noise-rules.js';
import { checkGeometryRow, readGeometryRow } from './row-checks.js';
import { checkGeometrySet } from './set-checks.js';

/** The noise rules are measured on extra samples, since the default ten hold too few chain points to score a rule. */
const NOISE_RULE_SAMPLES = 200;
const NOISE_RULE_LOADS: Record<string, number> = { selective: 40, sustained: 32, shifting: 2 };

export const checks: Checks<GeometryKey, GeometrySettings> = {
  measures: Object.values(MEASURES),
  check(rows, settings, ledger, isShard) {
    const advance = progress('scenarios checked', rows.length);
    const read = rows.map((row) => {
      const scenario = readGeometryRow(row);
      checkGeometryRow(scenario, ledger);
      advance();
      return scenario;
    });
    checkGeometrySet(read, settings, ledger, isShard);
  },
  players: PLAYERS,
  shortcuts: {
    measure: atMost('Baselines: the score of origin, or of ignores-transforms on a shifted row', 0),
    on: ({ metadata: { axis, load } }) =>
      axis === 'shifting' && load !== '0' ? ['ignores-transforms', 'origin'] : ['origin'],
  },
  sections(build) {
    const rows = build(NOISE_RULE_SAMPLES, (axis, load) => load <= (NOISE_RULE_LOADS[axis] ?? -1));
    const rules = [...groupBy(rows, ({ metadata }) => metadata.axis)].flatMap(([axis, axisRows]) => {
      const rule = bestNoiseRule(axisRows.map(readGeometryRow));
      return rule ? [[axis, rule.feature, percent(rule.accuracy)]] : [];
    });
    return [
      {
        title: 'Best simple rule for telling noise from chain',
        table: { head: ['Axis', 'Rule', 'Accuracy'], rows: rules },
        notes: [`Balanced accuracy on held-out samples, of ${NOISE_RULE_SAMPLES}. Chance is 50%.`],
      },
    ];
  },
};
