import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { fileError } from '../core/io/data-file.js';
import { isRecord, pickFields } from '../promptfoo/records.js';
import { type Response, stopReason } from '../promptfoo/response.js';

/** A line of version 1 has no `version` and no `server`. */
export const JOURNAL_VERSION = 2;

interface Line {
  version?: number;
  /** A digest of the provider's config and the prompt. */
  key: string;
  /** A digest of the environment that chose the server. */
  server?: string;
  response: Response;
}

/** Replies that were paid for, each written to a file as it arrives. */
export interface Journal {
  find(key: string, server: string): Response | undefined;
  add(key: string, server: string, response: Response): void;
}

/** The fields of a response that a grade, a report or one of promptfoo's assertions reads. */
const NEEDED = /^(output|error|isRefusal|cached|cost|tokenUsage|latencyMs|logProbs|guardrails|audio|video|images)$/;
/** What promptfoo's providers record of the exchange itself, which can hold keys and cookies. */
const EXCHANGE = /^http$|header|cookie|session|request/i;

/** Only what a rerun needs of a response. */
function toKeep(response: Response): Response {
  const metadata = response.metadata && pickFields(response.metadata, (name) => !EXCHANGE.test(name));
  return { ...pickFields(response, (name) => NEEDED.test(name)), finishReason: stopReason(response), metadata };
}

function linesOf(path: string): Line[] {
  return (existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []).flatMap((text) => {
    try {
      const line = JSON.parse(text.trim());
      return isRecord(line?.response) ? [line] : [];
    } catch {
      // A blank line, or one that an interruption cut short.
      return [];
    }
  });
}

export function openJournal(path: string): Journal {
  const byKey = new Map<string, Line[]>();
  const remember = (line: Line): unknown => byKey.set(line.key, [...(byKey.get(line.key) ?? []), line]);
  const append = (text: string): void => {
    try {
      appendFileSync(path, `${text}\n`);
    } catch (error) {
      throw fileError('write', path, error);
    }
  };
  // Ends any line that was cut short, and shows before any call that the file can be written.
  append('');
  linesOf(path).forEach(remember);

  const add: Journal['add'] = (key, server, response) => {
    const line = { version: JOURNAL_VERSION, key, server, response: structuredClone(toKeep(response)) };
    append(JSON.stringify(line));
    remember(line);
  };
  const find: Journal['find'] = (key, server) => {
    const lines = byKey.get(key) ?? [];
    const last = lines.at(-1);
    // A line of version 1 does not say which server wrote it, so it goes to the first that asks.
    if (last && last.server === undefined) add(key, server, last.response);
    return byKey.get(key)?.findLast((line) => line.server === server)?.response;
  };
  return { find, add };
}
