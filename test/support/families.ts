import { expect } from 'vitest';
import { project } from './project.js';
import { services } from './services.js';

const capIn = (path) => (cap) => path.split('.').reduceRight((value, key) => ({ [key]: value }), cap);

/** Each family that a loopback server can play, with a setting that its service takes as the cap. */
export const FAMILIES = Object.entries({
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
export const LADDER = { axis: 'sustained', loads: [3, 4, 24, 48], samples: 3 };
export const SMALL_CAP = 170;

export async function setUp() {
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
export function expectNoBlame(profile, label) {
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
export const losesError = (label) =>
  (process.env.PROMPTFOO_PROJECT ? /^(llama|mistral):\S+ window/ : /^(llama|mistral|ollama):\S+ window/).test(label);
