import { check } from './check.js';
import { printable } from './formats/figures.js';
import { toText } from './formats/text.js';
import { gateOptions } from './gate-options.js';
import { fromPromptfoo, joinColumns } from './input/promptfoo-result.js';
import { EXIT } from './verdict.js';

/** What to print at the end of an eval. It never throws: that would lose the run's output file. */
export async function summarizeRun(
  raw: readonly unknown[],
  config: { metadata?: Record<string, unknown> | undefined } | undefined,
): Promise<{ text: string; exitCode: number }> {
  try {
    const gateConfig = config?.metadata?.attention;
    const options = gateConfig === undefined ? undefined : gateOptions('metadata.attention', gateConfig);
    const results = joinColumns(
      raw.flatMap((result) => fromPromptfoo(result, 'This run') ?? []),
      config,
    );
    if (results.length === 0) {
      // A host project may filter down to its own tests, and that is no fault unless it set a gate.
      const exitCode = raw.length === 0 || options ? EXIT.unjudged : EXIT.pass;
      return { text: "No attention rows ran. Check the config's tests and any --filter option.\n", exitCode };
    }
    const { sections, exitCode } = await check(results, options && { ...options, maxErrors: options.maxErrors ?? 0 });
    return { text: toText(sections), exitCode };
  } catch (error) {
    return { text: `The attention summary failed. ${printable((error as Error).message)}\n`, exitCode: EXIT.unjudged };
  }
}
