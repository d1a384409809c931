import { resolve } from 'node:path';
import type { Command } from 'commander';
import { plural } from '../report/formats/figures.js';
import { ALL_ROW_OPTIONS, rowFlags } from './flags.js';
import { examples, save, say } from './output.js';

export function generateCommand(program: Command): void {
  const command = program
    .command('generate')
    .description('count the rows and their tokens, or freeze them in a file')
    .option('-c, --config <file>', "take the rows from a promptfoo config's tests, in place of the row options")
    .option('-o, --out <file>', 'a .yaml or .jsonl file for the rows')
    .addHelpText(
      'after',
      examples('generate -c promptfooconfig.yaml', "generate --tasks 'shifting_*' --samples 30 --out rows.yaml"),
    );
  const rowOptions = rowFlags(command, ALL_ROW_OPTIONS);
  command.action(async ({ config, out }: { config?: string; out?: string }) => {
    const { chosenRows, freezer, sayCost } = await import('../setup/freeze.js');
    if (out === undefined) return say(sayCost(await chosenRows(config, rowOptions())));
    const [freeze, path] = [freezer(out), resolve(out)];
    const rows = await chosenRows(config, rowOptions());
    await save(path, freeze(rows));
    say(`Wrote ${plural(rows.length, 'row')} to ${out}. Run them with "tests: file://${out}" in a promptfoo config.`);
  });
}
