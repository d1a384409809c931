import type { Command } from 'commander';
import { collect } from './flags.js';
import { examples, say } from './output.js';

export function initCommand(program: Command): void {
  program
    .command('init')
    .description('write a promptfoo config that runs the benchmark, beside any that is here')
    .option(
      '--provider <id>',
      "a promptfoo provider; repeat for more (default: the existing config's, or two baselines)",
      collect,
    )
    .addHelpText('after', examples('init', 'init --provider openai:gpt-4o-mini --provider ollama:chat:llama3.2'))
    .action(async ({ provider = [] }: { provider?: string[] }) => {
      const { init } = await import('../setup/init.js');
      await init(provider, say);
    });
}
