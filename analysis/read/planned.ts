import type { Suite } from '../../core/suite.js';
import { valueAt } from '../../promptfoo/records.js';
import type { Origin, Result } from './result.js';
import { factsIn } from './row-facts.js';

/**
 * The suites or rows that a config's `tests` lists. promptfoo 0.121 stores generator names, and later versions rows.
 */
function plannedIn(tests: unknown, suites: readonly Suite[]): NonNullable<Origin['unrun']> {
  return [tests].flat().flatMap((test) => {
    const metadata = factsIn(valueAt(test, 'metadata'));
    if (metadata) return { suite: String(metadata.suite), id: String(metadata.id) };
    const path = typeof test === 'string' ? test : String(valueAt(test, 'path'));
    return suites.flatMap(({ name }) => (path.endsWith(`:${name}Tests`) ? { suite: name } : []));
  });
}

/** Sets each result's `origin`: the run's date, and the suites or rows in its config that have no result at all. */
export function noteUnrun(results: readonly Result[], tests: unknown, suites: readonly Suite[], date?: string): void {
  const seen = new Set(results.flatMap(({ row }) => [row.id, row.suite]));
  const origin = { date, unrun: plannedIn(tests, suites).filter(({ suite, id = suite }) => !seen.has(id)) };
  for (const result of results) result.origin ??= origin;
}
