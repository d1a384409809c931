// promptfoo has filled the environment into a loaded test, and a file of regression tests is meant to be committed.
import type { HostTest } from '../promptfoo/host-suite.js';
import { mapLeaves } from '../promptfoo/leaves.js';

const NAMES_A_SECRET = /(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|AUTH|AUTHORIZATION)(_|\d|$)/i;
/** A shorter value could be an ordinary word of the test. */
const SHORTEST_SECRET = 8;

/** The test with `{{env.NAME}}` back in place of each secret, and of any variable's value in a grader's settings. */
export function withoutSecrets(test: HostTest, env: Record<string, unknown>): HostTest {
  const variables = Object.entries(env)
    .map(([name, value]) => ({ name, value: String(value) }))
    .filter(({ name, value }) => /^\w+$/.test(name) && value.length >= SHORTEST_SECRET && !value.startsWith('/'))
    .sort((a, b) => b.value.length - a.value.length);
  return mapLeaves(JSON.parse(JSON.stringify(test)), (text, path) => {
    if (typeof text !== 'string') return text;
    const isOfGrader = /(^|\.)provider(\.|$)/.test(path) && !path.startsWith('vars.');
    return variables
      .filter(({ name }) => isOfGrader || NAMES_A_SECRET.test(name))
      .reduce((rest, { name, value }) => rest.replaceAll(value, () => `{{env.${name}}}`), text);
  }) as HostTest;
}
