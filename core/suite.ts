// What a suite is. Plans, flags, the schema, reports, the gate, span, audit, show and the Kaggle export work from this.
import type * as z from 'zod';
import type { Checks } from './checks.js';
import type { Grade, Reply, SimpleGrade } from './grade.js';
import type { Random } from './random.js';
import type { Row } from './row.js';

/** What varies beside the load, such as a count of blocks or a position. */
export type Factors = Readonly<Record<string, string | number>>;

export interface Level {
  load: number;
  factors?: Factors | undefined;
}

/** One thing that makes rows harder as its load grows. */
export interface Axis {
  /** What the load counts, in the plural. */
  unit: string;
  /** The unit after the number 1. */
  oneUnit?: string;
  /** For a row's description, if `unit` is too long. */
  shortUnit?: string;
  /** "depth 12", and not "12 depth". */
  unitFirst?: boolean;
  least: number;
  most: number;
  /** Where a span search starts and the heaviest load that it pays for, if not `least` and `most`. */
  search?: { start: number; top: number; factors?: Factors };
  /** The part of the grade that its `spanValue` is, for reports to say. */
  spanOf?: string;
  /** A sentence on what it measures, for the HTML report. */
  about?: string;
}

export interface Task {
  name: string;
  axis: string;
  /** It counts toward the suite's score. Ladders and controls do not. */
  standard: boolean;
  /** It runs when `tasks` is not given. Left out, it is as `standard`. */
  byDefault?: boolean;
  levels: readonly Level[];
}

/** One draw on one axis, which keeps what it can at every level. */
export interface SampleAt {
  seed: string;
  axis: string;
  sample: number;
  /** It is for a standard task. */
  standard: boolean;
  /** A stream of this sample's own. The same purpose always gives the same numbers. */
  random(...purpose: readonly (string | number)[]): Random;
}

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A promptfoo test case that brings its own assertions. */
export interface TestCase {
  vars?: Record<string, unknown>;
  assert?: readonly object[];
  metadata?: Record<string, unknown>;
  [more: string]: unknown;
}

/** `metadata` is what a sample chose for this row, for the viewer to filter by. */
export type Item<Key> =
  { input: string | readonly Message[]; key: Key; metadata?: Record<string, string> | undefined } | { test: TestCase };

/** How a report lays out a suite's tasks as one table. */
export interface Grid {
  title: string;
  rowHead: string;
  /** Shown even where nothing was run. Left out, they are those of the run. */
  columns?: readonly string[];
  /** Scores without their intervals. */
  brief?: boolean;
  cellOf(task: string): [row: string, column: string] | undefined;
}

/** `Settings` is the suite's own options after `settings` has filled in their defaults. */
export interface Suite<Options extends object = object, Key extends object = object, Settings = unknown> {
  name: string;
  /** The version of its wording, keys and scoring. Results of two versions are never pooled. */
  protocol: string;
  axes: Readonly<Record<string, Axis>>;
  /** Rows for each level, unless the user says otherwise. Left out, it is 10. */
  samples?: number;
  /** Its own options. Each description completes "<option> must be …", in errors, flags and the JSON Schema. */
  options?: z.ZodObject;
  /** Shorter help for an option's flag. */
  flags?: Readonly<Record<string, readonly [value: string, help: string]>>;
  /** Options that choose levels and change no row. */
  levelOptions?: readonly string[];
  settings?(options: Options): Settings;
  /** How the rows depart from the standard ones, if that is more than the options that were changed. */
  variant?(settings: Settings): string;
  /** More metadata for every row. */
  metadata?(settings: Settings): Record<string, string>;
  /** Options that `init` writes, where a default stays only for the sake of earlier rows. */
  suggested?: Options;

  tasks(options: Options): Task[];
  /** The tasks for the `loads` option, if not one named `<axis>_custom`. */
  customTasks?(axis: string, loads: readonly number[], options: Options): Task[];
  /** The axis that `loads` means when these options come with no `axis`. */
  impliedAxis?(options: Options): string | undefined;
  sample(at: SampleAt, settings: Settings): (level: Level) => Item<Key>;
  /** The factors that a sample is drawn anew for. Rows that differ in another are one cluster. */
  redrawnFor?: readonly string[];
  /** A row's rough length in characters, to refuse a run before building it. */
  size?(axis: string, level: Level, options: Options): number;
  /** Throws if these rows of one axis cannot be built, or not in fair time. */
  refuse?(axis: string, levels: readonly Level[], settings: Settings): void;
  /** A lower top for a span search under these settings, and why. */
  searchTop?(axis: string, settings: Settings): { top: number; why: string } | undefined;

  /** Absent where the rows' own assertions score them. */
  grade?(reply: Reply, key: Key, prompt?: string): Grade | SimpleGrade;
  /** The slips that its grades can name, which a report lists even at 0. */
  slips?: readonly string[];
  /** The names of its grades' parts. */
  parts?: readonly string[];
  /** A flawless reply from the prompt alone, for `audit`. */
  solve?(prompt: string): string | undefined;
  /** Python that defines `score_reply(reply, key, cut_off)`, for `kaggle export`. */
  python?: string;

  /** The worked solution, for `show`. */
  explain?(row: Row<Key>): string[] | Promise<string[]>;
  /** Options and factors for `show` to try on a row id, where the task's own levels would not do. */
  guesses?(task: string, options: Options): { options?: Options; factors?: Factors }[];
  /** Loaded when `audit` runs. */
  audit?(): Promise<Checks<Key, Settings>>;

  grid?: Grid;
  /** A sentence on what it measures, and whose design it follows, for the HTML report. */
  about?: string;
  credit?: string;
}

/** A suite that promptfoo can reach. */
export interface LoadedSuite extends Suite {
  /** The value of its rows' assertion. A function there would not survive promptfoo's resume and retry. */
  assertion: string;
  /** The export of this package, or the file, that makes its rows. */
  tests: string;
  /** Its rows were frozen before rows described themselves. analysis/read/released-rows.ts speaks for them. */
  released?: true;
}

export const axisNames = (suites: readonly Suite[]): string[] => suites.flatMap(({ axes }) => Object.keys(axes));

export function suiteWith<S extends Suite>(suites: readonly S[], axis: string): S | undefined {
  return suites.find(({ axes }) => Object.hasOwn(axes, axis));
}

/** The tasks that have a name under the default options, in the order that reports list them. */
export const namedTasks = (suite: Suite): Task[] => suite.tasks(suite.options?.partial().parse({}) ?? {});

/** How the task of a span search's rows ends. No suite may give a task such a name. */
export const SEARCH_SUFFIX = '_span';
