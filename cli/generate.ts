import { resolve } from 'node:path';
import type { Command } from 'commander';
import { plural } from '../report/formats/figures.js';
import { ALL_ROW_OPTIONS, FORCE, rowFlags } from './flags.js';
import { examples, say } from './output.js';

export function generateCommand(program: Command): void {
  const command = program
    .command('generate')
    .description('count the rows and their tokens, or freeze them in a file')
    .option('-c, --config <file>', "take the rows from a promptfoo config's tests, in place of the row options")
    .option('-o, --out <file>', 'a .yaml or .jsonl file for the rows')
    .option(...FORCE)
    .addHelpText(
      'after',
      examples('generate -c promptfooconfig.yaml', "generate --tasks 'shifting_*' --samples 30 --out rows.yaml"),
    );
  const rowOptions = rowFlags(command, ALL_ROW_OPTIONS);
  command.action(async ({ config, out, force }: { config?: string; out?: string; force?: boolean }) => {
    const { chooseRows, rowsFile, sayCost } = await import('../setup/freeze.js');
    const path = out && resolve(out);
    const { inputs, build } = await chooseRows(config, rowOptions());
    if (path === undefined) return say(sayCost(await build()));
    const save = await rowsFile({ path, inputs, force });
    const rows = await build();
    await save(rows);
    say(`Wrote ${plural(rows.length, 'row')} to ${out}. Run them with "tests: file://${out}" in a promptfoo config.`);
  });
}
