// What a suite supplies to the `audit` command, which checks that its rows are sound without calling a model.
import type { QueryGrade } from './grade.js';
import type { Ledger, Measure } from './ledger.js';
import type { Row } from './row.js';
import type { Section } from './table.js';

/** A script that answers rows. It is not a model. */
export interface Player {
  /** Returns an empty string to skip a row. */
  reply(row: Row): string | undefined;
  /** The slips that the grader should name when this player answers wrongly. */
  slips: readonly string[];
}

/** What `audit` checks of one suite. */
export interface Checks<Key extends object = object, Settings = unknown> {
  measures: readonly Measure[];
  /**
   * Records the suite's measures in the ledger. If `isShard`, only some of each level's rows are present, so guarantees
   * about a level's mix of rows cannot be checked.
   */
  check(rows: readonly Row<Key>[], settings: Settings, ledger: Ledger, isShard: boolean): void;
  /** The one named `solver` must miss nothing. */
  players: Readonly<Record<string, Player>>;
  /** The players that must score 0 on a row. */
  shortcuts?: { measure: Measure; on(row: Row<Key>): string[] };
  /** The queries that a scripted player can be expected to answer. Defaults to all of them. */
  knowable?(queries: readonly QueryGrade[], settings: Settings): readonly QueryGrade[];
  /** Extra sections for the audit's report. `build` generates more samples of the levels in the run. */
  sections?(build: (samples: number, wanted: (axis: string, load: number) => boolean) => Row<Key>[]): Section[];
}
