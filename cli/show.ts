import type { Command } from 'commander';
import { rowFlags } from './flags.js';
import { examples } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

export function showCommand(program: Command, suites: Suites): void {
  const command = program
    .command('show')
    .description("print a row's prompt and its worked solution, with the noise marked")
    .argument('<row-id>', "the id in the row's metadata")
    .option('--from <file>', "take the row from promptfoo's results, instead of building it again")
    .option(...CHOOSE_SUITE)
    .addHelpText(
      'after',
      examples('show shifting_short.1.0.fabdb9017885', 'show shifting_short.1.0.fabdb9017885 --from results.json'),
    );
  const row = rowFlags(command, suites.chosen, 'one row');
  command.action(async (id: string, { from }: { from?: string }) => {
    const [{ rebuildRow, storedRow }, { workedSolution }] = await Promise.all([
      import('../analysis/read/find-row.js'),
      import('../suites/show/worked-solution.js'),
    ]);
    const found = from ? await storedRow(id.trim(), from) : rebuildRow(suites.chosen, id.trim(), row.options());
    process.stdout.write(await workedSolution(found, suites.known));
  });
}
