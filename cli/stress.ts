import type { Command } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { missingFrom } from '../analysis/missing-rows.js';
import { readResults } from '../analysis/read/read-results.js';
import { check } from '../report/check.js';
import { toText } from '../report/formats/text.js';
import { collect, FORCE } from './flags.js';
import { examples, warn } from './output.js';
import { readersOf, type Suites } from './suite-flag.js';

interface Flags {
  config?: string;
  out: string;
  dryRun?: boolean;
  cache?: boolean;
  allowCached?: boolean;
  force?: boolean;
  axis?: string[];
}

export function stressCommand(program: Command, suites: Suites): void {
  program
    .command('stress')
    .description('bury your own tests in more and more that does not matter, and see when they break')
    .option('-c, --config <file>', "your promptfoo config (default: promptfoo's)")
    .option('--var <name>', "the var that holds each test's document")
    .option('--axis <axes...>', 'documents, turns or both (default: documents)', collect)
    .option('--loads <list>', 'the tokens to add; 0 is always run (default: 1k,4k,16k)')
    .option('--with <path>', "a folder or file of other documents, or filler (default: the other tests' documents)")
    .option('--positions <list>', 'where the document stands (default: start,middle,end)')
    .option('--samples <n>', 'draws of other documents for each test (default: 1)')
    .option('--hold <share>', 'the share of its passes that a load must keep to hold (default: 0.9)')
    .option('--seed <seed>', 'a whole number or text (default: 0)')
    .option('--budget <tokens>', 'refuse a run with more prompt tokens than this')
    .option('--dry-run', 'count the rows and tokens, and stop')
    .option('--cache', "let promptfoo's cache answer")
    .option('--no-cache', 'forget an unfinished run, and ask every row again')
    .option('--allow-cached', "let the config's gate judge replies from the cache or the journal")
    .option('-o, --out <file>', 'a .json or .jsonl file for the results', 'stress.json')
    .option(...FORCE)
    .addHelpText('after', examples('stress --var context --loads 2k,8k,32k', 'stress --axis turns --dry-run'))
    .action(async ({ config, out, dryRun, cache, allowCached, force, axis, ...others }: Flags) => {
      const [{ runStress }, { gateOnRun }] = await Promise.all([
        import('../stress/run.js'),
        import('../stress/config-gate.js'),
      ]);
      const options = { ...others, ...(axis && { axis: axis.join(',') }) };
      const run = await runStress({ config, out, dryRun, cache, force, options }, warn);
      if (!run) return;
      const readers = readersOf(suites);
      const results = await readResults([run.path], readers);
      const canGoOn = entriesOf(results).some(
        (entry) =>
          entry.results.some(({ outcome }) => outcome === 'error') || missingFrom(entry.run.results, []).length > 0,
      );
      if (!canGoOn) run.removeJournal();
      warn(`The rows are in ${run.path}, for "promptfoo-attention report" and "check", and in "promptfoo view".`);
      const gate = run.gate && (await gateOnRun(run.gate, results, readers, axis !== undefined));
      if (run.gate && !gate) warn("The config's gate sets no limit on these rows, so they were not judged.");
      const { sections, exitCode } = await check(
        results,
        gate && { ...gate, ...(allowCached && { allowCached }) },
        readers,
      );
      process.stdout.write(toText(sections));
      if (canGoOn) warn('Some rows have no reply. The same command asks only those again.');
      process.exitCode = exitCode;
    });
}
