import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { project, start } from '../support/project.js';
import { services, WINDOW } from '../support/services.js';

const SIDE = 'promptfooconfig.attention.yaml';
const capIn = (path) => (cap) => path.split('.').reduceRight((value, key) => ({ [key]: value }), cap);

/** Each family that a loopback server can play, with a setting that its service takes as the cap. */
const FAMILIES = Object.entries({
  'openai:gpt-4o-mini': 'max_tokens',
  'openai:chat:gpt-5': 'max_completion_tokens',
  'openai:chat:ft:o4-mini:acme': 'max_completion_tokens',
  'openai:gpt-5-pro': 'max_output_tokens',
  'openai:responses:gpt-4.1': 'max_output_tokens',
  'azure:chat:main': 'max_tokens',
  'azureopenai:responses:main': 'max_output_tokens',
  'anthropic:messages:claude-haiku-4-5': 'max_tokens',
  'google:gemini-2.5-flash': 'generationConfig.maxOutputTokens',
  'vertex:gemini-2.5-flash': 'maxOutputTokens',
  'bedrock:anthropic.claude-haiku-4-5-20251001-v1:0': 'max_tokens',
  'bedrock:converse:anthropic.claude-haiku-4-5-20251001-v1:0': 'maxTokens',
  'bedrock:meta.llama3-1-8b-instruct-v1:0': 'max_gen_len',
  'bedrock:amazon.nova-lite-v1:0': 'interfaceConfig.max_new_tokens',
  'ollama:chat:small': 'num_predict',
  'llama:small': 'n_predict',
  'openrouter:openai/gpt-5': 'max_completion_tokens',
  'mistral:mistral-small-latest': 'max_tokens',
}).map(([id, path]) => ({ id, cap: capIn(path) }));

/** Light rows fit the small cap and the small window, and heavy ones fit neither. */
const LADDER = { axis: 'sustained', loads: [3, 4, 24, 48], samples: 3 };
const SMALL_CAP = 170;

async function setUp() {
  const served = await services();
  const folder = project({ env: served.env });
  folder.env.NODE_EXTRA_CA_CERTS = folder.write('ca.pem', served.certificate);
  const each = (behaviour, cap = 16_000, ids = /./) =>
    FAMILIES.filter(({ id }) => ids.test(id)).map((family) => served.provider(family.id, behaviour, family.cap(cap)));
  const profiles = async (...args) =>
    Object.fromEntries((await folder.report(...args)).providers.map((one) => [one.label, one]));
  return { ...served, folder, each, profiles };
}

/** Every answer that is not right is marked as cut off, and no fitted score falls. */
function expectNoBlame(profile, label) {
  const { tiers, refusals, curves, searches } = profile;
  expect({ ...tiers, EXACT: 0 }, label).toEqual({
    EXACT: 0,
    CLOSE: 0,
    APPROX: 0,
    WRONG: 0,
    REFUSED: refusals.truncated,
  });
  for (const { spans, points = [], drop } of [...Object.values(curves), ...Object.values(searches)]) {
    expect(
      [spans.filter(({ where }) => where !== 'above'), points.filter(({ score }) => score < 1), drop?.difference ?? 0],
      label,
    ).toEqual([[], [], 0]);
  }
}

/** promptfoo drops what these servers say of a prompt that is too long, so the cause cannot be known. */
const losesError = (label) =>
  (process.env.PROMPTFOO_PROJECT ? /^(llama|mistral):\S+ window/ : /^(llama|mistral|ollama):\S+ window/).test(label);

describe('init', () => {
  test('puts the cap that it announces on the wire, over any lower one', async () => {
    const { folder, provider, each, caps } = await setUp();
    const providers = [
      ...FAMILIES.map(({ id }) => provider(id, 'healthy')),
      ...each('healthy', 400),
      ...['openai:gpt-6', 'openai:gpt-5.6', 'openai:o3-pro', 'azure:responses:main'].map((id) =>
        provider(id, 'healthy'),
      ),
      provider('azure:chat:o3-mini', 'healthy', { max_completion_tokens: 400 }),
      provider('openai:gpt-4o', 'healthy', { passthrough: { max_tokens: 400 } }),
    ];
    folder.write('promptfooconfig.yaml', { providers });
    const { stdout } = await folder.cli('init');
    const { code, all } = await folder.evaluate('-c', SIDE, '--filter-first-n', '1');
    expect({ code, all }).toEqual({ code: 2, all: expect.not.stringMatching(/calls? failed/) });
    for (const { label } of providers) {
      expect(stdout).toContain(`${label} may write up to 16000 tokens`);
      expect(caps.get(label), label).toEqual(new Set([16_000]));
    }
  });

  // These ignore apiBaseUrl, so no request is sent: promptfoo only builds the body.
  test('gives the families that no loopback server can play their cap, and no field that they would reject', async () => {
    const ids = [
      'groq:llama-3.3-70b-versatile',
      'groq:openai/gpt-oss-120b',
      'groq:qwen/qwen3-32b',
      'deepseek:deepseek-chat',
    ];
    ids.push(
      'xai:grok-4',
      'xai:grok-3-mini',
      'xai:grok-3',
      'cerebras:llama3.1-8b',
      'togetherai:meta/llama',
      'nscale:chat:meta/llama',
    );
    const folder = project({ env: { CLOUDFLARE_ACCOUNT_ID: 'a', CLOUDFLARE_API_KEY: 'b' } });
    await folder.cli('init', ...[...ids, 'cloudflare-ai:chat:llama'].flatMap((id) => ['--provider', id]));
    const script = `import { loadApiProviders } from 'promptfoo';
      const providers = await loadApiProviders(JSON.parse(process.argv[1]));
      console.log(JSON.stringify(await Promise.all(providers.map(async (one) => (await one.getOpenAiBody('Hi')).body))));`;
    const { providers } = load(folder.read('promptfooconfig.yaml'));
    const args = ['--input-type=module', '--eval', script, JSON.stringify(providers)];
    const { stdout, stderr } = await start(process.execPath, args, { cwd: folder.folder, env: folder.env }).done;
    const bodies = JSON.parse(stdout || stderr);
    expect(bodies).toHaveLength(11);
    for (const { model, messages: _messages, temperature: _temperature, ...rest } of bodies)
      expect(Object.entries(rest), model).toEqual([[expect.stringMatching(/^max_(completion_)?tokens$/), 16_000]]);
  });
});

test('in an eval, a flawless model is not blamed for a cap, a window, a throttle or an outage', async () => {
  const { folder, provider, each, profiles } = await setUp();
  const kinds = {
    capped: each('capped', SMALL_CAP),
    window: each('window'),
    shortens: [
      provider('ollama:chat:small', 'shortens', { num_ctx: WINDOW }),
      ...each('shortens', 16_000, /ollama|gpt-4o/),
    ],
    throttle: each('throttle'),
    outage: each('outage'),
    thinks: each('thinks', SMALL_CAP, /^(?!llama)/),
    blocks: each('blocks', 16_000, /^(openai|azure|anthropic|google|vertex|bedrock:converse|openrouter)/),
  };
  folder.configure({ providers: Object.values(kinds).flat(), options: LADDER });
  const { code, stdout } = await folder.evaluate('-o', 'results.jsonl');
  expect(code).toBe(2);
  expect(stdout).toMatch(/ollama:chat:small capped.*6 of 12 replies were cut off.*Raise num_predict/);
  expect(stdout).toMatch(/gpt-4o-mini shortens.*6 of 12 calls got a grade in promptfoo that this report overrules/);

  const limitedBy = (cause) => ({
    errors: 6,
    overflows: 6,
    cutOff: 0,
    curves: { sustained: { limit: { cause, load: 24 } } },
  });
  const overflowing = limitedBy('context overflow');
  const expected = {
    capped: { errors: 0, cutOff: 6, curves: { sustained: { limit: { cause: 'cut-off replies', load: 24 } } } },
    window: overflowing,
    shortens: overflowing,
    throttle: { overflows: 0, cutOff: 0, curves: { sustained: { limit: null } } },
    outage: { errors: 7, overflows: 0, cutOff: 0 },
    thinks: { errors: 0, cutOff: 12 },
    blocks: { errors: 0, cutOff: 0, refusals: { declined: 36 } },
  };
  for (const source of [['results.json'], ['results.jsonl'], ['results.json', '--rescore']]) {
    const found = await profiles(...source);
    expect(Object.keys(found).sort()).toEqual(
      Object.values(kinds)
        .flatMap((own) => own.map(({ label }) => label))
        .sort(),
    );
    for (const [kind, providers] of Object.entries(kinds)) {
      for (const { label } of providers) {
        const errors = JSON.stringify(found[label].errorMessages);
        const wanted = kind === 'window' && losesError(label) ? limitedBy('calls that fail') : expected[kind];
        expect.soft(found[label], `${source}: ${label}: ${errors}`).toMatchObject(wanted);
        if (kind !== 'blocks') expectNoBlame(found[label], label);
      }
    }
  }
});

test("a rerun from promptfoo's cache, which drops most counts, shows the same limits", async () => {
  const { folder, provider, each, profiles, requests } = await setUp();
  const capped = each('capped', SMALL_CAP);
  const shortened = [
    provider('ollama:chat:small', 'shortens', { num_ctx: WINDOW }),
    ...each('shortens', 16_000, /ollama|gpt-4o/),
  ];
  folder.configure({ providers: [...capped, ...shortened], options: LADDER });
  await folder.evaluate();
  const paid = requests().length;
  await folder.evaluate();
  expect(requests().length).toBeLessThan(1.2 * paid);
  const found = await profiles('results.json');
  for (const { label } of capped) expect.soft(found[label].cutOff, label).toBe(6);
  for (const { label } of shortened) expect.soft(found[label].overflows, label).toBe(6);
});

test('in a search, none of them gives a flawless model a span', async () => {
  const { folder, each, profiles } = await setUp();
  const kinds = {
    capped: [each('capped', SMALL_CAP), /limited by cut-off replies/],
    window: [[...each('window'), ...each('shortens', 16_000, /ollama|gpt-4o/)], /limited by context overflow/],
    throttle: [each('throttle'), /50% above depth \d+\n.*stopped at the budget/],
    outage: [each('outage'), /50% above depth \d+\n.*stopped on errors/],
  };
  const providers = Object.values(kinds).flatMap(([own]) => own);
  folder.configure({ providers });
  const { code, stdout } = await folder.cli(
    'span',
    '--axis',
    'sustained',
    '--budget',
    String(20_000 * providers.length),
  );
  expect(code).toBe(2);
  const found = await profiles('span.json');
  for (const [own, line] of Object.values(kinds)) {
    for (const { label } of own) {
      expect
        .soft(stdout.split(`${label}\n`)[1].split('\n', 2).join('\n'), label)
        .toMatch(losesError(label) ? /limited by calls that fail/ : line);
      expectNoBlame(found[label], label);
    }
  }
});

test('a healthy provider gets no flag in 1,000 rows, with prompt caching or without', async () => {
  const { folder, each, profiles } = await setUp();
  const providers = [...each('healthy', 16_000, /^llama:/), ...each('caches', 16_000, /ollama|^bedrock:anthropic/)];
  const tests = [
    { samples: 50, tasks: ['s*'] },
    { samples: 6, tasks: ['distraction_*'] },
  ].map((config) => ({
    path: 'file://attention.mjs:attentionTests',
    config,
  }));
  folder.configure({ providers, tests });
  expect((await folder.promptfoo('eval', '--no-table', '--no-cache', '-o', 'results.jsonl')).code).toBe(0);
  const perfect = { score: 1 };
  const clean = {
    calls: 1008,
    errors: 0,
    cutOff: 0,
    overruled: 0,
    suites: { geometry: perfect, distraction: perfect },
  };
  expect(Object.values(await profiles('results.jsonl'))).toMatchObject(providers.map(() => clean));
});
