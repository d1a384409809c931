import { join } from 'node:path';
import type { Command } from 'commander';
import { openOutput } from '../core/io/output.js';
import { rowsFor } from '../core/rows.js';
import { plural, shellWord } from '../core/text.js';
import { OUTPUT_CAP } from '../promptfoo/fair-provider.js';
import { FORCE, numberFrom, rowFlags } from './flags.js';
import { examples, say, warn } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  out: string;
  prefix: string;
  maxTokens: number;
  force?: boolean;
}

export function kaggleCommand(program: Command, suites: Suites): void {
  const help = examples('kaggle export --out tasks', "kaggle export --out tasks --seed 7 --tasks 'shifting_*'");
  const command = program
    .command('kaggle')
    .description('work with Kaggle Benchmarks')
    .addHelpText('after', help)
    .command('export')
    .description('write one self-contained Kaggle task file for each task, and print the commands that push them')
    .requiredOption('-o, --out <folder>', 'where to write the files')
    .option('--prefix <name>', 'the start of each task name', 'attention')
    .option('--max-tokens <n>', 'the output cap for each row', numberFrom(1, 1e7), OUTPUT_CAP)
    .option(...CHOOSE_SUITE)
    .option(...FORCE)
    .addHelpText('after', help);
  const row = rowFlags(command, suites.chosen, 'all');
  command.action(async ({ out, prefix, maxTokens, force }: Flags) => {
    const { taskFiles } = await import('../kaggle/task-file.js');
    const options = row.options();
    const files = taskFiles(suites.chosen, rowsFor(suites.chosen, options), {
      prefix,
      shard: options.shard,
      cap: Math.round(maxTokens),
    });
    const outputs = await Promise.all(
      files.map(({ name }) => openOutput({ path: join(out, name), kind: 'Kaggle task', force })),
    );
    for (const [at, { text }] of files.entries()) await outputs[at]?.write(text);
    warn(`Wrote ${plural(files.length, 'task file')} to ${out}. Each push runs its task once, and spends quota.`);
    warn('Warning: a public task publishes its prompts and keys. Export it with a seed that you use for nothing else.');
    if (row.given().news)
      warn('Warning: these files hold real articles, which a public task would republish. Keep the tasks private.');
    for (const { slug, name } of files) say(`kaggle b t push ${slug} -f ${shellWord(join(out, name))}`);
  });
}
