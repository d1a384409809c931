import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { gradeTracking, trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { binOf, project, ROOT, start } from '../support/project.js';
import { completion, promptOf, serve } from '../support/server.js';

const README = readFileSync(`${ROOT}/README.md`, 'utf8');
const blocks = (language) =>
  Array.from(README.matchAll(new RegExp(`\`\`\`${language}\n([^\`]*)\`\`\``, 'g')), (match) => match[1]);

/** Answers as the solver, in the format of whichever service was called. */
function anyService({ url, json }) {
  const content = json.input ?? json.messages.at(-1).content;
  const text = play(Array.isArray(content) ? content[0].text : content, { kind: 'solver' }) ?? 'Hello, Ada.';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: 'm', type: 'message', role: 'assistant' };
  if (url.pathname.endsWith('/messages'))
    return { body: { ...message, content: [{ type: 'text', text }], stop_reason: 'end_turn', usage } };
  if (url.pathname.endsWith('/responses'))
    return { body: { status: 'completed', output: [{ ...message, content: [{ type: 'output_text', text }] }], usage } };
  return url.pathname === '/api/chat'
    ? { body: { message: { role: 'assistant', content: text }, done: true } }
    : completion(text);
}

/** A project that holds the examples, with every service pointed at one loopback server. */
async function exampleProject() {
  const server = await serve(anyService);
  const addresses = ['OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'OLLAMA_BASE_URL', 'MODEL_PROXY_URL'].map((name) => [
    name,
    server.url,
  ]);
  const keys = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'MODEL_PROXY_API_KEY'].map((name) => [name, 'test']);
  const folder = project({ env: { ...Object.fromEntries([...addresses, ...keys]), SHARD: '1/4' } });
  cpSync(`${ROOT}/examples`, folder.folder, { recursive: true });
  const bin = (name) =>
    `${name}) exec node ${JSON.stringify(binOf(folder.path(`node_modules/${name}`), name))} "\${@:2}";;`;
  chmodSync(
    folder.write(
      'bin/npx',
      `#!/bin/bash\ncase $1 in ${bin('promptfoo')} ${bin('promptfoo-attention')} esac\nexit 127\n`,
    ),
    0o755,
  );
  const shell = (script, env = {}) =>
    start('bash', ['-ec', script], {
      cwd: folder.folder,
      env: { ...folder.env, PATH: `${folder.path('bin')}:${process.env.PATH}`, ...env },
    }).done;
  return { ...folder, server, shell };
}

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

test("the README's provider lines and commands work", async () => {
  const folder = await exampleProject();
  const commands = blocks('sh')
    .join('')
    .split('\n')
    .filter((line) => line.startsWith('npx '));
  expect(commands.length).toBeGreaterThan(4);
  for (const command of commands) {
    const { code, all } = await folder.shell(command);
    expect(code, `${command}\n${all}`).toBe(0);
  }
  folder.configure({ ...load(blocks('yaml')[0]), options: { samples: 1, tasks: ['sustained_short'] } });
  expect((await folder.evaluate()).results.map(({ score }) => score)).toEqual([1, 1]);
});

test("the README's sample row is a real one, with its real key", async () => {
  const [id] = /moves_\w+\.\d+\.\d+\.\w{12}/.exec(README);
  const { stdout } = await project().cli('show', id, '--suite', 'tracking');
  const [prompt, reason] = blocks('text');
  const [, said, key] = /said (\(.*?\)), key (\(.*?\))/.exec(reason);
  expect(stdout).toContain(prompt);
  expect(stdout).toContain(`key ${key}`);
  const { assert, vars } = trackingTests().find(({ metadata }) => metadata.id === id);
  expect(gradeTracking(said, { config: assert[0].config, vars }).reason).toBe(reason.trim());
});
