// Nothing goes where the user's config would not send it.
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { application, ONE_LOAD, PROBED_LOAD, PROMPT, profilesIn, read, refusal } from '../support/applications.js';
import { project } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';

const flawless = ({ code }) => code;

test.each([
  ['its list of providers', { providers: ['inhouse'] }, {}],
  ["a provider's list of prompts", { prompts: ['secure'] }, { prompts: ['ask'] }],
])("a test's document stays with the providers that %s allows", async (_name, limit, hostedLimit) => {
  const [first, ...others] = lockerTests(4);
  const secret = { ...first, ...limit, vars: { ...first.vars, context: `${docOf(0)} PRIVATE` } };
  const app = await application({ inhouse: flawless, hosted: flawless });
  app.configure({
    prompts: [PROMPT, { ...PROMPT, label: 'secure' }],
    providers: [app.providers[0], { ...app.providers[1], ...hostedLimit }],
    tests: [secret, ...others],
  });
  await app.stress();
  const sentTo = (model) => app.server.requests.filter(({ json }) => json.model === model).map(({ text }) => text);
  expect(sentTo('hosted').length).toBeGreaterThanOrEqual(12);
  expect(sentTo('hosted').join()).not.toContain('PRIVATE');
  // It may still borrow from the others, whose documents go to both.
  expect(sentTo('inhouse').filter((text) => text.includes('PRIVATE') && text.includes(docOf(1)))).not.toEqual([]);
});

const REDACT = "({ context: vars.context.replace('PRIVATE', '') })";
const withholds = (raw) => ({ prompts: [{ label: 'ask', raw }] });
test.each([
  ["the test's transformVars redacts", { options: { transformVars: REDACT } }, {}],
  ["the config's transformVars redacts", {}, { defaultTest: { options: { transformVars: REDACT } } }],
  ['a template withholds', {}, withholds('{% if not restricted %}{{context}}{% endif %}\n{{question}}')],
  ['an inline condition withholds', {}, withholds("{{ '' if restricted else context }}\n{{question}}")],
  ['a prompt function withholds', {}, { prompts: ['file://prompt.mjs'] }],
])('no other test is sent a document that %s', async (_name, own, config) => {
  const others = lockerTests(4);
  const last = others.pop();
  const secret = { ...last, ...own, vars: { ...last.vars, restricted: true, context: `${docOf(3)} PRIVATE` } };
  const app = await application({ flawless }, { ...config, tests: [...others, secret] });
  app.write(
    'prompt.mjs',
    "export default ({ vars }) => [vars.restricted ? '' : vars.context, vars.question].join(' ');",
  );
  await app.stress();
  // A stressed test makes a probe and four rows. One whose prompt withholds its document is left out, and runs once.
  expect(app.server.requests).toHaveLength(config.prompts ? 3 * 5 + 1 : 4 * 5);
  expect(app.server.requests.filter(({ text }) => text.includes('PRIVATE'))).toEqual([]);
});

test('no marker in a secret place of a config reaches a snapshot, a journal, the terminal or a public report', async () => {
  const server = await serve(({ json, url, headers }, count) => {
    const { code, isLoaded, locker } = read(json.prompt ?? json.messages[0].content);
    // A careless server quotes what it was sent. One failure also keeps the journal.
    if (locker === 1 && isLoaded && json.prompt)
      return refusal(400, `Bad call to ${url.search} by ${headers.authorization}`);
    const text = isLoaded && locker === 2 ? 'No idea' : code;
    return {
      ...(json.prompt ? { body: { text } } : completion(text)),
      headers: { 'set-cookie': `sid=MARKER-cookie-${count}` },
    };
  });
  const folder = project({ env: { TOKEN: 'MARKER-variable' } });
  chmodSync(
    folder.write('app.sh', '#!/bin/sh\ncase "$*" in *"locker 1?"*) echo "Refused $2" >&2; exit 1;; esac\necho K0X\n'),
    0o755,
  );
  folder.write('system.txt', 'MARKER-file {{context}}\n{{question}} {{account}}');
  const headers = { authorization: 'Bearer MARKER-header', cookie: 'sid=MARKER-sent-cookie' };
  const config = {
    method: 'POST',
    headers,
    body: { prompt: '{{prompt}}' },
    transformResponse: 'json.text',
    maxRetries: 0,
  };
  const providers = [
    { id: `${server.url}/chat?api_key={{env.TOKEN}}&also=MARKER-query`, config },
    { id: `${server.url.replace('//', '//me:MARKER-password@')}/chat`, config },
    'exec: ./app.sh --token MARKER-argument',
    openai(server, 'm', { apiKey: 'MARKER-key' }),
  ];
  folder.write('promptfooconfig.yaml', {
    env: { OTHER: 'MARKER-env' },
    prompts: ['MARKER-prompt {{context}}\n{{question}}', 'file://system.txt', 'MARKER-unused {{question}}'],
    providers,
    tests: lockerTests(3).map((each) => ({ ...each, vars: { account: 'MARKER-var', ...each.vars } })),
  });
  folder.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const seen = {};
  const run = async (...args) => {
    seen[args.join(' ')] = (await folder.cli(...args)).all;
  };
  await run('stress', ...PROBED_LOAD, '--positions', 'end', '--out', 'probed.json');
  await run('stress', ...ONE_LOAD, '--positions', 'end');
  await run('snapshot', 'stress.json', '--out', 'kept.json');
  await run('check', 'stress.json', '--against', 'kept.json', '--max-drop', 'documents=0.1', '--full');
  await run('report', 'stress.json');
  await run('report', 'stress.json', '--full');
  await run('report', '--history', 'kept.json', 'stress.json');
  for (const format of ['text', 'markdown', 'csv', 'json', 'html'])
    await run('report', 'stress.json', '--public', '--full', '--format', format);
  await run('report', '--history', 'kept.json', 'stress.json', '--public', '--format', 'json');
  await run('init');
  folder.write('span.yaml', { prompts: ['MARKER-prompt {{prompt}} code of locker 0?'], providers });
  await run('span', '-c', 'span.yaml', '--axis', 'shifting', '--budget', '8k');
  await run('snapshot', 'span.json', '--out', 'span-kept.json');
  await run('generate', '--like', 'span.json');
  for (const name of ['kept.json', 'stress.journal', 'span.journal', 'span-kept.json']) seen[name] = folder.read(name);

  expect(
    Object.entries(seen).flatMap(
      ([name, text]) => text.match(/.{0,60}MARKER.{0,20}/g)?.map((hit) => `${name}: ${hit}`) ?? [],
    ),
  ).toEqual([]);
  expect(seen['stress.journal']).toContain('K0X');
  expect(seen['report stress.json']).toMatch(/Command failed: .\/app.sh: Refused \[hidden\][\s\S]*Bad call to/);
  expect(Object.keys(await profilesIn(folder, 'kept.json'))).toEqual(
    expect.arrayContaining(['exec: ./app.sh / prompt 1', 'm / system.txt', `${server.url}/chat #1 / prompt 1`]),
  );
  expect(seen['check stress.json --against kept.json --max-drop documents=0.1 --full']).toContain(
    'PASS m / prompt 1, stress: no change',
  );
});
