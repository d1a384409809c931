import type { Command } from 'commander';
import { rowFlags, SHAPING } from './flags.js';
import { examples } from './output.js';

export function showCommand(program: Command): void {
  const command = program
    .command('show')
    .description("print a row's prompt and its worked solution, with the noise marked")
    .argument('<row-id>', "the id in the row's metadata")
    .option('--from <file>', "take the row from promptfoo's results, instead of building it again")
    .addHelpText(
      'after',
      examples('show shifting_short.1.0.fabdb9017885', 'show shifting_short.1.0.fabdb9017885 --from results.json'),
    );
  const rowOptions = rowFlags(command, [...SHAPING, 'blocks']);
  command.action(async (id: string, { from }: { from?: string }) => {
    const [{ rebuildRow, storedRow }, { workedSolution }] = await Promise.all([
      import('../audit/find-row.js'),
      import('../audit/worked-solution.js'),
    ]);
    process.stdout.write(workedSolution(from ? await storedRow(id.trim(), from) : rebuildRow(id.trim(), rowOptions())));
  });
}
