// The "About" part of a report: when it was made, by which version, and from which suites, options and seeds.
import { createRequire } from 'node:module';
import { groupBy } from '../core/groups.js';
import { STANDARD_VARIANT } from '../core/run.js';
import type { Result } from './read/result.js';

export interface SuiteOptions {
  suite: string;
  protocol: string;
  /** Distinct rows, over all entries. */
  rows: number;
  tasks: number;
  samples: number;
  /** The options that departed from the standard ones. */
  variants: string[];
  /** Empty in a public report, and for a snapshot. */
  seeds: string[];
}

export interface About {
  /** The day that it was made, in UTC. */
  date: string;
  /** Of this package. */
  version: string;
  public: boolean;
  options: SuiteOptions[];
}

function distinct<T>(results: readonly Result[], of: (result: Result) => T): T[] {
  const values = new Set<T>();
  for (const result of results) values.add(of(result));
  return [...values];
}

export function aboutOf(results: readonly Result[], isPublic: boolean): About {
  const { version } = createRequire(import.meta.url)('promptfoo-attention/package.json');
  const options = [...groupBy(results, ({ row }) => `${row.suite} ${row.protocol}`).values()].map(
    (ofSuite): SuiteOptions => {
      const { suite, protocol } = (ofSuite[0] as Result).row;
      const seeded = isPublic ? [] : ofSuite.filter(({ origin }) => !origin?.isSettled);
      return {
        suite,
        protocol,
        rows: distinct(ofSuite, ({ row }) => row.key).length,
        tasks: distinct(ofSuite, ({ row }) => row.task).length,
        samples: distinct(ofSuite, ({ row }) => row.sample).length,
        variants: distinct(ofSuite, ({ row }) => row.variant)
          .filter((variant) => variant !== STANDARD_VARIANT)
          .sort(),
        seeds: distinct(seeded, ({ row }) => row.seed).sort(),
      };
    },
  );
  return {
    date: new Date().toISOString().slice(0, 10),
    version,
    public: isPublic,
    options: options.sort((a, b) => a.suite.localeCompare(b.suite)),
  };
}
