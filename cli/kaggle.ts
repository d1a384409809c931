import { join } from 'node:path';
import type { Command } from 'commander';
import { attentionTests } from '../generators/rows.js';
import { plural } from '../report/formats/figures.js';
import { CHOOSING, rowFlags } from './flags.js';
import { examples, save, say, warn } from './output.js';

const quoted = (path: string): string => (/^[\w./\\:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

export function kaggleCommand(program: Command): void {
  const help = examples('kaggle export --out tasks', "kaggle export --out tasks --seed 7 --tasks 'shifting_*'");
  const command = program
    .command('kaggle')
    .description('work with Kaggle Benchmarks')
    .addHelpText('after', help)
    .command('export')
    .description('write one self-contained Kaggle task file for each task, and print the commands that push them')
    .requiredOption('-o, --out <folder>', 'where to write the files')
    .option('--prefix <name>', 'the start of each task name', 'attention')
    .addHelpText('after', help);
  const rowOptions = rowFlags(command, CHOOSING);
  command.action(async ({ out, prefix }: { out: string; prefix: string }) => {
    const { taskFiles } = await import('../kaggle/task-file.js');
    const options = rowOptions();
    const files = taskFiles(attentionTests(options), prefix);
    for (const { name, text } of files) await save(join(out, name), text);
    warn(`Wrote ${plural(files.length, 'task file')} to ${out}. Each push runs its task once, and spends quota.`);
    warn('Warning: a public task publishes its prompts and keys. Export it with a seed that you use for nothing else.');
    if (options.news)
      warn('Warning: these files hold real articles, which a public task would republish. Keep the tasks private.');
    for (const { slug, name } of files) say(`kaggle b t push ${slug} -f ${quoted(join(out, name))}`);
  });
}
