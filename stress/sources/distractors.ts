// A distractor is a chunk of outside text that is added to a test. Chunks are small, so that they can add up to any
// load. Each is an exact part of its document: promptfoo/masking.ts gets it past promptfoo's templates unchanged.
import type { Message } from '../../core/suite.js';
import { countTokens } from '../../core/tokens.js';
import { withoutStandIns } from '../../promptfoo/masking.js';

export interface PoolDocument {
  /** Where it came from, such as "help/returns.md" or "articles.csv#12". */
  id: string;
  /** It starts with the title, on a line of its own, if there is one. */
  text: string;
  title?: string | undefined;
  /** The whole record, if another test has lent this from a list of records. */
  record?: Record<string, unknown> | undefined;
  /** For a transcript, which `text` only serves to search. */
  exchanges?: [Message, Message][] | undefined;
  /** It is never split. */
  staysWhole?: boolean;
}

export interface Distractor extends PoolDocument {
  /** All that it would send, as `searchable` gives it. */
  plain: string;
  /** Includes the blank line that separates it from the next. */
  tokens: number;
}

export const GAP = '\n\n';

/** The characters in a chunk, which is about 250 tokens of English. */
export const CHUNK_LENGTH = 1000;
/** Where a long text may be split, best first. Each matches the place after a break, so no character is lost. */
const BREAKS = [/(?<=\n\n)(?!\n)/, /(?<=\n)/, /(?<=[.!?] )/, /(?<= )/, /(?:)/u];

/** A text with one Unicode form, one letter case and single spaces, so that equal texts compare equal. */
export const searchable = (text: string): string => text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();

function split(text: string, longest: number, depth = 0): string[] {
  const at = BREAKS[depth];
  if (text.length <= longest || !at) return [text];
  const parts: string[] = [];
  for (const part of text.split(at).flatMap((each) => split(each, longest, depth + 1))) {
    const last = parts.at(-1);
    if (last !== undefined && last.length + part.length <= longest) parts[parts.length - 1] = last + part;
    else parts.push(part);
  }
  return parts;
}

/** A server would take a model's special token, such as `<|im_start|>`, for the start of a turn. A space breaks it up. */
const withoutSpecialTokens = (text: string): string =>
  text.replace(
    /<(?=[|｜]\S{1,40}[|｜]>|(?:start|end)_of_turn>|\/?s>|<\/?SYS>>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/g,
    '$& ',
  );

/** Line endings depend on who saved the file. Half a surrogate pair would make a request invalid. */
export const asSent = (text: string): string =>
  withoutSpecialTokens(withoutStandIns(text.replace(/\r\n?/g, '\n').replace(/\p{Cs}/gu, '\ufffd')));

/** Most of a large pool is never used, so `plain` and `tokens` are worked out when first needed. */
class Chunk implements Distractor {
  #plain: string | undefined;
  #tokens: number | undefined;

  constructor(
    readonly id: string,
    readonly text: string,
    readonly title: string | undefined,
    readonly record: PoolDocument['record'],
    readonly exchanges: PoolDocument['exchanges'],
  ) {}

  get plain(): string {
    this.#plain ??= searchable(this.record ? `${this.text} ${JSON.stringify(Object.values(this.record))}` : this.text);
    return this.#plain;
  }

  get tokens(): number {
    this.#tokens ??= countTokens(this.text + GAP);
    return this.#tokens;
  }
}

/** Splits documents into distractors, and drops any that repeat. A document's second chunk is "ID:2". */
export function distractorsOf(documents: readonly PoolDocument[], longest = CHUNK_LENGTH): Distractor[] {
  const byText = new Map<string, Distractor>();
  for (const { id, text, title, record, exchanges, staysWhole } of documents) {
    for (const [at, part] of split(asSent(text).trim(), staysWhole ? Number.POSITIVE_INFINITY : longest).entries()) {
      const chunk = part.replace(/^\s*\n/, '').trimEnd();
      if (chunk && !byText.has(chunk))
        byText.set(chunk, new Chunk(at > 0 ? `${id}:${at + 1}` : id, chunk, title && asSent(title), record, exchanges));
    }
  }
  return [...byText.values()];
}
