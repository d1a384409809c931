// Inputs on which a report could mislead.
import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { errorLines } from '../../analysis/error-lines.js';
import { publicEntries } from '../../analysis/public.js';
import { attentionTests, geometryTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { buildReport } from '../../report/build-report.js';
import { FORMATS } from '../../report/formats/render.js';
import { snapshotText } from '../../report/write-snapshot.js';
import { SUITES } from '../../suites/list.js';
import { project } from '../support/project.js';
import { asFile, entries, grade, renderAll, reportOn, resultsIn, run } from '../support/results.js';

const { write } = project({ linked: false });
const ROWS = geometryTests({ samples: 8 });
const SOLVER = { kind: 'solver' };
const solved = ({ vars }) => play(vars.prompt, SOLVER);
const report = (...runs) => reportOn(entries(...runs));
const text = (...runs) => renderAll(report(...runs), 'text');

describe('ranking', () => {
  const honest = run('honest', ROWS, { kind: 'ignores-transforms' });
  const easyOnly = (label) =>
    run(label, ROWS, (row) => (row.metadata.task === 'selective_short' ? solved(row) : { error: 'Bad gateway' }));
  const ladder = run('ladder', geometryTests({ tasks: ['shifting_ladder'], samples: 1 }), SOLVER);

  test('providers with only the easy rows, or only a ladder, are listed apart with the reason', async () => {
    const shown = report(
      honest,
      easyOnly('easy 1'),
      easyOnly('easy 2'),
      ladder,
      run('down', ROWS, () => ({ error: 'No' })),
    );
    expect([shown.leaderboards.geometry.map(({ label }) => label), shown.providers[0].label]).toEqual([
      ['honest'],
      'honest',
    ]);
    expect(shown.apart.geometry).toEqual([
      { label: 'down', reason: 'every call failed' },
      ...['easy 1', 'easy 2'].map((label) => ({
        label,
        reason: 'it has a score on only 16 of the 144 rows, because its other calls failed',
      })),
      { label: 'ladder', reason: 'it ran only opt-in tasks, and the others ran the standard ones' },
    ]);
    expect(shown.best.selective_short.labels).toEqual(['honest']);
    for (const format of FORMATS) expect(await renderAll(shown, format)).toContain('only 16 of the 144 rows');
  });

  test('two interrupted runs do not push a whole one off the board, and one lost call costs no rank', () => {
    const partial = (label) => run(label, ROWS.slice(0, 32), SOLVER);
    const unlucky = run('unlucky', ROWS, (row) => (row === ROWS[3] ? { error: 'Timeout' } : solved(row)));
    const ranked = (...runs) => report(...runs).leaderboards.geometry.map(({ label }) => label);
    expect([ranked(honest, partial('a'), partial('b')), ranked(honest, unlucky)]).toEqual([
      ['honest'],
      ['unlucky', 'honest'],
    ]);
  });

  test('of 16 models a step apart, those far from the leader are behind it', () => {
    const step = (at) =>
      run(`m${at}`, ROWS, (row) => ((ROWS.indexOf(row) * 37) % 144 < 3 * at ? 'No idea' : solved(row)));
    const { geometry } = report(...Array.from({ length: 16 }, (_, at) => step(at))).leaderboards;
    expect(geometry.slice(0, -1).filter(({ aheadOfNext }) => aheadOfNext)).toEqual([]);
    expect([geometry[1].behindLeader, geometry.slice(5).every(({ behindLeader }) => behindLeader)]).toEqual([
      false,
      true,
    ]);
    expect(geometry[15].gap.difference).toBeCloseTo(45 / 144);
  });

  test('a ladder beside the standard tasks is said to be left out, and absent axes are not described', async () => {
    const shown = report(run('a', geometryTests({ tasks: ['shifting_*', 'shifting_ladder'], samples: 1 }), SOLVER));
    expect(shown.warnings).toContain(
      'The geometry scores leave out the opt-in tasks, shifting_ladder. The curves and the table of tasks have them.',
    );
    for (const format of ['text', 'html'])
      expect(await renderAll(shown, format)).not.toMatch(/selective|sustained|distraction|lookalikes/i);
  });
});

test('errors that differ only in a number are one plain line', () => {
  const error = (at) =>
    `API error: 429 Too Many Requests\n${JSON.stringify({ error: { message: `Limit of 500 for "gpt-4o" reached. Try in ${at}.5s (req_${at}a).`, code: at } }, null, 2)}`;
  expect(errorLines(Array.from({ length: 128 }, (_, at) => error(at)))).toEqual([
    { message: 'API error: 429 Too Many Requests: Limit of 500 for "gpt-4o" reached. Try in N (N).', count: 128 },
  ]);
  expect(errorLines([...'aabbccdef']).map(({ count }) => count)).toEqual([2, 2, 2, 3]);
});

describe('cost, tokens and time', () => {
  const paid = (more, rows = ROWS.slice(0, 4)) =>
    rows.flatMap((row, at) =>
      run('dear', [row], () => ({ output: solved(row), ...more(at) }), {
        testIdx: at,
        latencyMs: [100, 9000, 300, 200][at],
      }),
    );

  test.each([
    [() => ({ cost: 0.5 }), /dear .* \$2\.00 +250 ms\n/],
    [() => ({ cost: 0, cached: true }), /dear .* cached +-\n/],
    [() => ({ cost: 0.5, cached: true }), /dear .* \$2\.00 +-\n/],
    [(at) => (at === 0 ? { cost: 0, cached: true } : { cost: 0.5 }), /dear .* \$1\.50 \+ cached +300 ms\n/],
  ])('the overview of case %# has its cost and median latency', async (more, line) => {
    expect((await text(paid(more))).split('Overview')[1]).toMatch(line);
  });

  test('a snapshot keeps the median latency, and no part of a price', async () => {
    const kept = snapshotText(
      entries(paid((at) => (at === 0 ? { cost: 0, cached: true } : { cost: 0.5 }))),
      SUITES,
      true,
    );
    expect(reportOn(entriesOf(await resultsIn([write('kept.json', kept)]))).providers).toMatchObject([
      { cost: null, latencyMs: 300 },
    ]);
  });

  test.each([
    ['Gemini', { prompt: 100, completion: 20, total: 170, completionDetails: { reasoning: 50 } }],
    ['OpenAI', { prompt: 100, completion: 70, total: 170, completionDetails: { reasoning: 50 } }],
  ])("%s's reply tokens hold its thinking once", (_, tokenUsage) => {
    expect(report(paid(() => ({ tokenUsage }))).providers[0].tokens.reply).toBe(4 * 70);
  });
});

describe('a slip that names a line', () => {
  const [row] = geometryTests({ axis: 'sustained', loads: [700], samples: 1 });
  const lines = row.vars.prompt.split('\n');
  // An offset of nothing is what leaving out that step comes to.
  const zeroed = (at) => play(lines.with(at, lines[at].replace(/\(.*\)/, '(0.0, 0.0, 0.0)')).join('\n'), SOLVER);
  const at = lines.findIndex(
    (line, index) =>
      index > 500 && line.includes('at offset') && grade(row, zeroed(index)).reason.includes(`line ${index + 1}`),
  );

  test('is quoted in the reason, and marked in its surroundings although the prompt is cut', async () => {
    expect(grade(row, zeroed(at)).reason).toContain(`[left out the step on line ${at + 1}: "${lines[at]}"]`);
    const shown = reportOn(entriesOf(await resultsIn([write('long.json', asFile(run('m', [row], () => zeroed(at))))])));
    const [{ misses, examples }] = shown.providers;
    for (const { prompt, lines: around } of [misses[0], examples['left-out-step'][0]]) {
      expect(prompt).not.toContain(lines[at]);
      expect(around.slice(0, 7)).toEqual(
        [-3, -2, -1, 0, 1, 2, 3].map((step) => ({ number: at + step + 1, text: lines[at + step], marked: step === 0 })),
      );
      expect(around.at(-1).text).toBe(lines.at(-1));
    }
    expect(await renderAll(shown, 'html')).toContain(`<span>${at + 1}</span><mark>${lines[at]}</mark>`);
  });

  test('has examples although its rows are not the worst, on bars of one scale', async () => {
    const mixed = run('mixed', ROWS, (each) =>
      play(each.vars.prompt, { kind: each.metadata.axis === 'selective' ? 'origin' : 'ignores-transforms' }),
    );
    const few = run('few', ROWS, (each) =>
      play(each.vars.prompt, { kind: each.metadata.task === 'selective_short' ? 'origin' : 'solver' }),
    );
    const shown = reportOn(entriesOf(await resultsIn([write('mixed.json', asFile([...mixed, ...few]))])));
    const { examples } = shown.providers.find(({ label }) => label === 'mixed');
    expect(Object.entries(examples).map(([slip, { length }]) => [slip, length])).toEqual([
      ['gave-origin', 2],
      ['skipped-transforms', 2],
    ]);
    expect(
      Array.from((await renderAll(shown, 'html')).matchAll(/<i style="width:([\d.]+)%"><\/i><span>(\d+)/g), (match) =>
        match.slice(1).join(),
      ),
    ).toEqual(['33.3,48', '100,144', '83.3,120']);
  });
});

describe.each(FORMATS)('in %s', (format) => {
  const rows = attentionTests({ seed: 'acme-q4', samples: 3, tasks: ['shifting_short'], dim: 2 });
  const reply = (row) =>
    row === rows[0]
      ? { error: `Cannot read: ${row.vars.prompt.slice(-200)}` }
      : `Secret reply. ${play(row.vars.prompt, { kind: 'origin' })}`;
  const own = (load) => ({
    provider: { id: 'https://app.test/ask?key=secret-key' },
    prompt: { label: 'Secret prompt {{context}}', raw: 'Secret prompt' },
    testCase: {
      metadata: {
        suite: 'stress',
        task: 'documents_stress',
        axis: 'documents',
        load,
        sample: '5',
        id: `documents_stress.${load}.5.0123456789ab.acme-q4`,
        protocol: '1',
        seed: 'acme-q4',
        variant: 'standard',
        scoring: 'promptfoo',
        sourceTest: 'Secret question',
      },
    },
    response: { output: 'Secret reply', metadata: { attentionAdded: 'Secret document' } },
    score: Number(load === '0'),
    gradingResult: { reason: 'Secret key' },
  });
  const read = () => resultsIn([write('acme-q4.json', asFile([...run('m', rows, reply), own('0'), own('100')]))]);

  test('a public report has no seed, id, prompt, key or reply, and the same scores', async () => {
    const [open, closed] = [buildReport(publicEntries(await read()), SUITES, true), reportOn(entriesOf(await read()))];
    const shown = (await renderAll(open, format)).replaceAll('\\', '');
    expect(shown).not.toMatch(/acme|secret|Point |q_00|\.\d+\.[0-9a-f]{12}/i);
    expect(shown).toContain('This is a public report.');
    expect(open.providers.map(({ suites, curves, broken }) => [suites, curves, broken.length])).toEqual(
      closed.providers.map(({ suites, curves, broken }) => [suites, curves, broken.length]),
    );
  });

  test('any other says what it gives away, and both say when, by what and with what they were made', async () => {
    const [open, closed] = [buildReport(publicEntries(await read()), SUITES, true), reportOn(entriesOf(await read()))];
    expect((await renderAll(closed, format)).replaceAll('\\', '')).toMatch(
      /gives away the seed.*your own tests.*Add --public/,
    );
    expect((await renderAll(closed, format)).includes('keys and replies of some rows')).toBe(
      ['html', 'json'].includes(format),
    );
    for (const each of [open, closed])
      for (const fact of [each.about.date, '0.1.0', 'protocol', 'dim=2'])
        expect(await renderAll(each, format)).toContain(fact);
    expect(Math.abs(Date.parse(open.about.date) - Date.now())).toBeLessThan(25 * 3600_000);
  });
});
