import { isWorker } from '../../engine/messages.js';
import { type ChatSetting, requireWholeChats } from '../../promptfoo/chats.js';
import { stressOptionsIn } from '../../promptfoo/hook-options.js';
import type { HostSuite } from '../../promptfoo/host-suite.js';
import { refusePlainly } from '../../promptfoo/plain-errors.js';
import { valueAt } from '../../promptfoo/records.js';
import type { AfterAllContext } from '../../report/run-summary.js';
import { SUITES } from '../../suites/list.js';

/** The parts of promptfoo's `beforeAll` context that the hook reads. */
export interface BeforeAllContext {
  suite: ChatSetting & { tests?: readonly unknown[] | undefined };
}

/**
 * promptfoo hook: with options under `defaultTest.metadata.attention`, it stresses the config's own tests.
 * It adds their cases to any regression tests from `explain` that need it.
 * It also refuses, before any call, a config that would flatten a row that is a chat.
 */
export async function beforeAll({ suite }: BeforeAllContext): Promise<BeforeAllContext> {
  // In a command's worker process, the worker's hook does this instead.
  if (isWorker()) return { suite };
  try {
    requireWholeChats(suite.tests ?? [], suite);
    const options = stressOptionsIn(valueAt(suite, 'defaultTest.metadata.attention'));
    const hasCases = suite.tests?.some((test) => valueAt(test, 'metadata.attentionKept.case'));
    if (!options && !hasCases) return { suite };
    const { keptSuite, stressSuite } = await import('../../stress/hook.js');
    const given = hasCases ? await keptSuite(suite as HostSuite) : (suite as HostSuite);
    // `promptfoo eval -t` on a file of regression tests leaves nothing to stress.
    const areAllKept = suite.tests?.length && suite.tests.every((test) => valueAt(test, 'metadata.attentionKept'));
    return { suite: options && !areAllKept ? await stressSuite(given, options as object) : given };
  } catch (error) {
    return refusePlainly(error);
  }
}

/**
 * promptfoo hook: prints each provider's scores, and sets a non-zero exit code on errors or
 * missing rows. With `metadata.attention` in the config, it also applies the gate.
 */
export async function afterAll(context: AfterAllContext): Promise<void> {
  // A command prints its own summary, and applies the gate itself.
  if (isWorker()) return;
  // The report code loads only now, because promptfoo imports this package on every run.
  const [{ summarizeRun }, { readersFor }] = await Promise.all([
    import('../../report/run-summary.js'),
    import('../../kaggle/run-file.js'),
  ]);
  const { text, exitCode } = await summarizeRun(context, readersFor(SUITES));
  console.log(`\n${text}`);
  if (exitCode !== 0) process.exitCode = exitCode;
}
