import type { Suite } from '../../core/suite.js';
import { valueAt } from '../../host/records.js';
import type { Origin } from './result.js';
import { isAttentionRow } from './row-facts.js';

/** What a config's `tests` set out to run. promptfoo 0.121 stores the generators' names, and later versions their rows. */
export function plannedIn(tests: unknown, suites: readonly Suite[]): NonNullable<Origin['planned']> {
  return [tests].flat().flatMap((test) => {
    const metadata = valueAt(test, 'metadata');
    if (isAttentionRow(metadata)) return { suite: String(metadata.suite), id: String(metadata.id) };
    const path = typeof test === 'string' ? test : String(valueAt(test, 'path'));
    return suites.flatMap(({ name }) => (path.endsWith(`:${name}Tests`) ? { suite: name } : []));
  });
}
