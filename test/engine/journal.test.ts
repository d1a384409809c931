// Which changes keep a journal from being resumed, and which journal a command takes.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { claimJournal } from '../../engine/journal/claim.js';
import { appendToJournal } from '../../engine/journal/journal-file.js';
import { changedInputs, runInputs } from '../../engine/journal/run-inputs.js';
import { readConfig } from '../../promptfoo/config.js';
import { project } from '../support/project.js';

afterEach(() => vi.unstubAllEnvs());

const CONFIG = {
  prompts: ['prompt.txt'],
  providers: [
    'python:app.py',
    'file://app.mjs',
    'exec: ./run calls.log',
    { id: 'openai:gpt-4o', config: { apiKey: 'old', seed: '{{env.SEED}}' } },
  ],
  tests: 'tests.csv',
};
const FILES = {
  'prompt.txt': '{{question}}',
  'tests.csv': 'question,context\nWhy?,file://docs/*.md\n',
  'docs/a b.md': 'Text about HOME.',
  'app.py': 'import os\nfrom rag import search\nos.environ["MODE"]\nopen("calls.log", "a")',
  'rag/search.py': 'K = 3',
  'app.mjs': "import './lib/index.js'; const key = process.env.SERVICE_TOKEN;",
  'lib/index.js': "require('../common')",
  'common.ts': '',
  run: '#!/bin/sh\necho $TONE',
  'calls.log': '',
};

async function changesAfter(change) {
  const { write, path } = project({ linked: false });
  for (const [name, text] of Object.entries({ ...FILES, 'config.yaml': CONFIG })) write(name, text);
  const inputs = async () => runInputs(await readConfig(path('config.yaml')));
  const before = await inputs();
  change(write);
  return changedInputs(before, await inputs());
}

describe('a change is seen in', () => {
  test.each(Object.keys(FILES).filter((name) => name !== 'calls.log'))('%s', async (name) => {
    expect(await changesAfter((write) => write(name, `${FILES[name]} `))).toEqual([name]);
  });

  test.each(['MODE', 'TONE', 'SEED', 'OPENAI_BASE_URL'])('the variable %s', async (name) => {
    expect(await changesAfter(() => vi.stubEnv(name, 'new'))).toEqual([`the variable ${name}`]);
  });

  test("a provider's settings", async () => {
    const providers = CONFIG.providers.with(3, {
      id: 'openai:gpt-4o',
      config: { seed: '{{env.SEED}}', temperature: 1 },
    });
    expect(await changesAfter((write) => write('config.yaml', { ...CONFIG, providers }))).toEqual(['the config']);
  });
});

test('a new key, pace, gate, log or unused variable is no change', async () => {
  const changes = await changesAfter((write) => {
    const providers = CONFIG.providers.with(3, {
      id: 'openai:gpt-4o',
      config: { apiKey: 'new', seed: '{{env.SEED}}' },
    });
    write('config.yaml', {
      ...CONFIG,
      providers,
      evaluateOptions: { maxConcurrency: 1 },
      metadata: { attention: { min: {} } },
    });
    write('calls.log', 'One call');
    for (const name of ['OPENAI_API_KEY', 'SERVICE_TOKEN', 'HOME', 'OTHER']) vi.stubEnv(name, 'new');
  });
  expect(changes).toEqual([]);
});

describe('claiming a journal', () => {
  function setUp(...lines) {
    const folder = project({ linked: false });
    const journal = folder.path('run.journal');
    for (const line of lines) appendToJournal(journal, line);
    const claim = (more) =>
      claimJournal({
        out: folder.path('run.json'),
        inputs: { app: '1' },
        resume: false,
        afresh: false,
        reads: [],
        ...more,
      });
    return { ...folder, journal, claim };
  }
  const HEADER = { attentionJournal: 3, inputs: { app: '1' } };
  const REPLY = { key: 'k', response: { output: 'Paid for' } };

  test.each([
    ['is finished', [HEADER, REPLY, { finished: true }]],
    ['holds no reply', [HEADER]],
  ])('one that %s stops no run, and is emptied only once that run starts', async (_name, lines) => {
    const { claim, read } = setUp(...lines);
    const before = read('run.journal');
    const { start } = await claim();
    expect(read('run.journal')).toBe(before);
    await start();
    expect(JSON.parse(read('run.journal'))).toEqual(HEADER);
  });

  test("a live run's journal is left to it, and a dead run's lock is not in the way", async () => {
    const { claim, write, path, journal } = setUp(HEADER, REPLY);
    write('run.journal.lock', String(process.ppid));
    expect((await claim()).path).toBe(path('run.2.journal'));
    await expect(claim({ resume: true })).rejects.toThrow(/Another run is writing .*run.journal/);
    write('run.journal.lock', String(spawnSync('true').pid));
    await expect(claim()).rejects.toThrow('1 paid call of a run that did not finish');
    expect((await claim({ resume: true })).path).toBe(journal);
  });

  test('of two unfinished runs, the one with the same inputs is resumed, and --no-cache forgets both', async () => {
    const { claim, path } = setUp({ ...HEADER, inputs: { app: '2' } }, REPLY);
    for (const line of [HEADER, REPLY]) appendToJournal(path('run.2.journal'), line);
    expect((await claim({ resume: true })).path).toBe(path('run.2.journal'));
    await (await claim({ afresh: true })).start();
    expect(existsSync(path('run.2.journal'))).toBe(false);
  });

  test.each([
    [[], /There is no .*run.journal to resume/],
    [[{ attentionJournal: 4 }], /from a newer promptfoo-attention/],
  ])('--resume on %j is refused', async (lines, message) => {
    await expect(setUp(...lines).claim({ resume: true })).rejects.toThrow(message);
  });
});
