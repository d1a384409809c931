import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { EXIT } from '../analysis/gate/verdict.js';
import { type Budget, formatSpent } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import { moveToDatedName } from '../core/io/dated-name.js';
import { openOutput } from '../core/io/output.js';
import { hasContent } from '../core/table.js';
import type { RunFlags } from '../engine/run-job.js';
import type { ExplainAnswer, ExplainOrder } from '../explain/job.js';
import { FRESH_ROWS } from '../explain/trial-of-remedies.js';
import { foundConfig } from '../promptfoo/config.js';
import { toText } from '../report/formats/text.js';
import { briefExplained, restSection } from '../report/sections/brief-explained.js';
import { causeSection, remedySection } from '../report/sections/explained.js';
import { command } from '../report/wording/commands.js';
import { budgetFrom, collect, FORCE, FULL, numberFrom } from './flags.js';
import { examples, say, warn } from './output.js';
import type { Suites } from './suite-flag.js';

interface Flags extends RunFlags {
  config?: string;
  test?: string[];
  try?: string[];
  keep?: string;
  remedies: boolean;
  full?: boolean;
  rows: number;
  budget?: Budget;
}

function ownPromptAt(name: string): [string, string] {
  const path = name.replace(/^file:\/\//, '');
  if (!existsSync(path.replace(/(?<=\.\w+):[\w.]+$/, '')))
    throw new InputError(`There is no ${path} to try. Name a file that holds a prompt.`);
  return [path, resolve(path)];
}

async function explain(path: string, flags: Flags, { readers }: Suites): Promise<void> {
  const { out, dryRun, resume, force, test = [] } = flags;
  if (!/\.json$/i.test(out)) throw new InputError(`--out must end in .json, not "${out}".`);
  const [{ runJob }, { readFilledConfig }, { readStoredRun }, { openKeptFile }, { writeFindings }] = await Promise.all([
    import('../engine/run-job.js'),
    import('../promptfoo/environment.js'),
    import('../explain/stored-run.js'),
    import('../explain/kept-file.js'),
    import('../explain/write-findings.js'),
  ]);
  const ownPrompts = [...new Set(flags.try)].map(ownPromptAt);
  const run = await readStoredRun(path, readers, test);
  if (run.hasOnlySettings)
    throw new InputError(
      `${path} holds only a sweep, which adds no items to explain. Put the documents in a var, and stress that.`,
    );
  if (run.columns.length === 0)
    return say(
      `No test broke in ${path}, so there is nothing to explain. For its report: ${command('report', path, '--out', 'report.html')}`,
    );
  const config = await readFilledConfig(flags.config ?? run.config ?? foundConfig());
  warn(`The config is ${config.path}.`);
  const reads = [path, flags.keep, ...ownPrompts.map(([, file]) => file)];
  const keptFile = flags.keep === undefined || dryRun ? undefined : await openKeptFile(flags.keep, config.path);
  const output = dryRun
    ? undefined
    : await openOutput({ path: out, kind: 'explanation', inputs: [config.path, ...reads], force });

  let latest: ExplainAnswer | undefined;
  const write = (answer: ExplainAnswer): ReturnType<typeof writeFindings> => {
    if (output?.holdsOwn && !resume && existsSync(output.path))
      warn(`The earlier file is now ${moveToDatedName(output.path)}.`);
    return writeFindings(answer, output?.path ?? out, keptFile);
  };
  const options: ExplainOrder = {
    run,
    budget: flags.budget,
    usesBuiltIn: flags.remedies,
    ownPrompts,
    freshRows: flags.rows,
    isNarrowed: test.length > 0,
    keeps: keptFile !== undefined,
  };
  const finished = await runJob<ExplainAnswer>({
    job: 'explain',
    options,
    isAdaptive: false,
    config,
    flags: { out, dryRun, resume, force, cache: flags.cache === false ? false : undefined },
    reads,
    tell: warn,
    onSoFar(answer) {
      latest = answer as ExplainAnswer;
    },
    saveSoFar() {
      if (latest) write(latest);
      return latest !== undefined;
    },
  });
  if (!finished) return;

  const { explained, notes } = write(finished.answer);
  const isStopped = [
    ...explained.breaks.map(({ cause }) => cause),
    ...explained.remedies.map(({ stage }) => stage),
  ].includes('unsettled');
  if (!isStopped) finished.journal.markFinished();
  warn(`${formatSpent(finished.answer, flags.budget)} in all. The findings are in ${out}.`);
  const kept = { title: 'Regression tests', notes };
  const isCutOff = run.columns.some(({ breaks }) => breaks.some(({ wrong }) => wrong.failed === 'cut off'));
  const sections = flags.full
    ? [causeSection(explained), remedySection(explained), kept]
    : [...briefExplained(explained, isCutOff), kept, restSection({ files: [path, out] })];
  process.stdout.write(toText(sections.filter(hasContent)));
  if (isStopped)
    warn(
      'Some of it is unsettled. Add --resume to go on, with a larger --budget if that stopped it. Mixed controls need --no-cache, which asks afresh.',
    );
  else if (!keptFile && explained.breaks.some(({ cause }) => cause !== 'flaky'))
    warn('To keep these as tests, add --resume --keep regressions.yaml, which takes its replies from the journal.');
  process.exitCode = isStopped ? EXIT.unjudged : EXIT.pass;
}

export function explainCommand(program: Command, suites: Suites): void {
  program
    .command('explain')
    .description('find what broke each test of a stress run, try remedies, and keep regression tests')
    .argument('[file]', 'the results of a stress run', 'stress.json')
    .option('-c, --config <file>', 'your promptfoo config (default: the one that the run used)')
    .option('--test <name>', 'only the tests whose name has this in it', collect)
    .option('--keep <file>', 'add each shrunk case to this YAML file, as a promptfoo test')
    .option('--try <file>', 'also try this prompt of your own', collect)
    .option('--no-remedies', 'try none of the built-in remedies')
    .option(
      '--rows <n>',
      'the fresh rows on which a remedy is measured',
      (text) => Math.round(numberFrom(8, 5000)(text)),
      FRESH_ROWS,
    )
    .option(
      '--budget <amount>',
      "stop at this many tokens, or dollars as in '$5' (default: ask above 2M)",
      budgetFrom(1),
    )
    .option('--dry-run', 'count the breaks and tokens, and stop')
    .option('-o, --out <file>', 'a .json file for the findings', 'explained.json')
    .option('--resume', 'go on from the journal, and pay only for what it lacks')
    .option('--no-cache', 'forget an unfinished run, and ask everything again')
    .option(...FORCE)
    .option(...FULL)
    .addHelpText(
      'after',
      examples('explain stress.json --keep regressions.yaml', 'explain --no-remedies --try new-prompt.txt'),
    )
    .action((path: string, flags: Flags) => explain(path, flags, suites));
}
