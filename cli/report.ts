import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../generators/input-error.js';
import { entriesOf } from '../report/entries.js';
import { FORMATS, type Format, formatOf, render } from '../report/formats/render.js';
import { readResults } from '../report/input/read-results.js';
import { buildReport } from '../report/report.js';
import { examples, save, warn } from './output.js';

export function reportCommand(program: Command): void {
  program
    .command('report')
    .description("turn results into leaderboards and each model's attention profile")
    .argument(
      '[files...]',
      "promptfoo's JSON or JSONL, or Kaggle run files or folders (default: the latest stored eval)",
    )
    .addOption(new Option('-f, --format <format>', "(default: from --out's name, or text)").choices(FORMATS))
    .option('-o, --out <file>', 'write to a file instead of the terminal')
    .option('--rescore', 'grade the stored replies again, with no model calls')
    .addHelpText(
      'after',
      examples('report', 'report shard-*.jsonl --out report.html', 'report results.json --format markdown'),
    )
    .action(async (files: string[], { format, out, rescore }: { format?: Format; out?: string; rescore?: boolean }) => {
      if (out && files.some((file) => resolve(file) === resolve(out))) {
        throw new InputError(`--out would overwrite the results in ${out}. Choose another name.`);
      }
      const text = await render(buildReport(entriesOf(await readResults(files, { rescore }))), format ?? formatOf(out));
      if (out === undefined) return void process.stdout.write(text);
      await save(out, text);
      warn(`Wrote ${out}.`);
    });
}
