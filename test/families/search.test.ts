import { expect, test } from 'vitest';
import { expectNoBlame, losesError, SMALL_CAP, setUp } from '../support/families.js';

/** One family for each way that a reply or an error is shaped. The others differ only in how their cap is set. */
const PROTOCOLS =
  /^(openai:gpt-4o|openai:responses|anthropic|google|bedrock:converse|bedrock:meta|ollama|llama|mistral)/;
/** One for each client that words a throttle or an outage in its own way. */
const THROTTLES = /^(openai:gpt-4o|anthropic|google|bedrock:converse|ollama)/;

test('in a search, no cap, window, throttle or outage gives a flawless model a span', async () => {
  const { folder, each, profiles } = await setUp();
  const kinds = {
    capped: [each('capped', SMALL_CAP, PROTOCOLS), /limited by cut-off replies/],
    window: [
      [...each('window', 16_000, PROTOCOLS), ...each('shortens', 16_000, /ollama|gpt-4o/)],
      /limited by context overflow/,
    ],
    throttle: [each('throttle', 16_000, THROTTLES), /50% above depth \d+.*\n.*stopped at the budget/],
    outage: [each('outage', 16_000, THROTTLES), /50% above depth \d+.*\n.*stopped on errors/],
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
