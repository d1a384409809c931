// Converts a row's input, plain text or a chat, to and from the `prompt` var that promptfoo sends.
import { InputError } from './input-error.js';
import type { Message } from './suite.js';

/** Breaks up the delimiters of promptfoo's templates, where `{{env.X}}` would send a variable to the model. */
export const withoutTemplates = (text: string): string => text.replace(/\{(?=[{%#])|[}%#](?=\})/g, '$& ');

/**
 * Encodes an input as a row's `prompt` var. A chat becomes JSON, which promptfoo sends as separate turns. Braces in its
 * strings are Unicode-escaped, so they cannot form a template and still reach the model unchanged.
 */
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

/** The messages of a prompt that is a chat in JSON. */
export function chatIn(prompt: string): Message[] | undefined {
  if (!/^\s*\[\s*\{/.test(prompt)) return undefined;
  try {
    const messages: Message[] = JSON.parse(prompt);
    return messages.every((message) => typeof message?.role === 'string') ? messages : undefined;
  } catch {
    return undefined;
  }
}

/** A prompt as it is displayed, and as line numbers refer to it. Each turn of a chat follows a `[role]` line. */
export function shownText(prompt: string): string {
  const turnText = ({ role, content }: Message): string =>
    `[${role}]\n${typeof content === 'string' ? content : JSON.stringify(content)}`;
  return chatIn(prompt)?.map(turnText).join('\n') ?? prompt;
}
