// Makes promptfoo print our input errors as a plain message, without a stack trace.
import { InputError } from '../core/input-error.js';
import { printable } from '../core/text.js';

/** This process is promptfoo's own command. */
export const isPromptfoo = (): boolean => /promptfoo[\\/]dist[\\/]src[\\/]main\.js$/.test(process.argv[1] ?? '');

/** This process is `promptfoo eval`, and ends when that does. */
export const isOneEval = (): boolean =>
  isPromptfoo() && process.argv.includes('eval') && !process.argv.some((arg) => /^(-w|--watch)$/.test(arg));

/**
 * promptfoo 0.121 lets an error from a generator or a provider's constructor go uncaught, and Node
 * then buries the message in a dump. Inside promptfoo's own command, this prints the message alone.
 */
export function showErrorsPlainly(): void {
  if (!isPromptfoo()) return;
  process.on('uncaughtExceptionMonitor', (error) => {
    // Our errors are the ones that have no stack.
    if (!(error instanceof Error) || error.stack !== error.message) return;
    console.error(error.message);
    process.exit(1);
  });
}

/**
 * Prints an input error from a hook and exits, since promptfoo would bury it in two stack dumps. It exits only in a
 * one-off `promptfoo eval`, which the error would end anyway. Otherwise it rethrows.
 */
export function refusePlainly(error: unknown): never {
  if (!(error instanceof InputError && isOneEval())) throw error;
  console.error(printable(error.message, true));
  process.exit(1);
}
