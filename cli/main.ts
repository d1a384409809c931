#!/usr/bin/env node
import { EXIT } from '../analysis/gate/verdict.js';
import { runCommand } from './program.js';

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT.unjudged),
);

await runCommand(process.argv.slice(2));
