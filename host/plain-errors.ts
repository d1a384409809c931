/**
 * promptfoo 0.121 lets an error from a generator or a provider's constructor go uncaught, and Node
 * then buries the message in a dump. Inside promptfoo's own command, this prints the message alone.
 */
export function showErrorsPlainly(): void {
  if (!/promptfoo[\\/]dist[\\/]src[\\/]main\.js$/.test(process.argv[1] ?? '')) return;
  process.on('uncaughtExceptionMonitor', (error) => {
    // Our errors are the ones that have no stack.
    if (!(error instanceof Error) || error.stack !== error.message) return;
    console.error(error.message);
    process.exit(1);
  });
}
