// The `sweep` axis adds nothing. It sets how much the application retrieves for itself, by a key of its provider's config
// or by a var.
//
// The first value is the control, and stands in for load 0. It is asked twice, to show failures by chance. A test that
// fails there is in no curve, although a higher value may let it pass. The provider is loaded again for each value, so
// that a constructor which reads the key sees it too.

import { InputError } from '../../core/input-error.js';
import { listed } from '../../core/text.js';
import { readConfig } from '../../promptfoo/config.js';
import { withEnvFilled } from '../../promptfoo/environment.js';
import { isModelApi } from '../../promptfoo/families.js';
import type { HostProvider } from '../../promptfoo/host-suite.js';
import { visitLeaves } from '../../promptfoo/leaves.js';
import { nameAsWritten } from '../../promptfoo/namesakes.js';
import { copyWith, settingPaths } from '../../promptfoo/provider-copies.js';
import { entryOf, fingerprint, type ProviderEntry, providerName } from '../../promptfoo/provider-setup.js';
import { usesVar } from '../../promptfoo/templates.js';
import { requestUses } from '../sources/var-routes.js';
import type { AxisOptions, StressAxis, StressRun } from './axis.js';

type Sweep = NonNullable<AxisOptions['sweep']>;

/** Setting one of these to 0 could make an application loop, or index its documents again at great cost. */
const NAMES_A_SIZE = /size|chunk(?!s)|length|overlap|token|char|word|window|step|stride/i;

const sweepOf = ({ options }: StressRun): Sweep => options.sweep as Sweep;

const writtenProviders = async ({ evalSettings: { configPath } }: StressRun): Promise<unknown[]> =>
  configPath ? withEnvFilled(await readConfig(configPath)).providers : [];

const hasKey = (written: unknown, name: string): boolean => settingPaths(entryOf(written)?.config, name).length > 0;

function isVar(run: StressRun): boolean {
  const { name } = sweepOf(run);
  return (
    run.sources.some(({ vars }) => name in vars) ||
    run.suite.prompts.some(({ raw }) => usesVar(raw, name)) ||
    run.suite.providers.some((provider) => requestUses(entryOf(provider) as ProviderEntry, name))
  );
}

/** Each provider that has the key, as the config wrote it. A filter may have left others out of the suite. */
async function providersWithKey(run: StressRun): Promise<Map<HostProvider, unknown>> {
  const { name, values } = sweepOf(run);
  const found = new Map<HostProvider, unknown>();
  for (const written of (await writtenProviders(run)).filter((each) => hasKey(each, name))) {
    const { label } = entryOf(written) as ProviderEntry;
    if (label && !run.suite.providers.some((provider) => nameAsWritten(provider) === label)) continue;
    // A provider's own code chooses its id, so only a loaded copy can be matched by name.
    const copy = await copyWith(written, name, values[0] as number, run.evalSettings);
    const match = run.suite.providers.find(
      (provider) => !found.has(provider) && nameAsWritten(provider) === providerName(copy),
    );
    if (match) found.set(match, written);
  }
  return found;
}

const keyed = new WeakMap<StressRun, Promise<Map<HostProvider, unknown>>>();
const keyedProviders = (run: StressRun): Promise<Map<HostProvider, unknown>> =>
  (keyed.has(run) ? keyed : keyed.set(run, providersWithKey(run))).get(run) as Promise<Map<HostProvider, unknown>>;

async function numbersIn(run: StressRun): Promise<string[]> {
  const paths = new Set<string>();
  visitLeaves(
    [(await writtenProviders(run)).map((each) => entryOf(each)?.config), run.sources[0]?.vars],
    (value, path) => {
      if (/^\d+$/.test(String(value))) paths.add(path);
    },
  );
  return [...paths];
}

export const sweep: StressAxis = {
  name: 'sweep',
  unit: '',
  askedBy: ['sweep'],
  positions: [],
  changes: 'vars',

  async check(run) {
    if (!run.options.sweep) throw new InputError('Say what to sweep, as in --sweep topK=3,10,30.');
    const { name, values } = sweepOf(run);
    if (isVar(run) || (await keyedProviders(run)).size > 0) return;
    if (!run.evalSettings.configPath)
      throw new InputError(
        `A key of a provider's config can be swept only from one config file. Use the stress command, or make ${name} a var.`,
      );
    const numbers = await numbersIn(run);
    throw new InputError(
      `No provider's config has a key "${name}", and no test has such a var. ${numbers.length > 0 ? `The numbers there are ${listed(numbers)}. ` : ''}Add "${name}: ${values[0]}" where your application reads it: under the provider's config, or under defaultTest.vars.`,
    );
  },

  async whyNotProvider(provider, _prompts, run) {
    const withKey = [...(await keyedProviders(run)).keys()].map((each) => fingerprint(entryOf(each) as ProviderEntry));
    return isVar(run) || withKey.includes(fingerprint(provider)) ? undefined : `its config has no ${sweepOf(run).name}`;
  },

  async levels(run) {
    const { name, values } = sweepOf(run);
    const withheld = NAMES_A_SIZE.test(name) || values[0] === 0 ? undefined : 0;
    const copies = new Map<HostProvider, Map<number, HostProvider>>();
    for (const [provider, written] of await keyedProviders(run)) {
      copies.set(provider, new Map());
      for (const value of [...values, withheld ?? []].flat()) {
        const loading = copyWith(written, name, value, run.evalSettings);
        // If a constructor refuses a value, as it may 0, only the calls at that value fail.
        const refusing = (error: Error): HostProvider => ({
          id: () => '',
          callApi: async () => ({ error: error.message }),
        });
        copies.get(provider)?.set(value, await loading.catch(refusing));
      }
    }
    const setsVar = isVar(run);
    return {
      unit: name,
      loads: values,
      withheld,
      varsAt: (load) => (setsVar ? { [name]: load } : {}),
      callAt(provider, load) {
        const copy = copies.get(provider)?.get(load);
        return copy?.callApi.bind(copy);
      },
      isSeenBy: (provider) => isModelApi(provider.id()) && copies.has(provider),
    };
  },

  candidates: () => () => () => [],
  apply: (request) => request,
};
