import { readdirSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { exampleProject } from '../support/examples.js';
import { ROOT } from '../support/project.js';
import { promptOf } from '../support/server.js';

test.each(readdirSync(`${ROOT}/examples`).filter((name) => name.endsWith('.yaml')))(
  '%s runs, with a high output cap',
  async (name) => {
    const folder = await exampleProject();
    // A config that gates would not pass a part of its rows.
    const few = load(folder.read(name)).metadata?.attention ? [] : ['--filter-first-n', '3'];
    const { code, results, all } = await folder.evaluate('-c', name, ...few);
    // The hook exits 2 on a part of a run.
    expect(code, all).toBe(few.length > 0 && folder.read(name).includes('afterAll') ? 2 : 0);
    expect(new Set(results.map(({ score }) => score))).toEqual(new Set([1]));
    for (const { text } of folder.server.requests) expect(text).toMatch(/"(max_\w*tokens|num_predict)":16000/);
    if (name === 'system-prompts.yaml') expect(all).toMatch(/gpt-4o-mini \/ careful[\s\S]*gpt-4o-mini \/ terse/);
  },
);

test("inside a project's config, neither side's prompts, assertions or rewrites reach the other", async () => {
  const folder = await exampleProject();
  const config = load(folder.read('inside-your-config.yaml'));
  Object.assign(config.defaultTest, {
    threshold: 0.9,
    options: { prefix: 'PREFIX ', suffix: ' SUFFIX', transform: 'output.slice(0, 5)' },
  });
  Object.assign(config.tests[1].config, { tasks: ['sustained_short'], samples: 1, passScore: 1 });
  folder.write('promptfooconfig.yaml', config);
  const { code, results } = await folder.evaluate();
  const ours = results.filter(({ testCase }) => testCase.metadata?.suite);
  expect([code, results.length]).toEqual([0, 3]);
  expect(ours.map(({ score, gradingResult }) => [score, gradingResult.componentResults.length])).toEqual([
    [1, 1],
    [1, 1],
  ]);
  expect(folder.server.requests.map(promptOf).sort()).toEqual(
    ['PREFIX Say hello to Ada. SUFFIX', ...ours.map(({ vars }) => vars.prompt)].sort(),
  );
  expect((await folder.report('results.json')).providers).toMatchObject([{ calls: 2 }]);
});

test("the workflow's steps shard, merge, summarise and gate", async () => {
  const folder = await exampleProject();
  const { jobs } = load(folder.read('github-actions.yml'));
  const step = (job, name, env) =>
    folder.shell(job.steps.find((each) => each.name === name).run, { GITHUB_STEP_SUMMARY: 'summary.md', ...env });
  const look = (key) => step(jobs.key, 'Look for the key', { OPENAI_API_KEY: key, GITHUB_OUTPUT: 'output' });
  expect(await look('')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^::notice::.*skipped/) });
  await look('test');
  expect([folder.read('output'), jobs.shard.if]).toEqual(['present=true\n', "needs.key.outputs.present == 'true'"]);
  for (const part of jobs.shard.strategy.matrix.shard)
    expect((await step(jobs.shard, 'Evaluate', { PART: part, SHARD: `${part}/4` })).code).toBe(0);
  await step(jobs.report, 'Report');
  expect(folder.read('summary.md')).toContain('| 1 | production | 1.000 | 0.88 to 1.00 | 180 |');
  expect((await step(jobs.report, 'Gate')).code).toBe(0);
  await folder.shell('cp new/attention-baseline.json .');
  expect(await step(jobs.report, 'Gate')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('geometry: no change'),
  });
  await folder.shell('rm shard-3.jsonl');
  expect(await step(jobs.report, 'Gate')).toMatchObject({ code: 2, stdout: expect.stringContaining('shard 3/4') });
});
