import type { Command } from 'commander';
import * as z from 'zod';
import { showStatus } from '../core/progress.js';
import { checkOptions } from '../generators/check-options.js';
import { AXES } from '../generators/task.js';
import { printable } from '../report/formats/figures.js';
import { EXIT } from '../report/verdict.js';
import { DEFAULT_BUDGET, DEFAULT_PRECISION } from '../span/search.js';
import { collect, FORCE, numberFrom, rowFlags, SHAPING } from './flags.js';
import { examples, say, warn } from './output.js';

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

const axisSchema = z.object({ axis: z.array(z.enum(AXES)) });

export function spanCommand(program: Command): void {
  const command = program
    .command('span')
    .description("find the load at which each of a config's providers falls to 50%")
    .option('-c, --config <file>', "a promptfoo config (default: the one that init wrote, or promptfoo's)")
    .option('--axis <axes...>', `any of ${AXES.join(', ')} (default: all)`, collect)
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
    .option(...FORCE)
    .addHelpText('after', examples('span -c promptfooconfig.yaml --axis sustained --budget 300k'));
  const rowOptions = rowFlags(command, SHAPING);
  command.action(async (flags: Flags) => {
    const axes = [...new Set(checkOptions('span', axisSchema, { axis: (flags.axis ?? AXES).join(',') }).axis)];
    const { findSpans } = await import('../span/find-spans.js');
    const sound = await findSpans(
      { ...flags, axes, rows: rowOptions() },
      { status: (line) => showStatus(printable(line)), note: warn, result: say },
    );
    process.exitCode = sound ? EXIT.pass : EXIT.unjudged;
  });
}
