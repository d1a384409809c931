// The `Suite` interface and its vocabulary. Plans, flags, the JSON Schema, reports, the gate, span, audit, show and the
// Kaggle export all work from this interface.
import type * as z from 'zod';
import type { Checks } from './checks.js';
import type { Grade, Reply, SimpleGrade } from './grade.js';
import type { Random } from './random.js';
import type { Row } from './row.js';

/** What varies beside the load, such as a count of blocks or a position. */
export type Factors = Readonly<Record<string, string | number>>;

/** A level is one point of difficulty. Its load is the amount of whatever its axis counts, such as lines of noise. */
export interface Level {
  load: number;
  factors?: Factors | undefined;
}

/** An axis is one way of making rows harder. `least` and `most` bound its load. */
export interface Axis {
  /** What the load counts, in the plural. */
  unit: string;
  /** The singular of `unit`. */
  oneUnit?: string;
  /** For a row's description, if `unit` is too long. */
  shortUnit?: string;
  /** "depth 12", and not "12 depth". */
  unitFirst?: boolean;
  least: number;
  most: number;
  /** The first load that a span search tries, and the heaviest that it may try. They default to `least` and `most`. */
  search?: { start: number; top: number; factors?: Factors };
  /** The name of the sub-score that a grade's `spanValue` holds, for reports to show. */
  spanOf?: string;
  /** A sentence on what it measures, for the HTML report. */
  about?: string;
}

/** A task is a named list of levels on one axis. Users choose what to run by task name. */
export interface Task {
  name: string;
  axis: string;
  /** Whether it counts toward the suite's score. Ladders (a wide range of loads) and controls (no load) do not. */
  standard: boolean;
  /** Whether it runs when the `tasks` option is not given. Defaults to `standard`. */
  byDefault?: boolean;
  levels: readonly Level[];
}

/**
 * Identifies a sample: one seeded random draw of a problem on one axis. A sample gives one row at each level, and those
 * rows share as much content as they can, so that a change in score is due to the load.
 */
export interface SampleAt {
  seed: string;
  axis: string;
  sample: number;
  /** Whether the sample is for a standard task. */
  standard: boolean;
  /** A random stream seeded for this sample. The same purpose always gives the same numbers. */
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

/**
 * What a sample generates at one level: an input with its answer key, or a whole test case. `metadata` records what the
 * sample chose for this row, so that promptfoo's viewer can filter by it.
 */
export type Item<Key> =
  { input: string | readonly Message[]; key: Key; metadata?: Record<string, string> | undefined } | { test: TestCase };

/** How a report lays out a suite's tasks as one table. */
export interface Grid {
  title: string;
  rowHead: string;
  /** Columns to show even where nothing was run. Defaults to the columns that the run has. */
  columns?: readonly string[];
  /** Scores without their intervals. */
  brief?: boolean;
  cellOf(task: string): [row: string, column: string] | undefined;
}

/**
 * A suite is one benchmark: its axes and tasks, a generator of prompts with answer keys, and a grader. `Settings` is
 * the suite's options after `settings` has filled in their defaults.
 */
export interface Suite<Options extends object = object, Key extends object = object, Settings = unknown> {
  name: string;
  /** The version of its wording, keys and scoring. Results of two versions are never pooled. */
  protocol: string;
  axes: Readonly<Record<string, Axis>>;
  /** Rows for each level, unless the user says otherwise. Defaults to 10. */
  samples?: number;
  /**
   * Options specific to this suite. Each description completes "<option> must be …", in errors, flags and the JSON
   * Schema.
   */
  options?: z.ZodObject;
  /** Shorter help for an option's flag. */
  flags?: Readonly<Record<string, readonly [value: string, help: string]>>;
  /** Options that only select levels. They change no row's content, so they are not part of the variant. */
  levelOptions?: readonly string[];
  settings?(options: Options): Settings;
  /** Names how the rows differ from the standard ones. Defaults to a list of the options that were changed. */
  variant?(settings: Settings): string;
  /** More metadata for every row. */
  metadata?(settings: Settings): Record<string, string>;
  /**
   * Recommended options, which `init` writes. Use it where a default is kept only so that released rows stay the same.
   */
  suggested?: Options;

  tasks(options: Options): Task[];
  /** The tasks for the `loads` option, if not one named `<axis>_custom`. */
  customTasks?(axis: string, loads: readonly number[], options: Options): Task[];
  /** The axis that `loads` means when these options come with no `axis`. */
  impliedAxis?(options: Options): string | undefined;
  /** Draws one sample, and returns a function that generates its item at any level. */
  sample(at: SampleAt, settings: Settings): (level: Level) => Item<Key>;
  /**
   * The factors whose values each get a fresh draw of a sample. Rows that differ only in load or in other factors share
   * a draw, so statistics treat them as one cluster.
   */
  redrawnFor?: readonly string[];
  /** A row's rough length in characters, to refuse a run before building it. */
  size?(axis: string, level: Level, options: Options): number;
  /** Throws if these levels of one axis cannot be built, or would take too long to build. */
  refuse?(axis: string, levels: readonly Level[], settings: Settings): void;
  /** The heaviest load that a span search may try, and why, if these settings lower the axis's usual limit. */
  searchTop?(axis: string, settings: Settings): { top: number; why: string } | undefined;

  /** Absent where the rows' own assertions score them. */
  grade?(reply: Reply, key: Key, prompt?: string): Grade | SimpleGrade;
  /** The slips that its grades can name, which a report lists even at 0. */
  slips?: readonly string[];
  /** The names of the sub-scores in its grades' `parts`. */
  parts?: readonly string[];
  /** A flawless reply from the prompt alone, for `audit`. */
  solve?(prompt: string): string | undefined;
  /** Python that defines `score_reply(reply, key, cut_off)`, for `kaggle export`. */
  python?: string;

  /** The worked solution, for `show`. */
  explain?(row: Row<Key>): string[] | Promise<string[]>;
  /** Options and factors for `show` to try when it rebuilds a row from its id, if the task's levels are not enough. */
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
  /**
   * The `value` of its rows' assertion: a reference to the grader. A function would not survive promptfoo's resume and
   * retry.
   */
  assertion: string;
  /** The export of this package, or the file, that makes its rows. */
  tests: string;
  /**
   * Its rows' metadata was frozen before rows described themselves. analysis/read/released-rows.ts supplies the fields
   * that they lack.
   */
  released?: true;
}

export const axisNames = (suites: readonly Suite[]): string[] => suites.flatMap(({ axes }) => Object.keys(axes));

export function suiteWith<S extends Suite>(suites: readonly S[], axis: string): S | undefined {
  return suites.find(({ axes }) => Object.hasOwn(axes, axis));
}

/** The tasks that have a name under the default options, in the order that reports list them. */
export const namedTasks = (suite: Suite): Task[] => suite.tasks(suite.options?.partial().parse({}) ?? {});

/** The suffix of the task name that a span search gives its rows. No suite may end a task's name with it. */
export const SEARCH_SUFFIX = '_span';
