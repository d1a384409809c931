// The neutral form of a chat. Each other file here reads and writes one family's shape.
// A test's own turns are kept as they were written, so a shape need only say who speaks in each, and write plain messages.
import type { Message } from '../../core/suite.js';

export interface Turn {
  /** `tool` is a call to a tool, or its result. Nothing may come between the two. */
  role: Message['role'] | 'tool';
  /** Its words, without any images or calls. */
  text: string;
  /** As the prompt has it. */
  written: unknown;
}

export interface Chat {
  turns: Turn[];
  turnOf(message: Message): Turn;
  /** The prompt with other turns. */
  withTurns(turns: readonly Turn[]): string;
}

/** Reads a prompt's parsed JSON or YAML. Nothing if it is not in this shape. */
export type ChatShape = (data: unknown) => Chat | undefined;

/** The words of a message's content, which is a text or a list of blocks. */
export const textIn = (content: unknown): string =>
  [content]
    .flat()
    .map((block) => (typeof block === 'string' ? block : (block as { text?: unknown } | null)?.text))
    .filter((text) => typeof text === 'string')
    .join('\n');
