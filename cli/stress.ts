import { resolve } from 'node:path';
import type { Command } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { missingFrom } from '../analysis/missing-rows.js';
import { readResults } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import { dollarsIn, isInDollars } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import type { RunFlags } from '../engine/run-job.js';
import { foundConfig } from '../promptfoo/config.js';
import { statusIn } from '../promptfoo/error-wording.js';
import { OVER_BUDGET } from '../promptfoo/outcome.js';
import { pickFields, valueAt } from '../promptfoo/records.js';
import { check } from '../report/check.js';
import { toText } from '../report/formats/text.js';
import { reportCommand, sourcesOf } from '../report/wording/commands.js';
import { STRESS_AXES } from '../stress/axes/list.js';
import { stressSettings } from '../stress/options.js';
import { STRESS } from '../stress/rows.js';
import { poolName } from '../stress/sources/pools.js';
import { collect, FORCE, FULL, reuseFlags } from './flags.js';
import { examples, warn } from './output.js';
import { type SearchFlags, searchFlags, searchIn } from './stress-search.js';
import type { Suites } from './suite-flag.js';

interface Flags extends RunFlags, SearchFlags {
  config?: string;
  allowCached?: boolean;
  axis?: string[];
  with?: string;
  sweep?: string;
  preview?: boolean;
  full?: boolean;
  probe: boolean;
}

/** promptfoo's own flags, which are passed on to it. */
const FILTERS = {
  filterPattern: ['--filter-pattern <regex>', 'only the tests whose description matches'],
  filterMetadata: ['--filter-metadata <key=value>', 'only the tests with this metadata'],
  filterFirstN: ['-n, --filter-first-n <n>', 'only the first tests'],
  filterProviders: ['--filter-providers <regex>', 'only the providers whose id or label matches'],
  filterPrompts: ['--filter-prompts <regex>', 'only the prompts whose label matches'],
} as const;

/** promptfoo ends an eval at these statuses, since every later call would fail too. */
const ENDS_AN_EVAL = [401, 403, 404, 501];

function resumeAdvice(results: readonly Result[]): string {
  const errors = results.flatMap(({ error }) => error ?? []);
  if (errors.includes(OVER_BUDGET) || results.some(({ row }) => row.stop?.why === 'budget'))
    return 'The run stopped at its budget. Raise --budget, and add --resume to go on.';
  const status = errors.map(statusIn).find((each) => ENDS_AN_EVAL.includes(each));
  const lead = status
    ? `promptfoo may end a run at HTTP ${status}, for every provider. Mend that, and add`
    : 'Some rows have no reply. Add';
  return `${lead} --resume to ask only ${status ? 'what is left' : 'those again'}.`;
}

export function stressCommand(program: Command, suites: Suites): void {
  const axes = STRESS_AXES.map(({ name }) => name);
  const command = program
    .command('stress')
    .description('bury your own tests in more and more that does not matter, and see when they break')
    .option('-c, --config <file>', "your promptfoo config (default: promptfoo's)")
    .option('--var <name>', "the var that holds each test's documents (default: the one that plainly does)")
    .option('--axis <axes...>', `any of ${axes.join(', ')} (default: those that fit)`, collect)
    .option(
      '--loads <list>',
      'the tokens to add, or items as in 20docs, 50turns, 40tools or 20calls; 0 is always run (default: 1k,4k,16k; 10,30,100 tools; 5,20,60 calls)',
    )
    .option('--sweep <name=values>', "set a key of the provider's config, or a var, as in topK=3,10,30")
    .option('--with <path>', 'a folder or file of other documents, chats or tools, or filler')
    .option('--field <path>', "the field that holds the text of that pool's records")
    .option(
      '--positions <list>',
      "where the test's own documents or tools stand (start,middle,end), or added turns and calls do (before,between)",
    )
    .option(
      '--samples <n>',
      'draws of other documents for each test (default: 1); for a search, the most that it may make',
    )
    .option('--hold <share>', 'the share of its passes that a load must keep to hold (default: 0.9)')
    .option('--seed <seed>', 'a whole number or text (default: 0)')
    .option('--budget <amount>', "the most prompt tokens to use, or dollars as in '$5' (default: ask above 2M)")
    .option('--dry-run', 'count the rows and tokens, and stop')
    .option('--preview', 'the same, and print one loaded request for each axis')
    .option('--no-probe', 'do not first check that each test depends on what an axis changes')
    .option('--allow-cached', "let the config's gate judge replies from the cache or the journal")
    .option('-o, --out <file>', 'a .json or .jsonl file for the results', 'stress.json')
    .option(...FORCE)
    .option(...FULL)
    .addHelpText(
      'after',
      examples(
        'stress --preview',
        'stress --find-limit',
        'stress --max-drop documents=0.1',
        'stress --loads 5docs,20docs --with kb',
        'stress --sweep topK=3,10,30',
        'stress --axis tools --loads 10,40,120',
      ),
    );
  searchFlags(command);
  for (const [flag, help] of Object.values(FILTERS)) command.option(flag, help, collect);
  reuseFlags(command);
  command.action(async (all: Flags) => {
    const { config: path, out, dryRun, preview = false, probe, cache, resume, force, allowCached, ...others } = all;
    const { findLimit, precision, maxDrop, full, axis: namedAxes, ...rest } = others;
    const typed: Pick<Flags, 'with' | 'sweep'> = pickFields(rest, (name) => !(name in FILTERS));
    const filters = Object.entries(FILTERS).flatMap(([name, [flag]]) =>
      ((valueAt(rest, name) ?? []) as string[]).map((value) => `${/--\S+/.exec(flag)}=${value}`),
    );
    const [{ runJob }, { readFilledConfig }, { gateOnRun, stressGate }] = await Promise.all([
      import('../engine/run-job.js'),
      import('../promptfoo/environment.js'),
      import('../stress/config-gate.js'),
    ]);
    const config = await readFilledConfig(path ?? foundConfig());
    const configGate = stressGate(config);
    const search = searchIn(all, configGate);
    const limited = axes.filter((name) => search?.goal === 'drop' && name in search.gate.maxDrop);
    const axis = namedAxes ?? (limited.length > 0 ? limited : undefined);
    const named = typed.with === undefined ? undefined : poolName(typed.with);
    const pool = named === undefined || named === 'filler' ? undefined : resolve(named);
    const options = {
      ...typed,
      ...(pool && { with: pool }),
      ...(axis && { axis: axis.join(',') }),
      ...(!probe && { probe }),
    };
    // A slip in a flag or in the config's gate shows before promptfoo starts.
    const { budget } = stressSettings('stress', {}, options);
    const isPriced = budget
      ? isInDollars(budget)
      : dollarsIn(
          String(
            valueAt(config.defaultTest, 'metadata.attention.budget') ?? valueAt(config.metadata, 'attention.budget'),
          ),
        );
    const run = await runJob({
      job: 'stress',
      options: { flags: options, search, preview, isFiltered: filters.length > 0 },
      filters,
      isAdaptive: Boolean(search || isPriced),
      config,
      flags: { out, dryRun: dryRun || preview, cache, resume, force },
      results: { isOwnRow: ({ suite }) => suite === STRESS },
      reads: [pool],
      tell: warn,
    });
    if (!run) return;
    if (!run.path)
      throw new InputError('The budget was spent on the probes, before any row. Raise --budget, and add --no-cache.');

    const { readers } = suites;
    const results = await readResults([run.path], readers);
    const entries = entriesOf(results);
    const isWhole = entries.every(
      (entry) =>
        entry.results.every(({ outcome }) => outcome !== 'error') && missingFrom(entry.run.results, []).length === 0,
    );
    if (isWhole) run.journal.remove();
    warn(`The rows are in ${run.path}, for "promptfoo-attention report" and "check", and in "promptfoo view".`);
    const hasAxisFlag = axis !== undefined || typed.sweep !== undefined;
    const ladderGate = configGate && !search ? await gateOnRun(configGate, results, readers, hasAxisFlag) : undefined;
    const gate = search?.goal === 'drop' ? search.gate : ladderGate;
    if (configGate && search)
      warn("The floors and limits of the config's gate are for a whole ladder, so they were not applied.");
    else if (configGate && !gate) warn("The config's gate sets no limit on these rows, so they were not judged.");
    const sources = sourcesOf([run.path], results);
    const { sections, exitCode } = await check(
      results,
      gate && { ...gate, ...(allowCached && { allowCached }) },
      readers,
      { sources, fullTables: full ? undefined : reportCommand(sources, '--full') },
    );
    process.stdout.write(toText(sections));
    if (!isWhole) warn(resumeAdvice(results));
    process.exitCode = exitCode;
  });
}
