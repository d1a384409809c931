// Applications that build their own prompt from a var, and models that need no documents.
import { expect, test } from 'vitest';
import { application, PROMPT, profilesIn, read } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';

test('a var that only the provider reads is found and stressed, in JavaScript, Python and HTTP', async () => {
  // It reads its first four documents.
  const server = await serve(({ json }) => ({
    body: read(`${json.docs.slice(0, 4).map(({ text }) => text)} ${json.question}`).code,
  }));
  const folder = project();
  const body = '{ "docs": vars["docs"], "question": prompt }';
  const js = `export default class { id() { return 'js'; }
  async callApi(prompt, { vars }) { return { output: await (await fetch('${server.url}', { method: 'POST', body: JSON.stringify(${body}) })).text() }; } }`;
  const python = `import json, urllib.request
def call_api(prompt, options, context):
    vars = context["vars"]
    return {"output": urllib.request.urlopen("${server.url}", json.dumps(${body}).encode()).read().decode()}`;
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [
      `file://${folder.write('app.mjs', js)}`,
      { id: `file://${folder.write('app.py', python)}`, label: 'python' },
      {
        id: server.url,
        label: 'http',
        config: { method: 'POST', body: { docs: '{{ docs | dump }}', question: '{{prompt}}' } },
      },
    ],
    tests: lockerTests(2).map(({ vars: { question }, assert }, at) => ({
      vars: { question, docs: [{ title: 'Locker', text: docOf(at) }] },
      assert,
    })),
  });
  const { stderr } = await stressInLibrary(folder, { var: undefined, loads: '3docs,4docs' });
  expect(stderr).toContain('Chose documents, in the var "docs"');
  const { js: first, python: second, http } = await profilesIn(folder);
  for (const { limits, broken } of [first, second, http]) {
    expect(limits.documents).toEqual({ held: 3, broke: 4, unit: 'added documents' });
    expect(broken.map(({ positions }) => positions)).toEqual([['end'], ['end']]);
  }
});

test('a test that a model answers from memory is left out for that model, and gets no loaded call', async () => {
  const app = await application(
    { reads: ({ code }) => code, knows: ({ code, locker }) => (locker === 1 ? 'K1X' : code) },
    { tests: lockerTests(3) },
  );
  const { code, stderr } = await app.stress();
  expect(code).toBe(0);
  expect(stderr).toContain(
    'Left out of documents for knows, because it passes without its context, so a load would prove nothing: test "What is the code of locker 1?"',
  );
  const { reads, knows } = await profilesIn(app);
  expect([reads, knows].map(({ limitBasis }) => limitBasis.documents.tests)).toEqual([3, 2]);
  expect(
    app.server.requests.filter(({ json, text }) => json.model === 'knows' && text.includes('locker 1?')),
  ).toHaveLength(1);
});

test("a label that starts another provider's id sends that provider nothing that it was left out of", async () => {
  const app = await application(
    { reads: ({ code }) => code, knows: ({ locker }) => `K${locker}X` },
    { tests: lockerTests(2) },
  );
  app.configure({ providers: [{ ...app.providers[0], label: 'openai' }, app.providers[1]] });
  expect((await app.stress()).code).toBe(0);
  expect(Object.keys(await profilesIn(app))).toEqual(['openai']);
  expect(app.server.requests.filter(({ json }) => json.model === 'knows')).toHaveLength(2);
});

test('a service that fails every probe gets no loaded call, and its key is not shown', async () => {
  const server = await serve(({ url }) => ({ status: 400, body: `Bad call to ${url.search}` }));
  const folder = project();
  const providers = [
    { id: `${server.url}/?key=MARKER-of-a-key`, config: { method: 'POST', body: { text: '{{prompt}}' } } },
  ];
  folder.write('promptfooconfig.yaml', { prompts: [PROMPT], providers, tests: lockerTests(2) });
  const refusal = await stressInLibrary(folder, {}).catch(String);
  expect(refusal).toMatch(/The first calls to .* all failed, so no loaded call was made.*400/);
  expect(refusal).not.toContain('MARKER');
  expect(server.requests.filter(({ text }) => text.length > 300)).toEqual([]);
});

test("with promptfoo's cache on, no row of the hook's run is answered by a probe", async () => {
  const server = await serve(({ json }) => ({ body: { output: read(json.text).code } }));
  const folder = project();
  const hooks = folder.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const ofForm = { ...lockerTests(3)[2], assert: [{ type: 'not-contains', value: 'Sorry' }] };
  folder.write('promptfooconfig.yaml', {
    prompts: [PROMPT],
    providers: [
      { id: server.url, config: { method: 'POST', body: { text: '{{prompt}}' }, transformResponse: 'json' } },
    ],
    tests: [...lockerTests(2), ofForm],
    defaultTest: { metadata: { attention: { loads: [100] } } },
    extensions: [`file://${hooks}:beforeAll`],
  });
  const { results } = await folder.inLibrary();
  expect(results.map(({ response }) => Boolean(response.cached))).toEqual(Array(12).fill(false));
});
