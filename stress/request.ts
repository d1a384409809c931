// What the command and the hook say to each other. The hook runs inside promptfoo's own process.
import type { Cost } from './notes.js';

/** The variable that holds a request, as JSON. */
export const REQUEST_VARIABLE = 'PROMPTFOO_ATTENTION_STRESS';

export interface Request {
  /** The flags that were typed. They win over the config's options. */
  options: Record<string, unknown>;
  folder: string;
  repeat: number;
  /** Where to write a Plan, and then stop. */
  planPath?: string;
  journalPath?: string;
}

export type Plan = { notes: string[]; cost: Cost } | { refusal: string };
