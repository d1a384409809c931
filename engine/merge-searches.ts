// A file of searches keeps one search for each provider and axis. A new one replaces only its own earlier one.
import { copyFile } from 'node:fs/promises';
import { jsonValues } from '../analysis/read/json-file.js';
import type { PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { promptfooResults } from '../analysis/read/read-results.js';
import { isAdaptive, rowFacts } from '../analysis/read/row-facts.js';
import { maxOf } from '../core/groups.js';
import { datedName } from '../core/io/dated-name.js';
import { valueAt } from '../promptfoo/records.js';
import type { ResultsKind } from './results-file.js';

interface Stored {
  results: PromptfooResult[];
  /** The whole of a JSON file. */
  whole?: { results: { results: unknown[]; prompts: unknown[]; stats: object } } | undefined;
}

const fields = (result: PromptfooResult, ...paths: string[]): string =>
  JSON.stringify(paths.map((path) => valueAt(result, path)));
const columnOf = (result: PromptfooResult): string => fields(result, 'provider.id', 'provider.label', 'prompt.label');
const searchOf = (result: PromptfooResult): string =>
  columnOf(result) + fields(result, 'testCase.metadata.axis', 'testCase.metadata.variant');

async function read(path: string): Promise<Stored> {
  const values: unknown[] = [];
  for await (const value of jsonValues(path)) values.push(value);
  const results = values.flatMap((value) => promptfooResults(value, path)) as PromptfooResult[];
  return { results, whole: valueAt(values[0], 'results.results') ? (values[0] as Stored['whole']) : undefined };
}

/** False for a resumed search, which has all the replies of the one that it replaces. */
function losesReplies(fresh: Stored, earlier: Stored): boolean {
  const replyOf = (result: PromptfooResult): string =>
    searchOf(result) + fields(result, 'testCase.metadata.id', 'response.output');
  const [replaced, kept] = [new Set(fresh.results.map(searchOf)), new Set(fresh.results.map(replyOf))];
  return earlier.results.some(
    (result) => result.response?.output && replaced.has(searchOf(result)) && !kept.has(replyOf(result)),
  );
}

/** The new results, and the earlier ones of other searches, in columns and on lines of their own. */
function merged(fresh: Stored, earlier: Stored): string | string[] {
  const replaced = new Set(fresh.results.map(searchOf));
  const columns = new Map(fresh.results.map((result) => [columnOf(result), result.promptIdx ?? 0]));
  const prompts = [...(fresh.whole?.results.prompts ?? [])];
  let nextColumn = Math.max(prompts.length, 1 + maxOf([...columns.values()], (column) => column));
  const firstLine = 1 + maxOf(fresh.results, ({ testIdx = 0 }) => testIdx);
  const kept = earlier.results
    .filter((result) => !replaced.has(searchOf(result)))
    .map((result, at) => {
      if (!columns.has(columnOf(result))) {
        prompts[nextColumn] = earlier.whole?.results.prompts[result.promptIdx ?? 0];
        columns.set(columnOf(result), nextColumn++);
      }
      return { ...result, promptIdx: columns.get(columnOf(result)), testIdx: firstLine + at };
    });
  const results = [...fresh.results, ...kept];
  if (!fresh.whole) return results.map((result) => `${JSON.stringify(result)}\n`);
  const [successes, failures, errors] = [0, 1, 2].map(
    (reason) => results.filter(({ failureReason }) => failureReason === reason).length,
  );
  const stats = { ...fresh.whole.results.stats, successes, failures, errors };
  return JSON.stringify({ ...fresh.whole, results: { ...fresh.whole.results, results, prompts, stats } }, null, 2);
}

export const SEARCH_RESULTS: ResultsKind = {
  isOwnRow: (facts) => isAdaptive(rowFacts(facts)),
  async merge(path, output) {
    const fresh = await read(path);
    const earlier = await read(output.path);
    if (losesReplies(fresh, earlier)) await copyFile(output.path, datedName(output.path));
    await output.write(merged(fresh, earlier));
  },
};
