// Records the tool calls in a reply, with what only the call can know of them. A report names the slip from these.
// They go on the row's test, because promptfoo drops a reply on which the user's transform throws.
import { type NotedCall, storeCalls } from '../analysis/read/noted-calls.js';
import { excerpt } from '../core/text.js';
import type { HostTest } from '../promptfoo/host-suite.js';
import { valuesIn } from '../promptfoo/leaves.js';
import type { Response } from '../promptfoo/response.js';
import { callsIn, toolsIn } from '../promptfoo/tools/shapes.js';
import type { Case, Request, StressAxis } from './axes/axis.js';
import { hasPhrase, wordsIn } from './sources/words.js';

/** A shorter value, such as a count, could be in an added result by chance. */
const SHORTEST_STALE = 3;
const LONGEST_SOURCE = 400;

interface Sent {
  axis: StressAxis;
  testCase: Case;
  /** The request without the case's items, and with them. */
  given: Request;
  request: Request;
}

function sourceOf(argument: unknown, { axis, testCase, given }: Sent): string | undefined {
  const isOwn = (value: string): boolean => hasPhrase(given.prompt ?? '', value);
  return valuesIn(argument)
    .filter((value) => axis.sourceOf && wordsIn(value).join('').length >= SHORTEST_STALE && !isOwn(value))
    .map((value) => axis.sourceOf?.(value, testCase.items))
    .find(Boolean);
}

export function noteCalls(test: HostTest, { output, error }: Response, sent: Sent): void {
  if (error) return;
  const [own = [], offered = []] = [sent.given, sent.request].map(({ tools }) =>
    toolsIn(tools).map(({ name }) => name),
  );
  const calls = callsIn(output).map(({ name, args }): NotedCall => {
    const sources = Object.entries(args).flatMap(([key, value]) => {
      const source = sourceOf(value, sent);
      return source ? [[key, excerpt(source, LONGEST_SOURCE)]] : [];
    });
    const tool = own.includes(name) ? 'own' : offered.includes(name) ? 'added' : 'unknown';
    return { name, args, tool, sources: Object.fromEntries(sources) };
  });
  storeCalls(test, calls);
}
