/** A fault in what the user supplied. Its message names the cause and the fix. */
export class InputError extends Error {
  constructor(message: string) {
    super(message);
    this.name = 'InputError';
    // promptfoo prints the stack of whatever a plugin throws, which would bury the advice.
    this.stack = message;
  }
}
