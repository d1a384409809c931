// A user's assertions can be grouped by their `metric`. A row passes a metric if it passes every assertion in that group.
import { groupBy } from '../../core/groups.js';
import { valueAt } from '../../promptfoo/records.js';

interface Named {
  metric?: unknown;
  weight?: unknown;
  threshold?: unknown;
  assert?: Named[];
}

const withNested = (assertions: readonly Named[] = []): Named[] =>
  assertions.flatMap((assertion) => [assertion, ...withNested(assertion.assert)]);

/** A metric's name may be a template of one of the test's vars. */
const nameOf = ({ metric }: Named, vars: unknown): string =>
  String(metric ?? '').replace(/\{\{\s*([\w.]+)\s*\}\}/g, (_tag, name: string) => String(valueAt(vars, name) ?? ''));

/** promptfoo passes an assertion of weight 0 whatever the reply, so its score must say. */
function passes(part: unknown, { weight, threshold }: Named): boolean {
  return weight === 0 ? Number(valueAt(part, 'score')) >= Number(threshold ?? 0.5) : valueAt(part, 'pass') === true;
}

/**
 * 1 or 0 for each metric, or nothing if the test has none. `parts` are promptfoo's verdicts on the assertions. If none
 * ran, as when a transform threw, every metric fails.
 */
export function metricPasses(parts: readonly unknown[] | undefined, test: unknown): Record<string, number> | undefined {
  const judged = parts?.map((part) => {
    const assertion = (valueAt(part, 'metadata.assertionSet') ?? valueAt(part, 'assertion') ?? {}) as Named;
    return { assertion, passed: passes(part, assertion) };
  });
  const all =
    judged ?? withNested(valueAt(test, 'assert') as Named[]).map((assertion) => ({ assertion, passed: false }));
  const byName = groupBy(all, ({ assertion }) => nameOf(assertion, valueAt(test, 'vars')));
  byName.delete('');
  if (byName.size === 0) return undefined;
  return Object.fromEntries([...byName].map(([name, group]) => [name, Number(group.every(({ passed }) => passed))]));
}
