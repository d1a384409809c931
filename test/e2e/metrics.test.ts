import { expect, test } from 'vitest';
import { application, profilesIn } from '../support/applications.js';
import { lockerTests } from '../support/stress.js';

test('each metric has its own curve and gate, in results and in a snapshot', async () => {
  const assert = [
    { type: 'assert-set', metric: 'Format', assert: [{ type: 'starts-with', value: 'Code:' }] },
    { type: 'javascript', value: 'output.length < 12', metric: 'brief', weight: 0 },
  ];
  const tests = lockerTests(12).map((each) => ({ ...each, assert: [{ ...each.assert[0], metric: 'faithful' }] }));
  // Under load it keeps its format, and loses its answer.
  const app = await application(
    { m: ({ code, isLoaded }) => `Code: ${isLoaded ? 'some other one' : code}` },
    { tests, defaultTest: { assert } },
  );
  expect((await app.stress()).stdout).toContain('"faithful" held at 0, broke at 300; "Format" held at 300');
  await app.cli('snapshot', 'stress.json', '--out', 'kept.json');

  for (const file of ['stress.json', 'kept.json']) {
    const { metrics } = (await profilesIn(app, file)).m;
    const figures = Object.entries(metrics).map(([name, { score, curves }]) => [
      name,
      score,
      curves.documents.points.map((point) => point.score),
    ]);
    // A test has one row at load 0, and three under load.
    expect(figures).toEqual(
      [
        ['brief', 0.25, [1, 0]],
        ['Format', 1, [1, 1]],
        ['faithful', 0.25, [1, 0]],
      ].sort(([a], [b]) => a.localeCompare(b)),
    );
    const exitOf = async (...flags) => (await app.cli('check', file, ...flags)).code;
    expect(await exitOf('--min', 'Format=1', '--max-drop', 'format=0.1')).toBe(0);
    expect(await exitOf('--min', 'faithful=0.5')).toBe(1);
    expect(await exitOf('--max-drop', 'faithful=0.1')).toBe(1);
    expect(await exitOf('--min', 'faithfull=0.5')).toBe(2);
  }
  for (const format of ['csv', 'html'])
    expect((await app.cli('report', 'stress.json', '--format', format)).stdout).toContain('faithful');
});
