// The stress command on applications that do their own retrieval.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { profilesIn, read } from '../support/applications.js';
import { project, ROOT } from '../support/project.js';
import { serve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';

describe('a config in a folder below, whose providers have a key topK', async () => {
  // Locker 2's document is the fifth best match. With over 20 documents, the application loses its answer.
  const server = await serve(({ json: { question, topK } }) => {
    const { locker } = read(question);
    const isFound = topK > (locker === 2 ? 4 : 0) && topK <= 20;
    return { body: read(`${isFound ? docOf(locker) : ''} ${question}`).code };
  });
  const folder = project();
  folder.write(
    'evals/app.mjs',
    `export default class { constructor({ config }) { this.topK = config.index === 'file://kb' ? config.topK : 0; } id() { return 'js'; }
  async callApi(question) { return { output: await (await fetch('${server.url}', { method: 'POST', body: JSON.stringify({ question, topK: this.topK }) })).text() }; } }`,
  );
  folder.write(
    'evals/app.py',
    `import json, urllib.request
def call_api(question, options, context):
    body = {"question": question, "topK": options["config"]["search"]["topK"]}
    return {"output": urllib.request.urlopen("${server.url}", json.dumps(body).encode()).read().decode()}`,
  );
  folder.write('evals/reply.mjs', 'export default (_json, text) => text;');
  folder.write('evals/check.mjs', 'export default (output, { vars }) => output === vars.code;');
  const http = (topK) => ({
    method: 'POST',
    body: { question: '{{prompt}}', ...topK },
    transformResponse: 'file://reply.mjs',
  });
  folder.write('evals/promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [
      // It finds nothing unless its index reaches it as written.
      { id: 'file://app.mjs', config: { topK: 5, index: 'file://kb' } },
      { id: 'file://app.py', label: 'python', config: { search: { topK: 5 } } },
      { id: server.url, label: 'web', config: http({ topK: 5 }) },
      { id: server.url, label: 'fixed', config: http({}) },
    ],
    defaultTest: { assert: [{ type: 'javascript', value: 'file://check.mjs' }] },
    tests: lockerTests(3).map(({ vars: { question } }, at) => ({
      description: `Locker ${at}`,
      vars: { question, code: `K${at}X` },
    })),
  });

  test('is previewed through filters, with no call and no file', async () => {
    const { code, stdout, stderr } = await folder.cli(
      'stress',
      '--sweep',
      'topK=3,10',
      '--preview',
      '--filter-pattern',
      '[12]$',
      '--filter-providers',
      'web',
    );
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('PROMPT\nWhat is the code of locker 1?\n\nSET\ntopK=10');
    expect(stderr).toContain('Stressing 2 tests: 6 rows, 8 calls');
    expect({ calls: server.requests.length, hasResults: existsSync(folder.path('stress.json')) }).toEqual({
      calls: 0,
      hasResults: false,
    });
  });

  test('is swept, with the first value as the control', async () => {
    const { code, stdout, all } = await folder.cli('stress', '--sweep', 'topK=3,10,30');
    expect(code, all).toBe(0);
    expect(all).toContain('Left out of sweep, because its config has no topK: provider "fixed"');
    expect(stdout).toContain(
      '1 test fails at topK=3, and is in no curve: "Locker 2". A higher topK lets 1 of them pass',
    );
    expect(new Set(server.requests.map(({ json }) => json.topK))).toEqual(new Set([0, 3, 10, 30]));
    await folder.cli('snapshot', 'stress.json', '--out', 'kept.json');
    for (const file of ['stress.json', 'kept.json']) {
      const profiles = await profilesIn(folder, file);
      expect(Object.keys(profiles).sort()).toEqual(['js', 'python', 'web']);
      for (const { limits, limitBasis } of Object.values(profiles)) {
        expect(limits.sweep).toEqual({ held: 10, broke: 30, unit: 'topK' });
        expect(limitBasis.sweep).toMatchObject({ tests: 2, noisy: false, control: 3 });
      }
    }
  });

  test("is asked afresh, though promptfoo's cache has every reply", async () => {
    const flags = ['stress', '--sweep', 'topK=3,10', '--filter-providers', 'web'];
    await folder.cli(...flags, '--cache');
    server.requests.length = 0;
    await folder.cli(...flags);
    // Each test has a probe, its control twice, and one heavier value.
    expect(server.requests).toHaveLength(3 * 4);
  });
});

test('a provider that ignores its var gets advice and no loaded call, and leaves no journal in the way', async () => {
  const server = await serve(({ json }) => ({ body: `K${read(json.question).locker}X` }));
  const folder = project();
  const config = { method: 'POST', body: { question: '{{question}}', context: '{{context}}', top_k: 4 } };
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [{ id: server.url, label: 'app', config }],
    tests: lockerTests(3),
  });
  const { code, stderr } = await folder.cli('stress');
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /Nothing can be stressed.\n.*nothing shows that it reads its context.*\n.*--sweep top_k=3,10,30/,
  );
  expect(server.requests.filter(({ text }) => text.length > 300)).toEqual([]);
  expect(['stress.journal', 'stress.json'].filter((name) => existsSync(folder.path(name)))).toEqual([]);
});

test('the example is swept, and handed its documents', async () => {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const folder = project({ env: { RAG_PORT: String(listener.address().port) } });
  await once(listener.close(), 'close');
  const example = `${ROOT}/examples/rag`;
  // Its script reads the last 12 documents, and the search puts the best one first.
  expect(
    (await folder.cli('stress', '-c', `${example}/promptfooconfig.yaml`, '--sweep', 'topK=3,10,30')).all,
  ).toContain('held at 10, broke at 30 topK, on these 12 tests');
  expect(
    (
      await folder.cli(
        'stress',
        '-c',
        `${example}/given-documents.yaml`,
        '--loads',
        '5docs,30docs',
        '--with',
        `${example}/articles.json`,
      )
    ).all,
  ).toContain('held at 5, broke at 30 added documents');
});
