// What the terminal and a Markdown comment show without --full.
import { describe, expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { render } from '../../report/formats/render.js';
import { simulatedStress } from '../../tools/bench/simulated-stress.js';
import { project } from '../support/project.js';
import { asFile, entries, reportOn, run } from '../support/results.js';

const SCREEN = { columns: 120, lines: 36 };
const heightOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .reduce((height, line) => height + Math.max(1, Math.ceil(line.length / SCREEN.columns)), 0);

const ROWS = [...attentionTests({ samples: 2 }), ...trackingTests({ samples: 2, tasks: ['*_short'] })];
const forgetful = (at) => run(`model ${at}`, ROWS, { kind: 'forgetful', rate: at / 100 });
const stressed = (tests, passes) => reportOn(simulatedStress({ tests, samples: 1, loads: [1000, 4000], passes }));

describe.each(['text', 'markdown'])('%s', (format) => {
  test.each([
    ['one model', () => reportOn(entries(forgetful(3)))],
    ['16 models', () => reportOn(entries(Array.from({ length: 16 }, (_, at) => forgetful(at)).flat()))],
    ['200 broken tests', () => stressed(200, (test, load) => test > 20 && load < 4000)],
  ])('on %s fits a screen, and says where the rest is', async (_, report) => {
    const text = await render(report(), format);
    // Markdown's blank lines and table rules take no room once it is rendered.
    expect(heightOf(format === 'text' ? text : text.replace(/^(\| ?:?---.*)?\n/gm, ''))).toBeLessThanOrEqual(
      SCREEN.lines,
    );
    expect(text).toMatch(/--out report.html\n.*add --full/);
  });
});

test('--full gives the tables, and the commands name the file so that a shell can run them', async () => {
  const { cli, write } = project();
  write("Ada's run.json", asFile(forgetful(3)));
  const brief = await cli('report', "Ada's run.json");
  const full = await cli('report', "Ada's run.json", '--full');
  expect(brief.stdout).toContain(`npx promptfoo-attention report 'Ada'\\''s run.json' --out report.html`);
  expect(brief.stdout).not.toContain('Score against load');
  expect(full.stdout).toContain('Score against load');
});

test('tests that fail with no load are named as that, and are not misses or breaks', async () => {
  const report = stressed(12, (test) => test > 2);
  const sentence = '3 tests fail as written, and are in no curve: "test 0", "test 1" and "test 2".';
  expect(await render(report, 'text')).toContain(sentence);
  const html = await render(report, 'html');
  expect(html).toContain(sentence.replaceAll('"', '&quot;'));
  expect(html).not.toContain('Worst misses');
  expect(report.providers[0].broken).toEqual([]);
});

test('a Markdown comment that quotes tests says so', async () => {
  expect(
    await render(
      stressed(12, (_, load) => load === 0),
      'markdown',
    ),
  ).toContain('Add --public');
  expect(
    await render(
      stressed(12, () => true),
      'markdown',
    ),
  ).not.toContain('Add --public');
});
