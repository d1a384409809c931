import { expect, test } from 'vitest';
import { attentionTests } from '../../index.js';
import { project } from '../support/project.js';
import { asFile, run } from '../support/results.js';

const folder = project();
const COMMANDS = ['init', 'generate', 'report', 'check', 'span', 'stress', 'audit', 'show', 'news', 'kaggle export'];

test.each(COMMANDS)('%s has help with an example', async (command) => {
  expect(await folder.spawn(...command.split(' '), '--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`$ promptfoo-attention ${command}`),
  });
});

test.each([
  ['reprot', /Did you mean report/],
  ['generate --sampels 3', /Did you mean --samples/],
  ['generate --samples many', /samples must be .*not "many"/],
  ['generate --out rows.csv', /End its name in .yaml or .jsonl/],
  ['check a.json --min geometry=0.9 --min Geometry=0.1', /min gives geometry two floors, 0.9 and 0.1/],
  ['generate --axis shifting --loads 128 --samples 10000', /would take hours to build.*Lower samples/],
  ['report a.json --format pdf', /choices are text, markdown/],
  ['span -c absent.yaml', /absent.yaml: there is no such file/],
  ['span --axis sustaned', /Did you mean "sustained"/],
  ['span --budget lots', /must be a count of tokens.*or dollars/],
  ['kaggle export --out tasks --tasks selective_ladder', /selective_ladder would take [\d.]+ MB.*Lower --samples/],
])('"%s" exits 2 with advice and no stack', async (line, message) => {
  const { code, stderr } = await folder.cli(...line.split(' '));
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('audit and kaggle export take a shard, whose tasks get names of their own', async () => {
  const options = [
    '--tasks',
    'sustained_short,*k2_n12',
    '--queries',
    'closer',
    '--counts',
    'varied',
    '--samples',
    '10',
  ];
  expect(await folder.cli('audit', ...options, '--shard', '2/2')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('all 15 rows'),
    stderr: '',
  });
  const { stdout } = await folder.cli('kaggle', 'export', '--out', 'shards', ...options, '--shard', '2/2');
  expect(stdout).toMatch(/^kaggle b t push attention-sustained-short-2-of-2 /);
});

test('generate with no file gives the cost', async () => {
  expect((await folder.cli('generate')).stdout).toMatch(/total: 198 rows, about [\d,]+ prompt tokens/);
});

test("audit passes, takes the generators' options, and gives the best noise rule", async () => {
  const { code, stdout } = await folder.cli(
    'audit',
    '--seed',
    '3',
    '--samples',
    '2',
    '--dim',
    '2',
    '--tasks',
    'selective_*',
  );
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/selective +[a-z' ]+ +5\d\.\d%[\s\S]*holds on all 12 rows/),
  ]);
});

test("show's example works, and a row of any options can come from a results file", async () => {
  const [, id] = /\$ promptfoo-attention show (\S+)/.exec((await folder.cli('show', '--help')).stdout);
  expect((await folder.cli('show', id)).stdout).toMatch(/PROMPT\nWork through[\s\S]*WORKED SOLUTION[\s\S]*\[noise\]/);
  const [row] = attentionTests({ seed: 'two words', queries: ['closer'], samples: 1 });
  const file = folder.write('results.json', asFile(run('a', [row], { kind: 'solver' })));
  expect((await folder.cli('show', row.metadata.id, '--from', file)).stdout).toMatch(/answer (\w+), key \1\n$/);
});

test('kaggle export prints a push command for each task, and warns of what a public task gives away', async () => {
  folder.write(
    'news.json',
    Array.from({ length: 12 }, (_, at) => ({ title: `Story ${at}` })),
  );
  const { stdout, stderr } = await folder.cli(
    'kaggle',
    'export',
    '--out',
    'my tasks',
    '--tasks',
    '*k2_n12',
    '--news',
    'news.json',
  );
  expect(stdout).toBe("kaggle b t push attention-distraction-k2-n12 -f 'my tasks/attention-distraction-k2-n12.py'\n");
  expect(stderr).toMatch(/publishes its prompts and keys[\s\S]*real articles/);
});
