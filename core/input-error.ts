/** A fault in what the user supplied. Its message names the cause and the fix. */
export class InputError extends Error {
  /**
   * Makes `instanceof` go by name. The package's root entry is bundled with a separate copy of this class, and a user's
   * suite throws that copy.
   */
  static override [Symbol.hasInstance](error: unknown): boolean {
    return error instanceof Error && error.name === 'InputError';
  }

  constructor(message: string) {
    super(message);
    this.name = 'InputError';
    // promptfoo prints the stack of whatever a plugin throws, which would bury the advice.
    this.stack = message;
  }
}
