import { clearStatus } from '../core/progress.js';
import { printable } from '../core/text.js';

export function say(line: string): void {
  clearStatus();
  console.log(printable(line, true));
}

/** Warnings and errors go to standard error, so that output can be piped. */
export function warn(line: string): void {
  clearStatus();
  console.error(printable(line, true));
}

export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((command) => `  $ promptfoo-attention ${command}`).join('\n')}`;
}
