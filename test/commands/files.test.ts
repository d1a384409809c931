import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { baseline, project, ROOT } from '../support/project.js';
import { billed, openai, serve, solve } from '../support/server.js';

const STORED = `${ROOT}/test/fixtures/stored`;
const QUESTIONS = [
  { question: 'What colour is grass?', answers: ['green'] },
  { question: 'What is 2 plus 3?', answers: [5] },
];
const FEED = '<rss version="2.0"><channel><title>Daily</title><item><title>Story</title></item></channel></rss>';

/** A project with files worth keeping, and each command that writes, less the name for `--out`. */
async function setUp() {
  const server = await serve((request) => (request.json ? billed(request, solve(request)) : { body: FEED }));
  const folder = project();
  folder.configure({ providers: [openai(server, 'model')] });
  folder.write('q.yaml', QUESTIONS);
  folder.write('config.json', { providers: ['echo'] });
  cpSync(`${STORED}/promptfoo-0.121.json`, folder.path('paid.json'));
  cpSync(`${STORED}/promptfoo-0.126.jsonl`, folder.path('paid.jsonl'));
  symlinkSync('paid.jsonl', folder.path('link.jsonl'));
  const commands = {
    generate: ['generate', '--questions', 'q.yaml', '--tasks', '*k2_n12', '--out'],
    report: ['report', 'paid.json', '--out'],
    span: ['span', '--axis', 'sustained', '--budget', '3k', '--no-cache', '--out'],
    news: ['news', '--feed', server.url, '--out'],
    kaggle: ['kaggle', 'export', '--tasks', '*k2_n12', '--out'],
  };
  return { folder, server, commands };
}

test.concurrent.each([
  ['generate', 'q.yaml', /one of this command's inputs/],
  ['generate', 'promptfooconfig.yaml', /is a promptfoo config/],
  ['generate', 'link.jsonl', /results that this command did not make/],
  ['report', 'paid.jsonl', /results that this command did not make/],
  ['report', 'q.yaml', /something that this command did not write/],
  ['span', 'paid.json', /results that this command did not make/],
  ['span', 'config.json', /is a promptfoo config/],
  ['news', 'paid.json', /results that this command did not make/],
])('%s leaves %s as it is, before any call', async (command, name, why) => {
  const { folder, server, commands } = await setUp();
  const before = folder.read(name);
  const { code, stderr } = await folder.cli(...commands[command], name);
  expect([code, stderr]).toEqual([2, expect.stringMatching(why)]);
  expect([stderr.includes('--force'), folder.read(name), server.requests]).toEqual([true, before, []]);
});

test("generate keeps rows that the user has added to, and kaggle export a task that is the user's own", async () => {
  const { folder, commands } = await setUp();
  await folder.cli(...commands.generate, 'rows.yaml');
  folder.write('rows.yaml', `${folder.read('rows.yaml')}- vars: { name: Ada }\n`);
  folder.write('tasks/attention-distraction-k2-n12.py', 'print(1)\n');
  for (const args of [
    [...commands.generate, 'rows.yaml'],
    [...commands.kaggle, 'tasks'],
  ]) {
    expect(await folder.cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    expect((await folder.cli(...args, '--force')).code).toBe(0);
  }
  expect(folder.read('rows.yaml')).not.toContain('Ada');
});

test('span refuses a folder before any call', async () => {
  const { folder, server, commands } = await setUp();
  mkdirSync(folder.path('taken.json'));
  const { code, stderr } = await folder.cli(...commands.span, 'taken.json');
  expect([code, stderr, server.requests]).toEqual([
    2,
    'error: Cannot write taken.json: it is a folder. Name a file.\n',
    [],
  ]);
});

test.concurrent.each([
  ['generate', 'out/rows.yaml', 'rows.yaml'],
  ['report', 'out/report.html', 'report.html'],
  ['span', 'out/span.json', 'span.json'],
  ['news', 'out/news.json', 'news.json'],
  ['kaggle', 'out', 'attention-distraction-k2-n12.py'],
])(
  '%s makes its folder, leaves its old file whole when killed while writing, and replaces it',
  async (command, out, name) => {
    const { folder, commands } = await setUp();
    const args = [...commands[command], out];
    expect((await folder.cli(...args)).code).toBe(0);
    const [old, files] = [folder.read(`out/${name}`), readdirSync(folder.path('out'))];
    // Every command writes in the one way, and a search is slow to run.
    for (const signal of command === 'span' ? ['SIGKILL'] : ['SIGINT', 'SIGKILL']) {
      const preload = `${folder.env.NODE_OPTIONS} --require ${JSON.stringify(`${ROOT}/test/support/kill-in-write.cjs`)}`;
      const env = { ...folder.env, NODE_OPTIONS: preload, KILL_IN: name, KILL_WITH: signal };
      const { code } = await folder.launch('promptfoo-attention', args, { env }).done;
      expect([code, folder.read(`out/${name}`)]).toEqual([null, old]);
      if (signal === 'SIGINT') expect(readdirSync(folder.path('out'))).toEqual(files);
    }
    expect((await folder.cli(...args)).code).toBe(0);
  },
);

test.each(['span.json', 'span.jsonl'])(
  '%s keeps the searches of other axes and providers, and replaces its own',
  async (out) => {
    const folder = project();
    const search = async (providers, axis) => {
      folder.configure({ providers });
      expect(
        (await folder.cli('span', '--axis', axis, '--budget', `${6 * providers.length}k`, '--out', out)).code,
      ).toBe(0);
      return Object.fromEntries((await folder.report(out)).providers.map(({ label, searches }) => [label, searches]));
    };
    const [a, b] = [baseline('origin', {}, 'a'), baseline('solver', {}, 'b')];
    const first = await search([a, b], 'sustained');
    const second = await search([b], 'shifting');
    expect(second).toEqual({ a: first.a, b: { ...first.b, shifting: expect.objectContaining({ limit: null }) } });
    if (out === 'span.json') expect(await search([b], 'shifting')).toEqual(second);
  },
);
