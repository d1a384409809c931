// The summary and exit code that the `afterAll` hook gives at the end of a promptfoo eval.

import { gateOptions } from '../analysis/gate/gate-options.js';
import { EXIT } from '../analysis/gate/verdict.js';
import { joinColumns, setupsOf } from '../analysis/read/columns.js';
import { noteUnrun } from '../analysis/read/planned.js';
import { fromPromptfoo, isAttentionTest, type PromptfooResult } from '../analysis/read/promptfoo-result.js';
import type { Readers } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import { InputError } from '../core/input-error.js';
import { printable } from '../core/text.js';
import { turnsCacheOff } from '../promptfoo/cache.js';
import { gateOptionsIn } from '../promptfoo/hook-options.js';
import { runsPrompt } from '../promptfoo/lists.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { valueAt } from '../promptfoo/records.js';
import { safeProviderName } from '../promptfoo/secrets.js';
import { check } from './check.js';
import { toText } from './formats/text.js';
import { command } from './wording/commands.js';

/** The parts of promptfoo's `afterAll` context that the hook reads. */
export interface AfterAllContext {
  results?: readonly unknown[] | undefined;
  config?: { metadata?: Record<string, unknown> | undefined; providers?: unknown } | undefined;
  suite?:
    | {
        tests?: readonly unknown[] | undefined;
        providers?: readonly unknown[] | undefined;
        prompts?: readonly { label?: string }[] | undefined;
        providerPromptMap?: Record<string, string[]> | undefined;
      }
    | undefined;
}

const hasOurRows = (suite: AfterAllContext['suite']): boolean =>
  suite?.tests?.some((test) => isAttentionTest(test as PromptfooResult['testCase'])) ?? false;

/** Notes on the providers that ran no attention rows because their `prompts:` list leaves out the rows' prompt. */
function shutOutNotes(suite: AfterAllContext['suite'], results: readonly Result[]): string[] {
  const ran = new Set(results.map(({ provider }) => provider));
  const providers = hasOurRows(suite) ? (suite?.providers ?? []) : [];
  const skipsPrompts = (provider: unknown): boolean =>
    suite?.prompts?.some((prompt) => !runsPrompt(provider, prompt, suite)) ?? false;
  return providers
    .flatMap((provider) => {
      const name = providerName(provider);
      return !ran.has(name) && skipsPrompts(provider) ? name : [];
    })
    .map(
      (name) =>
        `${printable(safeProviderName(name))} ran no attention rows: its own "prompts:" list leaves out their prompt. Add that prompt's label to the list.\n`,
    );
}

/** What to print at the end of an eval. It never throws: that would lose the run's output file. */
export async function summarizeRun(
  context: AfterAllContext,
  readers: Readers,
): Promise<{ text: string; exitCode: number }> {
  const { results: raw = [], config, suite } = context;
  try {
    const gateConfig = gateOptionsIn(config?.metadata?.attention, valueAt(suite, 'defaultTest.metadata.attention'));
    const options = gateConfig === undefined ? undefined : gateOptions('metadata.attention', gateConfig);
    const providers = suite?.providers ?? config?.providers;
    const reading = { ...readers, setups: setupsOf(providers), isCacheOff: turnsCacheOff(context) };
    const results = raw.flatMap((result) => fromPromptfoo(result, 'This run', reading) ?? []);
    noteUnrun(results, suite?.tests, readers.suites);
    joinColumns(results, config?.providers);
    const notes = shutOutNotes(suite, results).join('');
    if (results.length === 0) {
      // A host project may filter down to its own tests, and that is no fault unless it set a gate.
      const exitCode = raw.length === 0 || options || notes ? EXIT.unjudged : EXIT.pass;
      return { text: notes || "No attention rows ran. Check the config's tests and any --filter option.\n", exitCode };
    }
    const { sections, exitCode } = await check(results, options, readers, {
      sources: { files: [] },
      fullTables: command('report', '--full'),
    });
    return { text: toText(sections) + notes, exitCode };
  } catch (error) {
    const lead = error instanceof InputError ? '' : 'The attention summary failed. ';
    return { text: `${lead}${printable((error as Error).message)}\n`, exitCode: EXIT.unjudged };
  }
}
