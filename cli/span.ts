import type { Command } from 'commander';
import * as z from 'zod';
import { EXIT } from '../analysis/gate/verdict.js';
import { checkOptions } from '../core/check-options.js';
import { showStatus } from '../core/progress.js';
import { axisNames } from '../core/suite.js';
import { printable } from '../core/text.js';
import { DEFAULT_BUDGET, DEFAULT_PRECISION } from '../engine/policies/span-search.js';
import { collect, FORCE, numberFrom, rowFlags } from './flags.js';
import { examples, say, warn } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  config?: string;
  axis?: string[];
  budget?: number;
  precision: number;
  prompt?: string;
  cache: boolean;
  out: string;
  force?: boolean;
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
      '--budget <tokens>',
      `prompt and reply tokens in all (default: ${DEFAULT_BUDGET} for each provider and axis)`,
      numberFrom(1000, 1e10),
    )
    .option(
      '--precision <ratio>',
      "stop when the interval's top is this many times its bottom",
      numberFrom(1.1, 100),
      DEFAULT_PRECISION,
    )
    .option('--prompt <label>', "which of the config's prompts to use")
    .option('--no-cache', 'start afresh, and ask every row again')
    .option('-o, --out <file>', 'a .json or .jsonl file for the results', 'span.json')
    .option(...CHOOSE_SUITE)
    .option(...FORCE)
    .addHelpText('after', examples('span -c promptfooconfig.yaml --axis sustained --budget 300k'));
  const row = rowFlags(command, suites.chosen, 'shaping');
  command.action(async (flags: Flags) => {
    const axes = [...new Set(checkOptions('span', axisSchema, { axis: (flags.axis ?? allAxes).join(',') }).axis)];
    const { findSpans } = await import('./span/find-spans.js');
    const sound = await findSpans(
      { ...flags, suites: suites.chosen, axes, rows: row.options() },
      { status: (line) => showStatus(printable(line)), note: warn, result: say },
    );
    process.exitCode = sound ? EXIT.pass : EXIT.unjudged;
  });
}
