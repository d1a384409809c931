import type { Command } from 'commander';
import { attentionTests } from '../generators/rows.js';
import { plural } from '../report/formats/figures.js';
import { ALL_ROW_OPTIONS, rowFlags } from './flags.js';
import { examples, save, say } from './output.js';

export function generateCommand(program: Command): void {
  const command = program
    .command('generate')
    .description('count the rows and their tokens, or freeze them in a file')
    .option('-o, --out <file>', 'a .yaml or .jsonl file for the rows')
    .addHelpText('after', examples('generate --samples 30', "generate --tasks 'shifting_*' --out rows.yaml"));
  const rowOptions = rowFlags(command, ALL_ROW_OPTIONS);
  command.action(async ({ out }: { out?: string }) => {
    const { freezer, sayCost } = await import('../setup/freeze.js');
    if (out === undefined) return say(sayCost(attentionTests(rowOptions())));
    const freeze = freezer(out);
    const rows = attentionTests(rowOptions());
    await save(out, freeze(rows));
    say(`Wrote ${plural(rows.length, 'row')} to ${out}. Run them with "tests: file://${out}" in a promptfoo config.`);
  });
}
