import { type Command, Option } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { buildHistory, type RunFile } from '../analysis/history.js';
import { withHold } from '../analysis/load-limits.js';
import { publicEntries, publicExplained, publicNames } from '../analysis/public.js';
import { isExplainedFile, readExplained } from '../analysis/read/explained.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { Report } from '../analysis/report-data.js';
import { withoutSeed } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import { openOutput } from '../core/io/output.js';
import { listed } from '../core/text.js';
import { buildReport } from '../report/build-report.js';
import { FORMATS, type Format, formatOf, render } from '../report/formats/render.js';
import { FORCE, numberFrom } from './flags.js';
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
}

async function reportOn(
  files: readonly string[],
  readers: Readers,
  hold: number | undefined,
  isPublic: boolean,
): Promise<Report> {
  const findings = files.filter(isExplainedFile);
  const runs = files.filter((path) => !findings.includes(path));
  if (findings.length > 0 && runs.length === 0)
    throw new InputError(
      `${findings[0]} holds what explain found. Name its run too, as in: report stress.json ${findings[0]}`,
    );
  const results = withHold(await readResults(runs, readers), hold);
  const names = publicNames();
  const report = buildReport(isPublic ? publicEntries(results, names) : entriesOf(results), readers.suites, isPublic);
  if (findings.length === 0) return report;
  const explained = readExplained(findings);
  const rows = new Set(results.map(({ row }) => row.key));
  if (!explained.breaks.every(({ row }) => rows.has(withoutSeed(row))))
    throw new InputError(
      `${listed(findings)} explains a row that ${listed(runs)} lacks. Name the run that it was made from.`,
    );
  return { ...report, explained: isPublic ? publicExplained(explained, results, names) : explained };
}

export function reportCommand(program: Command, suites: Suites): void {
  program
    .command('report')
    .description('say which model leads, and where and how each breaks')
    .argument(
      '[files...]',
      "promptfoo's JSON or JSONL, snapshots, explain's findings, or Kaggle run files or folders (default: the latest stored eval)",
    )
    .addOption(new Option('-f, --format <format>', "(default: from --out's name, or text)").choices(FORMATS))
    .option('-o, --out <file>', 'write to a file instead of the terminal')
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
    .action(
      async (files: string[], { format, out, rescore, force, history, hold, public: isPublic = false }: Flags) => {
        if (history && files.length < 2) throw new InputError('--history needs two or more files, one for each run.');
        const output =
          out === undefined ? undefined : await openOutput({ path: out, kind: 'report', inputs: files, force });
        const readers = { ...suites.readers, rescore };
        const runs: RunFile[] = [];
        for (const path of history ? files : []) runs.push({ path, results: await readResults([path], readers) });
        const shown = history
          ? buildHistory(runs, readers.suites, isPublic)
          : await reportOn(files, readers, hold, isPublic);
        const text = await render(shown, format ?? formatOf(out));
        if (!output) return void process.stdout.write(text);
        await output.write(text);
        warn(`Wrote ${out}.`);
      },
    );
}
