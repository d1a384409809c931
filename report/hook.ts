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

/**
 * promptfoo hook: prints each provider's scores, and sets a non-zero exit code on errors or an
 * empty run. With `metadata.attention` in the config, it also applies the gate.
 */
export async function afterAll(context: AfterAllContext): Promise<void> {
  // The report code loads only now, because promptfoo imports this package on every run.
  const { summarizeRun } = await import('./run-summary.js');
  const { text, exitCode } = await summarizeRun(context);
  console.log(`\n${text}`);
  if (exitCode !== 0) process.exitCode = exitCode;
}
