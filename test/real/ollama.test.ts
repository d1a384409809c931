import { load } from 'js-yaml';
import { expect, inject, test } from 'vitest';
import { project } from '../support/project.js';
import { MODEL } from './ollama.js';

const LIGHT = { tasks: ['sustained_short'], samples: 1 };
const HEAVY = { axis: 'sustained', loads: [24, 48], samples: 1 };

/** Runs the provider that `init` writes, with some settings changed. */
async function run(model, settings, ...options) {
  const folder = project({ env: { OLLAMA_BASE_URL: inject('ollama') } });
  await folder.cli('init', '--provider', `ollama:chat:${model}`);
  const config = load(folder.read('promptfooconfig.yaml'));
  Object.assign(config.providers[0].config, { num_ctx: 4096, seed: 1, ...settings });
  config.tests = options.map((each) => ({ ...config.tests[0], config: each }));
  folder.write('promptfooconfig.yaml', config);
  const evaluated = await folder.evaluate();
  return { ...evaluated, profile: (await folder.report('results.json')).providers[0] };
}

test('a real model answers rows of both suites, and only a reply that used its cap is cut off', async () => {
  const passages = { tasks: ['distraction_control'], blocks: [2], samples: 2 };
  // So small a model works at geometry until it meets any cap, and such a reply has no score. One line ends sooner.
  const oneLine = { num_predict: 300, stop: ['\n', '<|im_end|>'] };
  const { code, results, profile } = await run(MODEL, oneLine, { ...LIGHT, samples: 2 }, passages);
  const replies = results.map(({ response }) => response);
  expect(code).toBe(0);
  const usedCap = ({ response }) => response.tokenUsage.completion >= 300;
  expect(profile).toMatchObject({ calls: 6, errors: 0, cutOff: results.filter(usedCap).length });
  expect(profile.suites).toMatchObject({ geometry: { rows: 4 }, distraction: { rows: 2 } });
  expect(replies.filter(({ output, tokenUsage }) => output.trim() === '' || tokenUsage.prompt < 300)).toEqual([]);
});

test('a model that was never pulled is an error', async () => {
  const { code, stdout, profile } = await run('absent', {}, LIGHT);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/Check that the server has the model|not found/)]);
  expect([profile.errors, profile.overflows, profile.suites]).toEqual([2, 0, {}]);
});

test.each([
  ['refuses', {}],
  ['shortens', { passthrough: {} }],
])('num_ctx: 512 gives overflows when the server %s long prompts', async (_name, settings) => {
  const { code, profile } = await run(MODEL, { num_ctx: 512, num_predict: 20, ...settings }, HEAVY);
  expect([code, profile.overflows, profile.suites]).toEqual([2, 2, {}]);
});

test('num_predict: 30 gives cut-offs', async () => {
  const { code, results, profile } = await run(MODEL, { num_predict: 30 }, { ...LIGHT, samples: 3 });
  const atCap = results.filter(({ response }) => response.tokenUsage.completion >= 30).length;
  expect([code, profile.cutOff, atCap > 0]).toEqual([0, atCap, true]);
});
