import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { EXIT } from '../analysis/gate/verdict.js';
import { InputError } from '../core/input-error.js';
import { clearStatus } from '../core/progress.js';
import { auditCommand } from './audit.js';
import { checkCommand } from './check.js';
import { explainCommand } from './explain.js';
import { generateCommand } from './generate.js';
import { initCommand } from './init.js';
import { kaggleCommand } from './kaggle.js';
import { newsCommand } from './news.js';
import { examples, warn } from './output.js';
import { reportCommand } from './report.js';
import { showCommand } from './show.js';
import { snapshotCommand } from './snapshot.js';
import { spanCommand } from './span.js';
import { stressCommand } from './stress.js';
import { suitesIn } from './suite-flag.js';

const COMMANDS = [
  initCommand,
  generateCommand,
  reportCommand,
  checkCommand,
  snapshotCommand,
  spanCommand,
  stressCommand,
  explainCommand,
  auditCommand,
  showCommand,
  newsCommand,
  kaggleCommand,
];

function newProgram(): Command {
  const { version, description } = createRequire(import.meta.url)('promptfoo-attention/package.json');
  return new Command('promptfoo-attention')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the options and an example.')
    .addHelpText('after', examples('init --provider openai:gpt-4o-mini', 'report results.json --out report.html'));
}

/** Runs one command line, and sets the process's exit code. */
export async function runCommand(args: string[]): Promise<void> {
  const program = newProgram();
  try {
    const suites = await suitesIn(args);
    for (const add of COMMANDS) add(program, suites);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    clearStatus();
    if (error instanceof InputError) warn(`error: ${error.message}`);
    else if (!(error instanceof CommanderError)) console.error(error);
    // Exit code 1 is kept for a verdict, so that CI never takes a crash for a failed gate.
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.pass : EXIT.unjudged;
  }
}
