import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';

const groups = load(readFileSync(new URL('../fixtures/replies.yaml', import.meta.url), 'utf8'));

/** Every case of the file that both scorers must pass. `@T` stands for `[Answer q_001]`. */
export const REPLY_CASES = groups.flatMap(({ name, key, cases }) =>
  cases.map(([expected, reply, finishReason]) => {
    const [tiers, cause] = expected.split(': ');
    return { name, key, reply: reply.replaceAll('@T', '[Answer q_001]'), finishReason, tiers: tiers.split(' '), cause };
  }),
);

/** A case as a grader receives it. */
export const received = ({ reply, finishReason }) => ({
  output: reply,
  cutOff: finishReason === 'length',
  declined: finishReason === 'content_filter',
});
