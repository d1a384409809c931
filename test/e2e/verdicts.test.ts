// What `stress`, `check` and the hooks conclude about applications with one planted fault each.
import { cpSync } from 'node:fs';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { application, lineOf, profilesIn, read } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { project, ROOT } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

const GATE = ['check', 'stress.json', '--max-drop', 'documents=0.1'];
const _HOOKS = ['file://attention.mjs:beforeAll', 'file://attention.mjs:afterAll'];
const _EXPORTS = "export * from 'promptfoo-attention';\n";
const flawless = ({ code }) => code;
const brittle = ({ code, isLoaded }) => (isLoaded ? 'No idea' : code);

describe('a row passes or fails, whatever the mean of its scores', () => {
  const graded = { type: 'javascript', value: "output.startsWith('K') ? 5 : 1", threshold: 4 };
  const many = Array.from({ length: 39 }, (_, at) => ({ type: 'not-contains', value: `banned${at}` }));
  test.each([
    ['a score of 5 or 1', () => [graded]],
    ['one of 40 assertions', (own) => [...own, ...many]],
  ])('%s', async (_name, assertions) => {
    const tests = lockerTests(12).map((each) => ({ ...each, assert: assertions(each.assert) }));
    const app = await application({ brittle }, { tests });
    await app.stress({ positions: 'end' });
    expect((await profilesIn(app)).brittle).toMatchObject({
      curves: { documents: { points: [{ score: 1 }, { score: 0 }], drop: { difference: 1 } } },
      limits: { documents: { held: 0, broke: 300, unit: 'added tokens' } },
    });
    expect((await app.cli(...GATE)).code).toBe(1);
  });
});

describe('replies that are cut off, or that a transform cannot read', async () => {
  const cutOff = (text) => completion(text, { finish: 'length' });
  const app = await application({
    flawless,
    loops: ({ code, isLoaded, locker }) => (isLoaded && locker < 5 ? cutOff(`${code} ${code} ${code}`) : code),
    terse: ({ code }) => cutOff(code),
    wordy: ({ code, isLoaded, locker }) => (isLoaded || locker === 0 ? cutOff(code) : code),
    prose: ({ code, isLoaded }) => (isLoaded ? `It is ${code}` : JSON.stringify({ a: code })),
    unready: ({ code, locker }) => (locker < 3 ? 'No idea' : code),
  });
  const withTransform = (each) => (each.label === 'prose' ? { ...each, transform: 'JSON.parse(output).a' } : each);
  app.configure({ providers: app.providers.map(withTransform) });
  const run = await app.stress();
  const gate = await app.cli(...GATE);
  const profiles = await profilesIn(app);
  const full = await app.cli('report', 'stress.json', '--full');

  test('a flawless application passes at the default size', () => {
    expect(run.code, run.all).toBe(0);
    expect(lineOf(gate, 'flawless')).toMatch(/^PASS .* on these 12 tests/);
    expect(profiles.flawless.limits.documents).toEqual({ held: 300, broke: null, unit: 'added tokens' });
  });

  test('tests that loop to the cap broke, by being cut off', () => {
    expect(profiles.loops.curves.documents.drop.difference).toBeCloseTo(5 / 12);
    expect(profiles.loops.broken).toMatchObject(
      Array(5).fill({ cause: 'cut off', after: expect.stringContaining('K') }),
    );
    expect(lineOf(gate, 'loops')).toMatch(/^FAIL .*15 were cut off/);
    expect(run.stdout).toMatch(/loops +documents +held at 0, broke at 300 .*5 broke by being cut off/);
  });

  test('an application whose every reply ends at its cap, and passes, is not blamed', () => {
    expect(lineOf(gate, 'terse')).toMatch(/^PASS/);
  });

  test('one test that ends at its cap with no load excuses no other', () => {
    expect(profiles.wordy.curves.documents.drop.difference).toBeCloseTo(11 / 12);
  });

  test('tests whose transform throws broke, and are no errors', () => {
    expect(profiles.prose).toMatchObject({
      errors: 0,
      broken: Array(12).fill({ cause: 'transform threw', reason: expect.stringContaining('not valid JSON') }),
    });
    expect(lineOf(gate, 'prose')).toMatch(/^FAIL .*drop of 1.00.*transform threw/);
  });

  test('tests that fail as written are named apart, and are in no curve', () => {
    expect(profiles.unready).toMatchObject({
      curves: { documents: { points: [{ score: 1, rows: 9 }, { score: 1 }] } },
      misses: [],
    });
    expect(run.stdout).toMatch(/unready .* 9; 3 more fail as written/);
    expect(full.stdout).toMatch(/unready, .* on these 9 tests.* 3 tests fail as written.*code of locker 2\?/);
  });

  test('a snapshot gives the same limits and verdicts', async () => {
    await app.cli('snapshot', 'stress.json', '--out', 'kept.json');
    const limits = (all) => Object.values(all).map((profile) => profile.limits);
    expect(limits(await profilesIn(app, 'kept.json'))).toEqual(limits(profiles));
    const again = await app.cli(...GATE.with(1, 'kept.json'));
    for (const name of Object.keys(profiles))
      expect(lineOf(again, name).slice(0, 4)).toBe(lineOf(gate, name).slice(0, 4));
  });

  test('--hold sets what a load must keep', async () => {
    const { providers } = await app.report('stress.json', '--hold', '0.5');
    expect(providers.find(({ label }) => label === 'loops').limits.documents).toMatchObject({ held: 300, broke: null });
  });
});

describe('examples/support, whose script breaks at 300 added tokens', () => {
  const folder = project();
  cpSync(`${ROOT}/examples/support`, folder.folder, { recursive: true });

  test('runs with one command. Every format has the loads that held and broke, and none states a load between them', async () => {
    expect((await folder.cli('stress')).stdout).toContain('held at 250, broke at 1,000');
    const [{ simulated, broken }] = (await folder.report('stress.json')).providers;
    expect(simulated).toBe(true);
    expect(broken.map(({ positions }) => positions.join())).toEqual(Array(12).fill('middle'));
    for (const format of ['text', 'markdown', 'html']) {
      const { stdout } = await folder.cli('report', 'stress.json', '--format', format);
      expect(stdout).toMatch(/held at 250, broke at 1,000/i);
      expect(stdout).not.toMatch(/falls to 0\.\d/i);
    }
    expect((await folder.cli('report', 'stress.json', '--format', 'csv')).stdout).toMatch(
      /,held,documents,250,.*\n.*,broke,documents,1000,/,
    );
  });

  test.each([
    ['200,250,500', 250, 500],
    ['2k,8k', 0, 2000],
  ])('with loads %s, the limits and the interval of the span are the gap', async (loads, held, broke) => {
    await stressInLibrary(folder, {
      ...load(folder.read('promptfooconfig.yaml')).defaultTest.metadata.attention,
      loads,
    });
    const [{ limits, curves }] = (await folder.report('stress.json')).providers;
    expect(limits.documents).toMatchObject({ held, broke });
    expect(curves.documents.spans[0]).toMatchObject({ low: { load: held }, high: { load: broke } });
  });
});

test('an application that cuts its context in transformVars gets no verdict on loads that it would never send', async () => {
  const defaultTest = { options: { transformVars: '({ context: vars.context.slice(0, 200) })' } };
  const app = await application({ flawless }, { defaultTest });
  await expect(app.stress()).rejects.toThrow('its transformVars cuts context');
  expect(app.server.requests).toEqual([]);
});

test("an application that trims its own prompt has not overflowed, though a model's server that does so has", async () => {
  const server = await serve(({ json }) => {
    const { text, code } = read(json.prompt ?? json.messages[0].content);
    const tokens = Math.min(512, Math.round(text.length / 4));
    const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
    return json.prompt ? { body: { code, tokens } } : { body: { ...completion(code).body, usage } };
  });
  const transformResponse = '({ output: json.code, tokenUsage: { prompt: json.tokens } })';
  const config = { url: server.url, method: 'POST', body: { prompt: '{{prompt}}' }, transformResponse };
  const app = await application(
    {},
    { providers: [{ id: 'http', label: 'reranks', config }, openai(server, 'model')], tests: lockerTests(3) },
  );
  await app.stress({ loads: [200, 1000, 3000], probe: false });
  const { reranks, model } = await profilesIn(app);
  expect(reranks).toMatchObject({ overflows: 0, limits: { documents: { held: 3000, broke: null } } });
  expect(model).toMatchObject({ overflows: 18, limits: { documents: { held: 200, broke: null } } });
});
