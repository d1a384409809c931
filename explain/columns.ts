// Finds a stored run's tests, providers and prompts in the config as it is now, and refuses if they have changed.
import { basename } from 'node:path';
import { digest } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import type { HostAssertion, HostPrompt, HostProvider, HostSuite } from '../promptfoo/host-suite.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { safeProviderName } from '../promptfoo/secrets.js';
import type { StressedTest, StressPlan, StressTrial } from '../stress/plan.js';
import { filesDigest } from '../stress/sources/source-tests.js';
import type { StoredBreak, StoredColumn, StoredTest } from './stored-run.js';

/** A stored column, with its tests as they would be planned now. Each runs only on the column's provider and prompt. */
export interface Column extends StoredColumn {
  hostProvider: HostProvider;
  hostPrompt: HostPrompt;
  /** A test's planned rows, from load 0 up. */
  trialsOf(test: StoredTest): StressTrial[];
}

/** A file's name holds its path from wherever promptfoo was started. */
const withoutFolders = (name: string): string => name.replace(/^(file:\/\/)?(?!https?:|wss?:)[^:\n]*[\\/]/, '');

export const isProviderOf = (stored: string, provider: HostProvider): boolean =>
  withoutFolders(safeProviderName(stored)) === withoutFolders(safeProviderName(providerName(provider)));

const changed = (what: string): InputError =>
  new InputError(
    `${what} since the run, so its breaks may not be this config's. Run stress again, or name the run's config with -c.`,
  );

/** A file is known by its name. One promptfoo stores its path, and the next its contents, which then cannot be compared. */
function areAlike(stored: readonly HostAssertion[], now: readonly HostAssertion[]): boolean {
  const isFile = ({ value }: HostAssertion): boolean =>
    typeof value === 'function' || /file:\/\/|\[REDACTED\]/.test(JSON.stringify(value) ?? '');
  const isAlike = (one: HostAssertion, other: HostAssertion): boolean =>
    one.type === other.type && (isFile(one) || isFile(other) || digest([one.value]) === digest([other.value]));
  return stored.length === now.length && stored.every((one, at) => isAlike(one, now[at] as HostAssertion));
}

function requireUnchanged({ name, assertions, testCase }: StoredBreak, { source }: StressedTest, folder: string): void {
  if (!areAlike(assertions, source.assertions)) throw changed(`The assertions of the test "${name}" have changed`);
  const files = filesDigest(source, folder);
  if ((testCase.origin?.files ?? files) !== files) throw changed(`A file of the test "${name}" has changed`);
}

export function columnIn(stored: StoredColumn, { trials, run }: StressPlan, suite: HostSuite): Column {
  const hostProvider =
    suite.providers.find((each) => providerName(each) === stored.provider) ??
    suite.providers.find((each) => isProviderOf(stored.provider, each));
  const hostPrompt =
    suite.prompts.find(({ label }) => label === stored.prompt) ??
    suite.prompts.find(
      ({ label }) => suite.prompts.length === 1 || withoutFolders(label) === withoutFolders(stored.prompt),
    );
  if (!hostProvider) throw changed(`The provider "${basename(stored.label)}" has gone`);
  if (!hostPrompt) throw changed(`The prompt "${stored.promptName}" has changed or gone`);

  const bySample = new Map<number, StressTrial[]>();
  for (const trial of trials.filter(({ test }) => test.axis.name === stored.axis)) {
    const { sample } = trial.test.source;
    const test = bySample.get(sample)?.[0]?.test ?? { ...trial.test, providers: [hostProvider], prompts: [hostPrompt] };
    bySample.set(sample, [...(bySample.get(sample) ?? []), { ...trial, test }]);
  }
  const trialsOf = ({ sample, name }: StoredTest): StressTrial[] => {
    const found = bySample.get(sample);
    if (!found) throw changed(`The test "${name}" has changed or gone`);
    return found;
  };
  stored.tests.forEach(trialsOf);
  for (const broken of stored.breaks) requireUnchanged(broken, (trialsOf(broken)[0] as StressTrial).test, run.folder);
  return { ...stored, hostProvider, hostPrompt, trialsOf };
}
