import { mean } from '../../core/groups.js';
import { formatMeasured, formatPromise } from '../../core/ledger.js';
import { ABSENT, hasContent, type Section } from '../../core/table.js';
import { fixed, percent, plural } from '../../core/text.js';
import type { Audit } from './audit.js';

const FAULTS_SHOWN = 20;

export function auditSections({ suites, rows, measures, ledger, players, sections: more }: Audit): Section[] {
  const { worst, faults } = ledger;
  const figures = measures.flatMap((measure) => {
    const { value, checks } = worst.get(measure) ?? {};
    if (value === undefined) return [];
    return [
      [
        measure.name,
        value === Number.POSITIVE_INFINITY ? 'another label' : formatMeasured(measure, value),
        formatPromise(measure),
        String(checks),
      ],
    ];
  });
  const meanCell = (scores: readonly number[] | undefined): string =>
    scores ? fixed(mean(scores, Number), 3) : ABSENT;
  const playerRows = [...players].map(([name, { scores, misses, named }]) => [
    name,
    ...suites.map((suite) => meanCell(scores.get(suite))),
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
      table: { head: ['Player', ...suites, 'Misses', 'Named'], rows: playerRows },
      notes: ["Named: the misses that got the player's own slip's name, or for random answers any name."],
    },
    ...more,
    faults.length === 0
      ? { title: 'PASS', notes: [`Every guarantee holds on all ${plural(rows, 'row')}.`] }
      : {
          title: `FAIL: ${plural(faults.length, 'fault')}`,
          notes: [...listed, 'See a row with "promptfoo-attention show ROW_ID" and the same options.'],
        },
  ];
  return sections.filter(hasContent);
}
