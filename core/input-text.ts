import { InputError } from './input-error.js';
import type { Message } from './suite.js';

/** Breaks up the delimiters of promptfoo's templates, where `{{env.X}}` would send a variable to the model. */
export const withoutTemplates = (text: string): string => text.replace(/\{(?=[{%#])|[}%#](?=\})/g, '$& ');

/** An input as a row's `prompt` var. promptfoo sends JSON as a chat, and escaped braces keep its text whole. */
export function promptVar(input: string | readonly Message[]): string {
  if (typeof input !== 'string') {
    const asCode = (brace: string): string => (brace === '{' ? '\\u007b' : '\\u007d');
    return JSON.stringify(input).replace(/"(?:[^"\\]+|\\.)*"/g, (string) => string.replace(/[{}]/g, asCode));
  }
  if (/^(file:\/\/|package:)/.test(input))
    throw new InputError(
      'A prompt cannot start with file:// or package:, which promptfoo would load. Put a word first.',
    );
  return withoutTemplates(input);
}
