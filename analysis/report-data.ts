// The data behind a report, which every format is drawn from.
import type { About } from './about.js';
import type { SuiteOutline } from './outline.js';
import type { Profile } from './profile.js';
import type { Explained } from './read/explained.js';
import type { Apart, Standing } from './standings.js';

export interface Figures {
  providers: Profile[];
  /** By suite, the entries that have scores on the same rows. */
  leaderboards: Record<string, Standing[]>;
  apart: Record<string, Apart[]>;
}

/** The report's opening, in sentences. */
export interface Findings {
  cautions: string[];
  leaders: string[];
  breaks: string[];
}

/** What every format shows. This is also the JSON format: fields may be added, never changed. */
export interface Report extends Figures {
  version: 1;
  /** The protocol of the first suite that has results. */
  protocol: string;
  about: About;
  findings: Findings;
  /** For each task, the best score and the labels that reached it. */
  best: Record<string, { score: number; labels: string[] }>;
  warnings: string[];
  suites: SuiteOutline[];
  /** What `explain` found, if its file was given too. */
  explained?: Explained;
}
