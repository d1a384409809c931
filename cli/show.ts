import type { Command } from 'commander';
import { factsIn } from '../analysis/read/row-facts.js';
import { rowFlags } from './flags.js';
import { examples } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

export function showCommand(program: Command, suites: Suites): void {
  const command = program
    .command('show')
    .description('print a benchmark row with its worked solution, or the request of a stress row')
    .argument('<row-id>', "the id in the row's metadata")
    .option('--from <file>', "take the row from promptfoo's results, instead of building it again")
    .option(...CHOOSE_SUITE)
    .addHelpText(
      'after',
      examples('show shifting_short.1.0.fabdb9017885', 'show shifting_short.1.0.fabdb9017885 --from results.json'),
    );
  const row = rowFlags(command, suites.chosen, 'one row');
  command.action(async (id: string, { from }: { from?: string }) => {
    const [{ benchmarkRow, rebuildRow, storedResults }, { workedSolution }, { formatStressRow }] = await Promise.all([
      import('../analysis/read/find-row.js'),
      import('../suites/show/worked-solution.js'),
      import('../stress/show-request.js'),
    ]);
    const results = from ? await storedResults(id.trim(), from) : [];
    const [first] = results;
    if (factsIn(first?.testCase?.metadata)?.sourceTest !== undefined)
      return void process.stdout.write(formatStressRow(results));
    const found = first ? benchmarkRow(first, from as string) : rebuildRow(suites.chosen, id.trim(), row.options());
    process.stdout.write(await workedSolution(found, suites.readers.suites));
  });
}
