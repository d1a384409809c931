import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { expectNoBlame, FAMILIES, LADDER, losesError, SMALL_CAP, setUp } from '../support/families.js';
import { project, start } from '../support/project.js';
import { WINDOW } from '../support/services.js';

const SIDE = 'promptfooconfig.attention.yaml';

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
  const { code } = await folder.evaluate('-o', 'results.jsonl');
  const { stdout } = await folder.cli('report', 'results.jsonl', '--full');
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
