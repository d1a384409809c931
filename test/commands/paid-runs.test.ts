// Nothing that was paid for is lost.
import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resultBytes } from '../../stress/cost.js';
import { application, ONE_LOAD, PROMPT, profilesIn, refusal } from '../support/applications.js';
import { project } from '../support/project.js';
import { lockerTests } from '../support/stress.js';

test('every paid run is kept, also by a run that dies', async () => {
  let isLockedOut = false;
  const app = await application(
    { m: ({ code }) => (isLockedOut ? refusal(401, 'Bad key') : code) },
    { tests: lockerTests(2) },
  );
  await app.cli('stress', ...ONE_LOAD);
  const first = app.read('stress.json');
  expect((await app.cli('stress', ...ONE_LOAD, '--axis', 'turns')).stderr).toMatch(
    /The earlier run is now stress\.20[\d-]+T[\d-]+\.json/,
  );
  const second = app.read('stress.json');
  isLockedOut = true;
  expect(await app.cli('stress', ...ONE_LOAD)).toMatchObject({ code: 2, all: expect.stringContaining('Bad key') });
  const files = readdirSync(app.folder).filter((name) => /^stress.*json$/.test(name));
  expect(files.map(app.read)).toEqual(expect.arrayContaining([first, second]));
  expect((await app.cli('check', 'stress.json')).code).toBe(2);
});

const chinese = (at, length) =>
  Array.from({ length }, (_, place) => String.fromCodePoint(0x4e00 + ((at * 7919 + place * 31) % 20_000))).join('');

function chineseProject(tests, metadata = '{}') {
  const folder = project();
  folder.write(
    'app.mjs',
    `export default class { id() { return 'app'; } async callApi() { return { output: 'Fine', metadata: ${metadata} }; } }`,
  );
  folder.write('promptfooconfig.yaml', {
    prompts: [PROMPT],
    providers: ['file://app.mjs'],
    tests: Array.from({ length: tests }, (_, at) => ({
      vars: { question: `问题${at}？`, context: chinese(at, 400) },
      assert: [{ type: 'equals', value: 'Fine' }],
    })),
  });
  return folder;
}

test('the results of a run in Chinese are no larger than was foreseen', async () => {
  const folder = chineseProject(60);
  const { code, stderr } = await folder.cli(
    'stress',
    '--var',
    'context',
    '--loads',
    '4k,16k',
    '--positions',
    'end',
    '--no-probe',
  );
  expect(code, stderr).toBe(0);
  expect((await profilesIn(folder)).app).toMatchObject({ calls: 180, limits: { documents: { held: 16_000 } } });
  expect(statSync(folder.path('stress.json')).size).toBeLessThan(resultBytes({ calls: 180, tokens: 60 * 22_000 }));
});

test('results that turn out too large for JSON are kept as JSONL', async () => {
  const folder = chineseProject(2, "{ trace: 'a b '.repeat(3.3e6) }");
  expect(await folder.cli('stress', ...ONE_LOAD)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('The rows are in stress.jsonl'),
  });
  expect(statSync(folder.path('stress.jsonl')).size).toBeGreaterThan(200e6);
});
