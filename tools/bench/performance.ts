// What the plugin itself costs in time, memory and tokens.
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gradeReply } from '../../assertions/call.js';
import { sum } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import type { Row } from '../../core/row.js';
import { rowsFor } from '../../core/rows.js';
import { countTokens } from '../../core/tokens.js';
import { inventNews } from '../../generators/distraction/invented-news.js';
import { type Player, play } from '../../providers/baseline/play.js';
import type { AttentionOptions } from '../../suites/exports.js';
import { attentionTests, geometryTests } from '../../suites/exports.js';
import { SUITES } from '../../suites/list.js';
import { tracking } from '../../suites/tracking.js';
import { percent, printMachine, printTable } from './figures.js';
import { type Probe, probe, scratch, scratchFile, timeEval } from './processes.js';

const ms = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
const mb = (value: number): string => `${value.toFixed(0)} MB`;
const PROMPTS = [{ label: 'attention', raw: '{{prompt}}' }];

/** The same prompts through promptfoo alone, with an instant provider and its cheapest assertion. */
function timeBare(rows: readonly Row[]): number {
  const tests = rows.map(({ vars, metadata }) => ({ vars, metadata, assert: [{ type: 'contains', value: 'Point' }] }));
  return timeEval({ prompts: PROMPTS, providers: ['echo'], tests });
}

function againstPromptfoo(): void {
  const startUp = timeBare(geometryTests().slice(0, 1));
  const players: [string, Player][] = [
    ['all right', { kind: 'solver' }],
    ['a quarter wrong', { kind: 'forgetful', rate: 0.035 }],
    ['all wrong', { kind: 'origin' }],
  ];
  const costs = [10, 100].flatMap((samples) => {
    const rows = geometryTests({ samples });
    const theirs = (timeBare(rows) - startUp) / (rows.length - 1);
    return players.map(([name, player]) => {
      const replies = rows.map(({ vars }) => play(vars.prompt, player));
      const ours =
        probe('generate and grade', scratchFile('replies.json', { options: { samples }, replies })).milliseconds /
        rows.length;
      return [`A row, of ${rows.length.toLocaleString('en')}: ${name}`, ms(ours), ms(theirs), percent(ours / theirs)];
    });
  });
  const imported = probe('import').milliseconds;
  printTable(
    'Generating and grading against promptfoo, each in a fresh process',
    ['', 'Plugin', 'promptfoo', 'Share'],
    [...costs, ['Import, against start-up', ms(imported), ms(startUp), percent(imported / startUp)]],
  );
}

function growth(): void {
  const pair = (name: string, small: AttentionOptions, large: AttentionOptions): string[] => {
    const [a, b] = [small, large].map((options) => probe('generate', JSON.stringify(options), 3));
    if (!a || !b) return [];
    const times = `${ms(a.milliseconds)}, ${ms(b.milliseconds)}`;
    return [
      name,
      times,
      (b.milliseconds / a.milliseconds).toFixed(1),
      `${mb(a.addedMb)}, ${mb(b.addedMb)}`,
      mb(b.peakMb),
    ];
  };
  printTable(
    'Generation at ten times the size',
    ['', 'Time', 'Ratio', 'Memory added', 'Peak'],
    [
      pair('1,800 and 18,000 geometry rows', { tasks: ['s*'], samples: 100 }, { tasks: ['s*'], samples: 1000 }),
      pair(
        'Depth 50 and 500, 200 rows',
        { axis: 'sustained', loads: [50], samples: 200 },
        { axis: 'sustained', loads: [500], samples: 200 },
      ),
      pair(
        '128 and 1,280 noise points, 200 rows',
        { axis: 'selective', loads: [128], samples: 200 },
        { axis: 'selective', loads: [1280], samples: 200 },
      ),
    ],
  );
}

/** Each tracking axis at its heaviest load, and at a tenth of that. */
function longRows(): void {
  const lines = Object.entries(tracking.axes).map(([axis, { most }]) => {
    const [a, b] = [Math.round(most / 10), most].map((load) =>
      probe('generate tracking', JSON.stringify({ axis, loads: [load], samples: 1 }), 3),
    ) as [Probe, Probe];
    const ratio = (b.milliseconds / a.milliseconds).toFixed(1);
    return [`${axis} ${most.toLocaleString('en')}`, ms(a.milliseconds), ms(b.milliseconds), ratio, mb(b.peakMb)];
  });
  printTable('One tracking row', ['Load', 'At a tenth', 'Time', 'Ratio', 'Peak'], lines);
}

function stress(): void {
  const lines = [100, 1000].map((tests) => {
    const { milliseconds, peakMb } = probe('stress', String(tests), 3);
    const stored = probe('stress and store', String(tests), 1).milliseconds;
    return [tests.toLocaleString('en'), ms(milliseconds), mb(peakMb), ms((stored - milliseconds) / (10 * tests))];
  });
  printTable(
    'Stress at the default loads, with the text of every row',
    ['Tests', 'Time', 'Peak', 'Then, to ask and store a row'],
    lines,
  );
}

function largePool(): void {
  const news = inventNews(stream('large pool'), 1000);
  const records = range(100_000).map((id) => ({
    id,
    title: `Story ${id}`,
    text: range(4)
      .map((part) => news[(id + 251 * part) % news.length]?.description)
      .join(' '),
  }));
  const files = {
    'pool.json': JSON.stringify({ data: records }),
    'pool.jsonl': records.map((record) => JSON.stringify(record)).join('\n'),
    'pool.csv': [
      'id,title,text',
      ...records.map(({ id, title, text }) => `${id},${title},"${text.replaceAll('"', '""')}"`),
    ].join('\n'),
  };
  const lines = Object.entries(files).map(([name, text]) => {
    writeFileSync(join(scratch, name), text);
    const { milliseconds, peakMb } = probe('pool', join(scratch, name), 3);
    return [name, mb(text.length / 1e6), ms(milliseconds), mb(peakMb)];
  });
  printTable('Stressing one test from a pool of 100,000 records', ['File', 'Size', 'Time', 'Peak'], lines);
}

function largeReplies(): void {
  const keys = SUITES.map((suite) => [suite, rowsFor([suite], { samples: 1 })[0]?.assert[0].config ?? {}] as const);
  const units = [
    'Point A = (1.5, -2, 3) + (0, 1, 0)\n',
    '[Answer q_001] ',
    '[Answer count] ',
    '[Answer ',
    '<think>',
    '(',
    '9',
    '1, ',
    'Is ',
    '{"a": ',
    '1. 22, not 23\n',
    'Point KB372 moves to (55, 630).\n',
  ];
  const slowest = (unit: string, length: number): number => {
    const output = unit.repeat(length / unit.length);
    const times = keys.map(([suite, key]) => {
      const start = performance.now();
      gradeReply(suite, { output }, key);
      return performance.now() - start;
    });
    return Math.max(...times);
  };
  printTable(
    'Grading a reply that repeats one text, in the slowest suite',
    ['Text', '0.5 MB', '5 MB'],
    units.map((unit) => [JSON.stringify(unit), ms(slowest(unit, 5e5)), ms(slowest(unit, 5e6))]),
  );
}

/** Real results, copied under other labels and seeds until there are 50,000. */
function largeReport(): void {
  const providers = [{ id: 'package:promptfoo-attention:Baseline', config: { kind: 'forgetful' } }];
  timeEval({ prompts: PROMPTS, providers, tests: attentionTests() }, ['-o', 'one.jsonl'], 1);
  const lines = readFileSync(join(scratch, 'one.jsonl'), 'utf8').trim().split('\n');
  const path = join(scratch, 'large.jsonl');
  for (const index of range(50_000)) {
    const result = JSON.parse(lines[index % lines.length] as string);
    const copy = Math.floor(index / lines.length);
    const { metadata } = result.testCase;
    result.provider.label = `model ${copy % 16}`;
    const seed = String(copy >> 4);
    Object.assign(metadata, { seed, id: `${metadata.id.slice(0, -4)}${seed.padStart(4, '0')}` });
    appendFileSync(path, `${JSON.stringify(result)}\n`);
  }
  const { milliseconds, peakMb } = probe('report', path, 3);
  printTable(
    'An HTML report on 50,000 results of 16 models',
    ['JSONL', 'Time', 'Peak'],
    [[mb(statSync(path).size / 1e6), ms(milliseconds), mb(peakMb)]],
  );
}

function tokens(): void {
  const runs = ['s*', 'distraction_*', 'selective_ladder', 'sustained_ladder', 'shifting_ladder', 'distraction_ladder'];
  const line = (pattern: string): string[] => {
    const rows = attentionTests({ tasks: [pattern] });
    const name = pattern.endsWith('*') ? `${rows[0]?.metadata.suite} suite` : pattern;
    return [name, String(rows.length), sum(rows, ({ vars }) => countTokens(vars.prompt)).toLocaleString('en')];
  };
  printTable('Prompt tokens at the default samples', ['', 'Rows', 'Tokens'], runs.map(line));
}

printMachine();
// Name parts to run only those: npm run bench -- longRows
const wanted = process.argv.slice(2);
for (const part of [againstPromptfoo, growth, longRows, stress, largePool, largeReplies, largeReport, tokens])
  if (wanted.length === 0 || wanted.includes(part.name)) part();
