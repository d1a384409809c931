import type { Command } from 'commander';
import { EXIT } from '../analysis/gate/verdict.js';
import { toText } from '../report/formats/text.js';
import { rowFlags } from './flags.js';
import { examples } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

export function auditCommand(program: Command, suites: Suites): void {
  const command = program
    .command('audit')
    .description('check every guarantee from the prompt text alone: exit 1 if a row breaks one')
    .option(...CHOOSE_SUITE)
    .addHelpText('after', examples('audit', "audit --seed 7 --samples 3 --tasks '*,*_ladder'"));
  const row = rowFlags(command, suites.chosen, 'all');
  command.action(async () => {
    const [{ audit }, { auditSections }] = await Promise.all([
      import('../suites/audit/audit.js'),
      import('../suites/audit/sections.js'),
    ]);
    const outcome = await audit(suites.chosen, row.options());
    process.exitCode = outcome.ledger.faults.length > 0 ? EXIT.fail : EXIT.pass;
    process.stdout.write(toText(auditSections(outcome)));
  });
}
