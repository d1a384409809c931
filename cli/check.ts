import { type Command, Option } from 'commander';
import { floorsOf, gateOptions } from '../analysis/gate/gate-options.js';
import { readResults } from '../analysis/read/read-results.js';
import { InputError } from '../core/input-error.js';
import { pickFields } from '../promptfoo/records.js';
import { check } from '../report/check.js';
import { toMarkdown } from '../report/formats/markdown.js';
import { toText } from '../report/formats/text.js';
import { command, sourcesOf } from '../report/wording/commands.js';
import type { GateRunFlags } from './check/run.js';
import { budgetFrom, collect, FORCE, FULL, numberFrom, pairsIn, reuseFlags } from './flags.js';
import { examples, warn } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags extends GateRunFlags {
  run?: boolean;
  full?: boolean;
  against?: string[];
  min?: string[];
  minSpan?: string[];
  maxDrop?: string[];
  allowPartial?: boolean;
  allowCached?: boolean;
  tolerance?: string;
  maxErrors?: string;
  format: 'text' | 'markdown';
}

/** The flags that only `--run` takes. */
const RUN_FLAGS = ['config', 'detect', 'budget', 'out', 'resume', 'cache', 'force'];

export function checkCommand(program: Command, suites: Suites): void {
  const subcommand = program
    .command('check')
    .description('gate a run in CI: exit 0 on a pass, 1 on a low score or a real drop, 2 if it cannot judge')
    .argument('[files...]', "the run: promptfoo's JSON or JSONL, or Kaggle run files or folders")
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
    .option(...FULL)
    .option(...ADD_SUITE)
    .addHelpText(
      'after',
      examples(
        'check results.json --min geometry=0.8',
        'check new.json --against old.json --tolerance 0.02',
        'check --run --against baseline.json',
      ),
    )
    .optionsGroup('To run the rows too:')
    .option('--run', "ask the baseline's rows, and stop as soon as the gate can judge")
    .option('-c, --config <file>', "the benchmark's config (default: the one that init wrote, or promptfoo's)")
    .option('--detect <drop>', 'pass once a drop of this much is ruled out (default: 0.15)', numberFrom(0.01, 1))
    .option(
      '--budget <amount>',
      "the most prompt tokens to use, or dollars as in '$5' (default: ask above 2M)",
      budgetFrom(1000),
    )
    .option('-o, --out <file>', 'a .json or .jsonl file for the results (default: check.json)')
    .option(...FORCE);
  reuseFlags(subcommand);
  subcommand.action(async (files: string[], all: Flags) => {
    const { min, minSpan, maxDrop, format, full, suite: _suite, run, ...flags } = all;
    const idle = run ? undefined : RUN_FLAGS.find((name) => name in flags);
    if (idle) throw new InputError(`--${idle} is for --run. Add that, or leave it out.`);
    if (run && files.length > 0)
      throw new InputError(`--run makes its own results, so it takes no ${files[0]}. For a config, write -c.`);
    if (!run && files.length === 0)
      throw new InputError('Name the results to check, as in "check results.json". Or add --run.');
    const options = gateOptions('check', {
      ...pickFields(flags, (name) => !RUN_FLAGS.includes(name)),
      min: floorsOf('check', 'min', pairsIn(min)),
      minSpan: floorsOf('check', 'minSpan', pairsIn(minSpan)),
      maxDrop: floorsOf('check', 'maxDrop', pairsIn(maxDrop)),
    });
    const readers = suites.readers;
    const results = run
      ? await (await import('./check/run.js')).runGate(all, options, readers, warn)
      : await readResults(files, readers);
    // To print a run that this command paid for in full, it need not be run again.
    const sources = sourcesOf(run ? [results[0]?.source ?? ''] : files, results);
    const again = run
      ? command('check', ...sources.files, '--against', ...(flags.against ?? []), '--full')
      : 'add --full';
    const { sections, exitCode } = await check(results, options, readers, {
      sources,
      fullTables: full ? undefined : again,
    });
    process.exitCode = exitCode;
    process.stdout.write((format === 'text' ? toText : toMarkdown)(sections));
  });
}
