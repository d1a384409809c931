import { expect, test } from 'vitest';
import { stream } from '../../core/random.js';
import { saysTooManyTools } from '../../promptfoo/error-wording.js';
import { callsIn } from '../../promptfoo/tools/shapes.js';
import { catalogue, unrelatedTools } from '../../stress/tools/catalogue.js';
import { idsIn, inventStep } from '../../stress/tools/invented-steps.js';
import { lookAlikeMaker } from '../../stress/tools/look-alikes.js';
import { withSteps } from '../../stress/tools/step-history.js';
import { mayDoSameJob } from '../../stress/tools/synonyms.js';

const named = (name, description = '') => ({ name, description, parameters: {} });
const args = { city: 'Oslo' };
const ARGS = JSON.stringify(args);

test.each([
  ['OpenAI', [{ id: 'c', type: 'function', function: { name: 'look', arguments: ARGS } }]],
  [
    'OpenAI, with text',
    { role: 'assistant', content: 'So.', tool_calls: [{ function: { name: 'look', arguments: ARGS } }] },
  ],
  ["OpenAI's older functions", { name: 'look', arguments: ARGS }],
  ['Responses', `So.\n${JSON.stringify({ type: 'function_call', name: 'look', arguments: ARGS })}`],
  ['Anthropic and Converse', `So.\n\n${JSON.stringify({ type: 'tool_use', id: 'c', name: 'look', input: args })}`],
  ['Gemini', [{ text: 'So.' }, { functionCall: { name: 'look', args } }]],
  ['tags', `<tool_call>[{"name": "look", "arguments": ${ARGS}}]</tool_call>`],
  ['a code block', `So.\n\`\`\`json\n{\n"tool": "look",\n"args": ${ARGS}\n}\n\`\`\``],
])('a call is read from the output of %s', (_family, output) => {
  expect(callsIn(output)).toMatchObject([{ name: 'look', args }]);
});

test('other data is no call, and broken arguments are kept as written', () => {
  expect(callsIn('{"name": "Ann", "city": "Oslo"}')).toEqual([]);
  expect(callsIn([{ function: { name: 'look', arguments: '{"ci' } }])).toEqual([
    { name: 'look', args: { '': '{"ci' } },
  ]);
});

test('the catalogue has over 300 tools, each with a name of its own that every family takes', () => {
  const names = catalogue().map(({ tool }) => tool.name);
  expect(new Set(names).size).toBe(320);
  expect(names.filter((name) => !/^[a-z][a-z_\d]{2,63}$/.test(name))).toEqual([]);
});

test('a field that the tests speak of is left out of the catalogue', () => {
  const fieldsFor = (question) =>
    new Set(unrelatedTools([{ source: {}, prompts: [{}], knownVars: { question } }]).map(({ field }) => field));
  expect(fieldsFor('Where is my parcel?').size).toBe(40);
  expect(fieldsFor('How are my hives?')).not.toContain('beekeeping');
});

test('a look-alike is named in the style of its tool, and never does what a tool or a test does', () => {
  const namesFor = (request, ...own) => lookAlikeMaker(request)(own)[0].map(({ name }) => name);
  expect(namesFor('', named('get_order'))).toEqual(expect.arrayContaining(['archive_order', 'get_order_quota']));
  expect(namesFor('', named('getOrder'))).toContain('archiveOrder');
  expect(namesFor('', named('anonimizar_cliente'))).toEqual([
    'anonimizar_cliente_quota',
    'anonimizar_cliente_changelog',
  ]);
  expect(namesFor('Delete my order.', named('get_order'))).not.toContain('archive_order');
  expect(namesFor('', named('get_order'), named('remove_order'))).not.toContain('archive_order');
});

test.each([
  ['get_order', 'fetchOrderDetails', true],
  ['read_document', 'read_document_file', true],
  ['search', 'search_files', true],
  ['weather', 'get_current_weather', true],
  ['get_order', 'delete_order', false],
  ['get_order', 'get_forecast', false],
])('whether %s and %s may do the same job: %s', (one, other, expected) => {
  expect(mayDoSameJob(named(one), named(other))).toBe(expected);
});

test('ids are told from dates and amounts, and an invented one has the same form', () => {
  const uuid = '3f2b8c1e-9a4d-4e7f-b6a1-0c5d2e8f7a93';
  expect(idsIn(`On 2026-03-04 at 5pm, 12 of A17, ORD-1042 and #58213 cost 19.99 (${uuid}).`)).toEqual([
    'A17',
    'ORD-1042',
    '#58213',
    uuid,
  ]);
  const [{ tool }] = catalogue();
  for (const [id, form] of [
    ['ORD-1042', /^ORD-[1-9]\d{3}$/],
    [uuid, /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/],
  ]) {
    const { hive_id } = inventStep(stream('ids'), tool, [id]).call.args;
    expect(hive_id).toMatch(form);
    expect(hive_id).not.toBe(id);
  }
});

test.each([
  ["Invalid 'tools': array too long. Expected an array with maximum length 128", true],
  ["'tools' : maximum number of items is 128", true],
  ['At most 512 function declarations can be specified.', true],
  ["Invalid 'tools[3].function.name': string too long.", false],
])('whether "%s" is a cap on tools: %s', (message, expected) => {
  expect(saysTooManyTools(message)).toBe(expected);
});

test("added calls are written as the application's own are", () => {
  const step = { call: { name: 'ring', args }, result: 'Rung.' };
  const added = (chat, tools) =>
    JSON.parse(withSteps({ prompt: JSON.stringify(chat), providerId: 'openai:chat:m', tools }, [step], false)).slice(
      1,
      3,
    );
  const asked = { role: 'user', content: 'Hello.' };
  expect(added([asked], [named('look', 'Looks.')])).toMatchObject([
    { function_call: { name: 'ring', arguments: ARGS } },
    { role: 'function', name: 'ring' },
  ]);
  const reasoned = {
    role: 'assistant',
    reasoning_content: 'Hm.',
    tool_calls: [{ id: 'c', function: { name: 'look', arguments: '{}' } }],
  };
  expect(added([asked, reasoned], [])[0]).toMatchObject({
    reasoning_content: expect.any(String),
    tool_calls: [{ type: 'function' }],
  });
});
