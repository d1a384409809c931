// A journal holds what a run has paid for, written as it arrives, so that a killed run loses only the calls in flight.
//
// It is a file of JSON lines. Version 3 has four kinds of line: a header with the run's inputs, a reply, a grade, and a
// mark that the run finished. Versions 1 and 2 have only replies, under other keys (see calls/released-journal.ts).
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { fileError } from '../../core/io/data-file.js';
import type { HostGrade } from '../../promptfoo/host-suite.js';
import { isRecord } from '../../promptfoo/records.js';
import type { Response } from '../../promptfoo/response.js';
import type { RunInputs } from './run-inputs.js';

export const JOURNAL_VERSION = 3;

export interface JournalLine {
  attentionJournal?: number;
  inputs?: RunInputs;
  /** Names the call that a reply or a grade belongs to. */
  key?: string;
  axis?: string;
  /** A digest of the prompt that a reply answers. */
  prompt?: string;
  response?: Response;
  /** The names of the fields that were left out of `response`. */
  dropped?: string[] | undefined;
  grade?: HostGrade;
  /** In version 2, a digest of the variables that chose the server. */
  server?: string;
  finished?: boolean;
}

export function readJournal(path: string): JournalLine[] {
  return (existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []).flatMap((text) => {
    try {
      return [JSON.parse(text.trim())].filter(isRecord);
    } catch {
      // A blank line, or one that an interruption cut short.
      return [];
    }
  });
}

/** Each line starts with a line break, so that it never joins one that was cut short. */
export function appendToJournal(path: string, line: JournalLine): void {
  const text = JSON.stringify(line);
  try {
    appendFileSync(path, `\n${text}`);
  } catch (error) {
    throw fileError('write', path, error);
  }
}
