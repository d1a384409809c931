import type { Command } from 'commander';
import { toText } from '../report/formats/text.js';
import { EXIT } from '../report/verdict.js';
import { ALL_ROW_OPTIONS, rowFlags } from './flags.js';
import { examples } from './output.js';

export function auditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('check every guarantee from the prompt text alone: exit 1 if a row breaks one')
    .addHelpText('after', examples('audit', "audit --seed 7 --samples 3 --tasks '*,*_ladder'"));
  const rowOptions = rowFlags(command, ALL_ROW_OPTIONS);
  command.action(async () => {
    const [{ audit }, { auditSections }] = await Promise.all([
      import('../audit/audit.js'),
      import('../audit/sections.js'),
    ]);
    const outcome = audit(rowOptions());
    process.exitCode = outcome.ledger.faults.length > 0 ? EXIT.fail : EXIT.pass;
    process.stdout.write(toText(auditSections(outcome)));
  });
}
