import { resolve } from 'node:path';
import type { Command } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { readResults } from '../analysis/read/read-results.js';
import { InputError } from '../core/input-error.js';
import { rowsFor } from '../core/rows.js';
import { plural } from '../core/text.js';
import { FORCE, rowFlags } from './flags.js';
import { examples, say } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  config?: string;
  out?: string;
  like?: string[];
  force?: boolean;
  suite?: string[];
}

export function generateCommand(program: Command, suites: Suites): void {
  const command = program
    .command('generate')
    .description('count the rows and their tokens, or freeze them in a file')
    .option('-c, --config <file>', "take the rows from a promptfoo config's tests, in place of the row options")
    .option('-o, --out <file>', 'a .yaml or .jsonl file for the rows')
    .option('--like <files...>', "project each provider's reply tokens, cost and time from a small earlier run")
    .option(...CHOOSE_SUITE)
    .option(...FORCE)
    .addHelpText(
      'after',
      examples(
        'generate -c promptfooconfig.yaml --like pilot.json',
        "generate --tasks 'shifting_*' --samples 30 --out rows.yaml",
      ),
    );
  const row = rowFlags(command, suites.chosen, 'all');
  command.action(async ({ config, out, force, suite, like }: Flags) => {
    if (like && out) throw new InputError('--like only counts. Leave out --out.');
    // Read first, because a config's folder becomes the working one.
    const pilot = like && entriesOf(await readResults(like, suites.readers));
    const { configRows, rowsFile, formatCost } = await import('./setup/freeze.js');
    const path = out && resolve(out);
    const { inputs, build, host } =
      config === undefined
        ? {
            host: undefined,
            inputs: Object.values(row.given()),
            build: async () => rowsFor(suites.chosen, row.options()),
          }
        : await configRows(config, { ...row.given(), ...(suite && { suite }) });
    if (pilot) {
      const [rows, { formatProjection }] = [await build(), await import('./setup/projection.js')];
      return say(formatProjection(rows, pilot, host));
    }
    if (path === undefined) return say(formatCost(await build(), host));
    const save = await rowsFile({ path, inputs, force });
    const rows = await build();
    await save(rows);
    say(`Wrote ${plural(rows.length, 'row')} to ${out}. Run them with "tests: file://${out}" in a promptfoo config.`);
  });
}
