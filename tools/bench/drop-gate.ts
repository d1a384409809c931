// How often `--max-drop documents=0.1` passes, fails or cannot judge a stress run, and whether its advice settles it.

import type { Entry } from '../../analysis/entries.js';
import { dropLimit } from '../../analysis/gate/drop-limits.js';
import type { Finding } from '../../analysis/gate/verdict.js';
import { loadLimits } from '../../analysis/load-limits.js';
import { mean } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import { median, percent, printTable } from './figures.js';
import { simulatedStress } from './simulated-stress.js';

/** The chance that a test's call passes, with no load and with one. */
type Application = (test: number, isLoaded: boolean) => number;

const AXIS = { name: 'documents', unit: 'added tokens', least: 0 };
const DEFAULT_LOADS = [1000, 4000, 16_000];

const APPLICATIONS: Record<string, Application> = {
  Flawless: () => 1,
  'Sound at 85%': () => 0.85,
  'Sound at 70%': () => 0.7,
  'Sound, with half its tests at 70%': (test) => (test % 2 ? 0.7 : 1),
  'Falls from 85% to 65%': (_test, isLoaded) => (isLoaded ? 0.65 : 0.85),
  'Falls from 100% to 80%': (_test, isLoaded) => (isLoaded ? 0.8 : 1),
};

function runOf(name: string, tests: number, samples: number, seed: number): Entry {
  const random = stream('drop gate', name, tests, samples, seed);
  const passes = (test: number, load: number): boolean =>
    random() < (APPLICATIONS[name] as Application)(test, load > 0);
  return simulatedStress({ tests, samples, loads: DEFAULT_LOADS, passes })[0] as Entry;
}

const judged = (entry: Entry): Finding => dropLimit(entry, AXIS, 0.1) as Finding;

const shareOf = (findings: readonly Finding[], wanted: Finding['status']): string =>
  findings.length === 0 ? '-' : percent(mean(findings, ({ status }) => Number(status === wanted)));

export function printDropGateTable(runs: number): void {
  const rows = Object.keys(APPLICATIONS).flatMap((name) =>
    [12, 100].map((tests) => {
      const first = range(runs).map((seed) => {
        const entry = runOf(name, tests, 1, seed);
        return { ...judged(entry), broke: loadLimits(entry.results).limits.broke !== null };
      });
      const asked = first.flatMap((finding) => (finding.kind === 'unsettled drop' && finding.samples) || []);
      const again = asked.map((samples, seed) => judged(runOf(name, tests, samples, seed)));
      const statuses = ['pass', 'fail', 'unjudged'] as const;
      return [
        name,
        String(tests),
        ...statuses.map((status) => shareOf(first, status)),
        asked.length > 0 ? String(median(asked)) : '-',
        ...statuses.map((status) => shareOf(again, status)),
        percent(mean(first, ({ broke }) => Number(broke))),
      ];
    }),
  );
  const answers = ['Pass', 'Fail', 'Cannot judge'];
  printTable(
    `--max-drop documents=0.1 in ${runs} stress runs at the default size, and in a new run with the samples that it asks for`,
    [
      'Application',
      'Tests',
      ...answers,
      'Samples asked',
      ...answers.map((each) => `Then: ${each.toLowerCase()}`),
      'Says "broke"',
    ],
    rows,
  );
}
