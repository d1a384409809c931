import type { QueryGrade } from './grade.js';
import type { Ledger, Measure } from './ledger.js';
import type { Row } from './row.js';
import type { Section } from './table.js';

/** A script that answers rows. It is not a model. */
export interface Player {
  /** Empty to sit a row out. */
  reply(row: Row): string | undefined;
  /** The names that its misses should get. */
  slips: readonly string[];
}

/** What `audit` checks of one suite. */
export interface Checks<Key extends object = object, Settings = unknown> {
  measures: readonly Measure[];
  /** A shard lacks the rows that a guarantee on a level's mix needs. */
  check(rows: readonly Row<Key>[], settings: Settings, ledger: Ledger, isShard: boolean): void;
  /** The one named `solver` must miss nothing. */
  players: Readonly<Record<string, Player>>;
  /** The players that must score 0 on a row. */
  shortcuts?: { measure: Measure; on(row: Row<Key>): string[] };
  /** The answers that a player can know, if not all. */
  knowable?(queries: readonly QueryGrade[], settings: Settings): readonly QueryGrade[];
  /** Further figures. `build` gives more samples of the run's levels. */
  sections?(build: (samples: number, wanted: (axis: string, load: number) => boolean) => Row<Key>[]): Section[];
}
