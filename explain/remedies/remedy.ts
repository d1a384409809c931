// A remedy is one small change to a request. To add one, write a file in this folder and name it in list.ts.
import type { Wording } from './wording.js';

export interface RemedyFacts {
  /** The test's question, or the tag that prints it. Undefined if no var holds one. */
  question: string | undefined;
  /** The var that holds the documents. Empty if there is none. */
  documents: string;
  /** The prompt is a template, which is yet to be rendered. */
  isTemplate: boolean;
}

export interface Remedy {
  name: string;
  /** What to change, as one sentence. */
  advice: string;
  axes: readonly string[];
  /** It needs the loaded request, so it cannot be said as a template. */
  needsHistory?: boolean;
  /** The changed prompt. Nothing if the remedy does not suit this one. */
  rewrite(prompt: Wording, facts: RemedyFacts): string | undefined;
}
