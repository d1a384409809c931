import { SUITES } from '../generators/task.js';
import { ABSENT, fixed, plural } from '../report/formats/figures.js';
import { hasContent, type Section } from '../report/formats/table.js';
import { mean } from '../report/stats/groups.js';
import { type Audit, NOISE_RULE_SAMPLES } from './audit.js';
import { sayMeasured, sayPromise } from './ledger.js';
import { MEASURES } from './measures.js';

const FAULTS_SHOWN = 20;

const percent = (share: number): string => `${fixed(100 * share, 1)}%`;

export function auditSections({ rows, ledger, showings, noiseRules }: Audit): Section[] {
  const { worst, faults } = ledger;
  const figures = Object.values(MEASURES).flatMap((measure) => {
    const { value, checks } = worst.get(measure) ?? {};
    if (value === undefined) return [];
    return [
      [
        measure.name,
        value === Number.POSITIVE_INFINITY ? 'another label' : sayMeasured(measure, value),
        sayPromise(measure),
        String(checks),
      ],
    ];
  });
  const players = showings.map(({ player, scores, misses, named }) => [
    player,
    ...SUITES.map((suite) =>
      scores[suite].length > 0
        ? fixed(
            mean(scores[suite], (score) => score),
            3,
          )
        : ABSENT,
    ),
    String(misses),
    misses > 0 ? percent(named / misses) : ABSENT,
  ]);
  const listed = faults.slice(0, FAULTS_SHOWN).map(({ row, text }) => `${row}: ${text}`);
  const sections: Section[] = [
    {
      title: 'Guarantees, checked from the prompt text',
      table: { head: ['Measure', 'Worst', 'Promised', 'Checks'], rows: figures },
    },
    {
      title: 'Baselines (simulated, not models)',
      table: { head: ['Player', ...SUITES, 'Misses', 'Named'], rows: players },
      notes: ["Named: the misses that got the player's own slip's name, or for random answers any name."],
    },
    {
      title: 'Best simple rule for telling noise from chain',
      table: {
        head: ['Axis', 'Rule', 'Accuracy'],
        rows: [...noiseRules].map(([axis, rule]) => [axis, rule.feature, percent(rule.accuracy)]),
      },
      notes: [`Balanced accuracy on held-out samples, of ${NOISE_RULE_SAMPLES}. Chance is 50%.`],
    },
    faults.length === 0
      ? { title: 'PASS', notes: [`Every guarantee holds on all ${plural(rows, 'row')}.`] }
      : {
          title: `FAIL: ${plural(faults.length, 'fault')}`,
          notes: [...listed, 'See a row with "promptfoo-attention show ROW_ID" and the same options.'],
        },
  ];
  return sections.filter(hasContent);
}
