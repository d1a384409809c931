import type { Command } from 'commander';
import * as z from 'zod';
import { EXIT } from '../analysis/gate/verdict.js';
import { type Budget, formatSpent } from '../core/budget.js';
import { checkOptions } from '../core/check-options.js';
import { runOf } from '../core/run.js';
import { axisNames } from '../core/suite.js';
import { DEFAULT_BUDGET, DEFAULT_PRECISION } from '../engine/policies/span-search.js';
import type { FinishedRun, RunFlags } from '../engine/run-job.js';
import { benchmarkConfig } from '../promptfoo/config.js';
import { budgetFrom, collect, FORCE, numberFrom, reuseFlags, rowFlags } from './flags.js';
import { examples, say, warn } from './output.js';
import type { SpanAnswer, SpanOptions } from './span/job.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

interface Flags extends RunFlags {
  config?: string;
  axis?: string[];
  budget?: Budget;
  precision: number;
  prompt?: string;
  suite?: string[];
}

export function spanCommand(program: Command, suites: Suites): void {
  const allAxes = axisNames(suites.chosen);
  const axisSchema = z.object({ axis: z.array(z.enum(allAxes)) });
  const command = program
    .command('span')
    .description("find the load at which each of a config's providers falls to 50%")
    .option('-c, --config <file>', "a promptfoo config (default: the one that init wrote, or promptfoo's)")
    .option('--axis <axes...>', `any of ${allAxes.join(', ')} (default: all)`, collect)
    .option(
      '--budget <amount>',
      `prompt and reply tokens in all, or dollars as in '$5' (default: ${DEFAULT_BUDGET} for each provider and axis)`,
      budgetFrom(1000),
    )
    .option(
      '--precision <ratio>',
      "stop when the interval's top is this many times its bottom",
      numberFrom(1.1, 100),
      DEFAULT_PRECISION,
    )
    .option('--prompt <label>', "which of the config's prompts to use")
    .option('-o, --out <file>', 'a .json or .jsonl file for the results', 'span.json')
    .option(...CHOOSE_SUITE)
    .option(...FORCE)
    .addHelpText('after', examples('span -c promptfooconfig.yaml --axis sustained --budget 300k'));
  reuseFlags(command);
  const row = rowFlags(command, suites.chosen, 'shaping');
  command.action(async ({ config, axis, budget, precision, prompt, suite = [], ...flags }: Flags) => {
    const axes = [...new Set(checkOptions('span', axisSchema, { axis: (axis ?? allAxes).join(',') }).axis)];
    const options: SpanOptions = { suites: suite, axes, budget, precision, prompt, rows: row.options() };
    const [{ runJob }, { SEARCH_RESULTS }, { readFilledConfig }] = await Promise.all([
      import('../engine/run-job.js'),
      import('../engine/merge-searches.js'),
      import('../promptfoo/environment.js'),
    ]);
    // This reads any files that the row options name, so that a fault in one shows before promptfoo starts.
    runOf(suites.chosen, options.rows);
    const { answer, path, journal } = (await runJob<SpanAnswer>({
      job: 'span',
      options,
      isAdaptive: true,
      config: await readFilledConfig(config ?? benchmarkConfig() ?? 'promptfooconfig.yaml'),
      flags,
      results: SEARCH_RESULTS,
      axes,
      reads: Object.values(options.rows),
      tell: warn,
    })) as FinishedRun<SpanAnswer>;
    if (answer.isSound) journal.markFinished();
    const saved = path ? ` The rows are in ${path}, for "promptfoo-attention report", and in "promptfoo view".` : '';
    warn(`${formatSpent(answer, budget)} in all.${saved}`);
    for (const line of answer.lines) say(line);
    process.exitCode = answer.isSound ? EXIT.pass : EXIT.unjudged;
  });
}
