import type { Command } from 'commander';
import { collect } from './flags.js';
import { examples, say } from './output.js';
import { CHOOSE_SUITE, type Suites } from './suite-flag.js';

export function initCommand(program: Command, suites: Suites): void {
  program
    .command('init')
    .description('write a promptfoo config that runs the benchmark, beside any that is here')
    .option(
      '--provider <id>',
      "a promptfoo provider; repeat for more (default: the existing config's, or two baselines)",
      collect,
    )
    .option(...CHOOSE_SUITE)
    .addHelpText('after', examples('init', 'init --provider openai:gpt-4o-mini --provider ollama:chat:llama3.2'))
    .action(async ({ provider = [], suite }: { provider?: string[]; suite?: string[] }) => {
      const { init } = await import('./setup/init.js');
      await init(provider, suite && suites.chosen, say);
    });
}
