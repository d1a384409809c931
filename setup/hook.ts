import { type ChatSetting, requireWholeChats } from '../host/chats.js';
import type { AfterAllContext } from '../report/run-summary.js';
import { SUITES } from '../suites/list.js';

/** The parts of promptfoo's `beforeAll` context that the hook reads. */
export interface BeforeAllContext {
  suite: ChatSetting & { tests?: readonly unknown[] | undefined };
}

/** promptfoo hook: refuses, before any call, a config that would flatten a row that is a chat. */
export async function beforeAll({ suite }: BeforeAllContext): Promise<BeforeAllContext> {
  requireWholeChats(suite.tests ?? [], suite);
  return { suite };
}

/**
 * promptfoo hook: prints each provider's scores, and sets a non-zero exit code on errors or an
 * empty run. With `metadata.attention` in the config, it also applies the gate.
 */
export async function afterAll(context: AfterAllContext): Promise<void> {
  // The report code loads only now, because promptfoo imports this package on every run.
  const [{ summarizeRun }, { readersFor }] = await Promise.all([
    import('../report/run-summary.js'),
    import('../kaggle/run-file.js'),
  ]);
  const { text, exitCode } = await summarizeRun(context, readersFor(SUITES));
  console.log(`\n${text}`);
  if (exitCode !== 0) process.exitCode = exitCode;
}
