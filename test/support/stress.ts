import { beforeAll } from '../../index.js';

export const docOf = (at) => `The code of locker ${at} is K${at}X. It was set when the porter made his round.`;

export const lockerTests = (count) =>
  Array.from({ length: count }, (_, at) => ({
    vars: { question: `What is the code of locker ${at}?`, context: docOf(at) },
    assert: [{ type: 'contains', value: `K${at}X` }],
  }));

/** Runs the hook on a suite, and each of its rows as promptfoo does, with a provider that gives back what it was sent. */
export async function stressed(options, more = {}) {
  const echo = { id: () => 'echo', callApi: async (output, { vars }) => ({ output, given: { ...vars } }) };
  const defaultTest = { ...more.defaultTest, metadata: { attention: { var: 'context', probe: false, ...options } } };
  const given = {
    prompts: [{ label: 'p', raw: '{{context}}' }],
    providers: [echo],
    tests: lockerTests(3),
    ...more,
    defaultTest,
  };
  const { suite } = await beforeAll({ suite: given });
  const rows = [];
  for (const test of suite.tests.filter(({ metadata }) => metadata?.sourceTest)) {
    const vars = structuredClone(test.vars);
    const prompt = { ...suite.prompts[0], raw: (test.options.prefix ?? '') + suite.prompts[0].raw };
    const rendered = (await prompt.function({ vars })).replace('{{context}}', () => [vars.context].flat().join(' | '));
    const { output: sent, error, given } = await suite.providers[0].callApi(rendered, { vars, test });
    rows.push({ ...test.metadata, test, sent, error, vars, given });
  }
  return { suite, rows };
}
