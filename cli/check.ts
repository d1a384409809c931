import { type Command, Option } from 'commander';
import { floorsOf, gateOptions } from '../analysis/gate/gate-options.js';
import { readResults } from '../analysis/read/read-results.js';
import { check } from '../report/check.js';
import { toMarkdown } from '../report/formats/markdown.js';
import { toText } from '../report/formats/text.js';
import { collect } from './flags.js';
import { examples } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  against?: string[];
  min?: string[];
  minSpan?: string[];
  maxDrop?: string[];
  allowPartial?: boolean;
  allowCached?: boolean;
  tolerance?: string;
  maxErrors?: string;
  suite?: string[];
  format: 'text' | 'markdown';
}

const pairsIn = (texts: readonly string[] = []): [string, string][] =>
  texts
    .flatMap((text) => text.split(/,(?=\s*[a-z])/i))
    .map((floor) => [floor.split('=')[0] ?? '', floor.split('=')[1] ?? '']);

export function checkCommand(program: Command, suites: Suites): void {
  program
    .command('check')
    .description('gate a run in CI: exit 0 on a pass, 1 on a low score or a real drop, 2 if it cannot judge')
    .argument('<files...>', "the run: promptfoo's JSON or JSONL, or Kaggle run files or folders")
    .option('--against <files...>', 'an earlier run, snapshot or span search to compare with')
    .option('--min <name=score>', 'a floor for a suite, an axis or a task; repeat for more', collect)
    .option('--min-span <axis=load>', 'a floor for the span that a search found; repeat for more', collect)
    .option(
      '--max-drop <axis=drop>',
      'a limit on the fall from the lightest load to the heaviest; repeat for more',
      collect,
    )
    .option('--tolerance <drop>', 'the drop to accept; for a span, as a share of it (default: 0)')
    .option('--allow-partial', 'judge a run that lacks some of its rows')
    .option('--allow-cached', "judge replies that came from promptfoo's cache")
    .option('--max-errors <share>', "the share of each suite's calls that may fail (default: 0)")
    .addOption(new Option('-f, --format <format>', 'how to print').choices(['text', 'markdown']).default('text'))
    .option(...ADD_SUITE)
    .addHelpText(
      'after',
      examples('check results.json --min geometry=0.8', 'check new.json --against old.json --tolerance 0.02'),
    )
    .action(async (files: string[], { min, minSpan, maxDrop, format, suite: _suite, ...flags }: Flags) => {
      const options = gateOptions('check', {
        ...flags,
        min: floorsOf('check', 'min', pairsIn(min)),
        minSpan: floorsOf('check', 'minSpan', pairsIn(minSpan)),
        maxDrop: floorsOf('check', 'maxDrop', pairsIn(maxDrop)),
      });
      const readers = suites.readers;
      const { sections, exitCode } = await check(await readResults(files, readers), options, readers);
      process.exitCode = exitCode;
      process.stdout.write((format === 'text' ? toText : toMarkdown)(sections));
    });
}
