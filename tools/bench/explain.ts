// How often `explain` is right, and what it costs, on simulated applications. Usage: npm run bench:explain -- [SEED]
import { mean } from '../../core/groups.js';
import { integer, range, stream } from '../../core/random.js';
import { median, percent, printTable } from './figures.js';
import {
  blamedBy,
  explained,
  isRight,
  type Kind,
  PLANTERS,
  type Simulated,
  simulatedBreak,
} from './simulated-breaks.js';
import { type RemedySetting, triedRemedies } from './simulated-remedies.js';

const RUNS = 1000;
const seed = process.argv[2] ?? '0';
const shareOf = <T>(all: readonly T[], holds: (each: T) => unknown): string =>
  percent(mean(all, (each) => Number(Boolean(holds(each)))));

/** Zeller and Hildebrandt's ddmin, with their cache of results. It has no controls, so it only gives a small failing set. */
function ddmin({ answer, broken }: Simulated): number[] {
  const known = new Map<string, boolean>();
  const fails = (kept: number[]): boolean =>
    known.get(kept.join()) ?? (known.set(kept.join(), !answer({ kept }).passed).get(kept.join()) as boolean);
  let set = range(broken.items.length);
  for (let parts = 2; set.length > 1; ) {
    const current = set;
    const chunks = range(parts).map((at) =>
      current.slice(Math.floor((at * current.length) / parts), Math.floor(((at + 1) * current.length) / parts)),
    );
    const subset = chunks.find(fails);
    const complement = subset
      ? undefined
      : chunks.map((chunk) => current.filter((at) => !chunk.includes(at))).find(fails);
    if (!subset && !complement && parts >= current.length) break;
    set = subset ?? complement ?? current;
    parts = subset ? 2 : Math.min(set.length, complement ? Math.max(2, parts - 1) : 2 * parts);
  }
  return set;
}

function accuracy(kind: Kind, noise: number): string[] {
  const runs = range(RUNS).map((run) => {
    const random = stream(seed, kind, noise, run);
    const planted = simulatedBreak(random, kind, integer(random, 10, 200), noise);
    return { planted, finding: explained(planted) };
  });
  return [
    shareOf(runs, ({ finding, planted }) => isRight(finding, planted)),
    shareOf(runs, ({ finding, planted }) => blamedBy(finding).some((at) => !planted.culprits.includes(at))),
    String(median(runs.map(({ finding }) => finding.calls))),
  ];
}

printTable(
  `Causes, among 10 to 200 items, in ${RUNS} runs each`,
  ['Planted', 'Right', 'Innocent blamed', 'Median calls', 'With 10% noise: right', 'Innocent blamed', 'Median calls'],
  (Object.keys(PLANTERS) as Kind[]).map((kind) => [kind, ...accuracy(kind, 0), ...accuracy(kind, 0.1)]),
);

const METHODS = { explain: (planted: Simulated) => blamedBy(explained(planted)), ddmin };
printTable(
  'Among 100 items, beside plain delta debugging',
  ['Planted', 'Noise', 'Method', 'Right items', 'Median calls', 'Median tokens'],
  (['one item, quoted', 'one item', 'two together'] as const).flatMap((kind) =>
    [0, 0.1].flatMap((noise) =>
      Object.entries(METHODS).map(([name, method]) => {
        const runs = range(RUNS).map((run) => simulatedBreak(stream(seed, 'cost', run), kind, 100, noise));
        const right = shareOf(
          runs,
          (planted) => method(planted).toSorted().join() === planted.culprits.toSorted().join(),
        );
        const medians = (['calls', 'tokens'] as const).map((unit) =>
          median(runs.map(({ spent }) => spent[unit])).toLocaleString('en'),
        );
        return [kind, percent(noise), name, right, ...medians];
      }),
    ),
  ),
);

const SETTINGS: RemedySetting[] = [
  { builtIn: 5, own: 0, gain: 0 },
  { builtIn: 20, own: 0, gain: 0 },
  { builtIn: 5, own: 10, gain: 0 },
  { builtIn: 5, own: 0, gain: 0.3 },
  { builtIn: 5, own: 1, gain: 0.3 },
  { builtIn: 5, own: 0, gain: 0.3, harms: true },
];
printTable(
  'Remedies',
  [
    'Competing',
    'Own prompts',
    'True gain',
    'Harms load 0',
    'Any confirmed',
    'The planted one confirmed',
    'Confirmed, and no harm named',
  ],
  SETTINGS.map((setting) => {
    const { builtIn, own, gain, harms = false } = setting;
    const runs = range(RUNS).map((run) => triedRemedies(stream(seed, JSON.stringify(setting), run), setting));
    const planted = runs.map((tried) => tried[builtIn - 1]);
    return [
      ...[builtIn, own, gain, harms].map(String),
      shareOf(runs, (tried) => tried.some(({ confirmed }) => confirmed)),
      shareOf(planted, (remedy) => remedy?.confirmed),
      harms ? shareOf(planted, (remedy) => remedy?.confirmed && remedy.unloaded?.harmed.length === 0) : '-',
    ];
  }),
);
