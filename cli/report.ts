import { type Command, Option } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { buildHistory } from '../analysis/history.js';
import { withHold } from '../analysis/load-limits.js';
import { publicEntries, publicExplained, publicNames } from '../analysis/public.js';
import { isExplainedFile, readExplained } from '../analysis/read/explained.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { RunFile } from '../analysis/run-order.js';
import { testGrids } from '../analysis/test-grid.js';
import { withoutSeed } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import { openOutput } from '../core/io/output.js';
import { listed } from '../core/text.js';
import { buildReport } from '../report/build-report.js';
import { FORMATS, type Format, formatOf, render, type View } from '../report/formats/render.js';
import { sourcesOf } from '../report/wording/commands.js';
import { FORCE, FULL, numberFrom } from './flags.js';
import { examples, warn } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  format?: Format;
  out?: string;
  rescore?: boolean;
  public?: boolean;
  history?: boolean;
  hold?: number;
  force?: boolean;
  full?: boolean;
}

async function reportOn(
  files: readonly string[],
  readers: Readers,
  { hold, public: isPublic = false, full }: Flags,
  format: Format,
): Promise<string> {
  const findings = files.filter(isExplainedFile);
  const runs = files.filter((path) => !findings.includes(path));
  if (findings.length > 0 && runs.length === 0)
    throw new InputError(
      `${findings[0]} holds what explain found. Name its run too, as in: report stress.json ${findings[0]}`,
    );
  const results = withHold(await readResults(runs, readers), hold);
  const names = publicNames();
  const entries = isPublic ? publicEntries(results, names) : entriesOf(results);
  const report = buildReport(entries, readers.suites, isPublic);
  if (findings.length > 0) {
    const explained = readExplained(findings);
    const rows = new Set(results.map(({ row }) => row.key));
    if (!explained.breaks.every(({ row }) => rows.has(withoutSeed(row))))
      throw new InputError(
        `${listed(findings)} explains a row that ${listed(runs)} lacks. Name the run that it was made from.`,
      );
    report.explained = isPublic ? publicExplained(explained, results, entries, names) : explained;
  }
  const view: View = { isFull: full, sources: isPublic ? { files: ['FILES'] } : sourcesOf(files, results) };
  if (format === 'html') view.grids = testGrids(entries);
  if (view.grids?.length && !isPublic)
    view.calls = await (await import('../stress/shown-calls.js')).shownCalls(view.grids, report.explained);
  return render(report, format, view);
}

async function historyOf(
  files: readonly string[],
  readers: Readers,
  { hold, public: isPublic = false, full }: Flags,
  format: Format,
): Promise<string> {
  const runs: RunFile[] = [];
  for (const path of files) runs.push({ path, results: withHold(await readResults([path], readers), hold) });
  return render(buildHistory(runs, readers.suites, isPublic), format, { isFull: full, sources: { files } });
}

export function reportCommand(program: Command, suites: Suites): void {
  program
    .command('report')
    .description('say what an application or a model holds, where it breaks, and why')
    .argument(
      '[files...]',
      "promptfoo's JSON or JSONL, snapshots, explain's findings, or Kaggle run files or folders (default: the latest stored eval)",
    )
    .addOption(new Option('-f, --format <format>', "(default: from --out's name, or text)").choices(FORMATS))
    .option('-o, --out <file>', 'write to a file instead of the terminal')
    .option(...FULL)
    .option(...ADD_SUITE)
    .option(...FORCE)
    .option('--rescore', 'grade the stored replies again, with no model calls')
    .option('--public', 'leave out seeds, row ids, prompts, keys and replies')
    .option('--history', 'take each file as a run of its own, and show each score over time')
    .option(
      '--hold <share>',
      "the share of its passes that a load must keep to hold (default: the run's)",
      numberFrom(0.01, 1),
    )
    .addHelpText('after', examples('report', 'report shard-*.jsonl --out report.html', 'report --history runs/*.json'))
    .action(async (files: string[], flags: Flags) => {
      const { format, out, rescore, force, history } = flags;
      if (history && files.length < 2) throw new InputError('--history needs two or more files, one for each run.');
      const output =
        out === undefined ? undefined : await openOutput({ path: out, kind: 'report', inputs: files, force });
      const text = await (history ? historyOf : reportOn)(
        files,
        { ...suites.readers, rescore },
        flags,
        format ?? formatOf(out),
      );
      if (!output) return void process.stdout.write(text);
      await output.write(text);
      warn(`Wrote ${out}.`);
    });
}
