import { type Command, Option } from 'commander';
import { readersFor } from '../kaggle/run-file.js';
import { check } from '../report/check.js';
import { toMarkdown } from '../report/formats/markdown.js';
import { toText } from '../report/formats/text.js';
import { floorsOf, gateOptions } from '../report/gate-options.js';
import { readResults } from '../report/input/read-results.js';
import { collect } from './flags.js';
import { examples } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  against?: string[];
  min?: string[];
  tolerance?: string;
  maxErrors?: string;
  suite?: string[];
  format: 'text' | 'markdown';
}

export function checkCommand(program: Command, suites: Suites): void {
  program
    .command('check')
    .description('gate a run in CI: exit 0 on a pass, 1 on a low score or a real drop, 2 if it cannot judge')
    .argument('<files...>', "the run: promptfoo's JSON or JSONL, or Kaggle run files or folders")
    .option('--against <files...>', 'an earlier run to compare with, row by row')
    .option('--min <name=score>', 'a floor for a suite, an axis or a task; repeat for more', collect)
    .option('--tolerance <drop>', 'the drop to accept (default: 0)')
    .option('--max-errors <share>', 'the share of calls that may fail (default: 0.05)')
    .addOption(new Option('-f, --format <format>', 'how to print').choices(['text', 'markdown']).default('text'))
    .option(...ADD_SUITE)
    .addHelpText(
      'after',
      examples('check results.json --min geometry=0.8', 'check new.json --against old.json --tolerance 0.02'),
    )
    .action(async (files: string[], { min = [], format, suite: _suite, ...flags }: Flags) => {
      const floors = min
        .flatMap((text) => text.split(/,(?=\s*[a-z])/i))
        .map((floor): [string, string] => [floor.split('=')[0] ?? '', floor.split('=')[1] ?? '']);
      const options = gateOptions('check', { ...flags, min: floorsOf('check', floors) });
      const readers = readersFor(suites.known);
      const { sections, exitCode } = await check(await readResults(files, readers), options, readers);
      process.exitCode = exitCode;
      process.stdout.write((format === 'text' ? toText : toMarkdown)(sections));
    });
}
