import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';

/** The cases of one fixture. `@T` stands for `[Answer q_001]`, and a group's `shorthand` gives other `@` letters. */
function casesIn(fixture) {
  const groups = load(readFileSync(new URL(`../fixtures/${fixture}`, import.meta.url), 'utf8'));
  return groups.flatMap(({ name, key, shorthand, cases }) => {
    const meanings = { T: '[Answer q_001]', ...shorthand };
    return cases.map(([expected, written, finishReason]) => {
      const [tiers, cause] = expected.split(': ');
      const reply = written.replace(/@([A-Z])/g, (_, letter) => meanings[letter]);
      return { name, key, reply, finishReason, tiers: tiers.split(' '), cause };
    });
  });
}

/** Every case that both scorers must pass. */
export const REPLY_CASES = ['replies.yaml', 'tracking-replies.yaml'].flatMap(casesIn);

/** A case as a grader receives it. */
export const received = ({ reply, finishReason }) => ({
  output: reply,
  cutOff: finishReason === 'length',
  declined: finishReason === 'content_filter',
});
