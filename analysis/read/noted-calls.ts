// The tool calls in the reply to a user's own test, as a stress run stores them with the row.
// promptfoo would hide an argument that looks like a key, so they are stored as one text that is not JSON by itself.
import * as z from 'zod';
import { jsonIn, valueAt } from '../../promptfoo/records.js';

const FIELD = 'attentionCalls';
const PREFIX = 'calls 1 ';

const schema = z.object({
  name: z.string(),
  args: z.record(z.string(), z.unknown()),
  /** Whether the tool is the application's own, was added, or was not in the request at all. */
  tool: z.enum(['own', 'added', 'unknown']),
  /** For each argument whose value is in an added result, and not in the test's own request: that result. */
  sources: z.record(z.string(), z.string()),
});

export type NotedCall = z.output<typeof schema>;

export function storeCalls(test: object, calls: readonly NotedCall[]): void {
  Object.assign(test, { [FIELD]: PREFIX + JSON.stringify(calls) });
}

/** Nothing if the application has no tools. An empty list if it has some, and called none. */
export function storedCalls(test: unknown): NotedCall[] | undefined {
  const text = valueAt(test, FIELD);
  return typeof text === 'string' && text.startsWith(PREFIX)
    ? z.array(schema).safeParse(jsonIn(text.slice(PREFIX.length))).data
    : undefined;
}
