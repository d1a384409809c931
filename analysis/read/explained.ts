// The file that `explain` writes. Fields may be added, never changed.

import { statSync } from 'node:fs';
import * as z from 'zod';
import { InputError } from '../../core/input-error.js';
import { readDataFile } from '../../core/io/data-file.js';
import { kindOf } from '../../core/io/file-kinds.js';
import { valueAt } from '../../promptfoo/records.js';

export const EXPLAINED_VERSION = 1;

const count = z.int().min(0);

const controlSchema = z.object({
  /**
   * What was asked: the `whole` load, or none (`unloaded`); the blamed items `alone`, or `among filler`; the load `without`
   * them; all of it as `filler`, or as `others` of its kind; or the whole load with the test's own material `moved`.
   */
  kind: z.enum(['whole', 'unloaded', 'alone', 'among filler', 'without', 'filler', 'others', 'moved']),
  position: z.string().optional(),
  failed: count,
  calls: count,
});

const subject = { provider: z.string(), prompt: z.string(), axis: z.string(), load: count, unit: z.string() };

const itemsSchema = z.array(z.object({ id: z.string(), text: z.string() }));

const breakSchema = z.object({
  test: z.string(),
  ...subject,
  /** The id of the row that broke, and the cluster that holds its test's rows. */
  row: z.string(),
  cluster: z.string(),
  position: z.string().nullable(),
  /** How many items the row was given. */
  among: count,
  cause: z.enum(['items', 'crowding', 'length', 'position', 'flaky', 'unsettled']),
  /** The culprits, or the smallest failing set so far if the cause is unsettled. Otherwise none. */
  items: itemsSchema,
  /** The items that were each seen to break it alone. Under another cause than `items`, it still breaks without them. */
  alone: itemsSchema,
  controls: z.array(controlSchema),
  reply: z.string(),
  /** The words of that reply that are in the first of `items`, and not in the test's own text. */
  quoted: z.array(z.string()),
  /** The test's own material, to be read beside a culprit. */
  own: z.string(),
  note: z.string().nullable(),
  calls: count,
});

const figuresSchema = z.object({
  name: z.string(),
  /** It was `passed over` on the rows for choosing, or `measured` on fresh ones, or the run stopped before either. */
  stage: z.enum(['passed over', 'measured', 'unsettled']),
  rows: count,
  /** The share of those rows that pass, plain and with the remedy. */
  before: z.number(),
  after: z.number(),
  gain: z.number(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  confirmed: z.boolean(),
  /** A reply that passed with the remedy, on a row that failed without it. */
  reply: z.string(),
  /** For a confirmed change of prompt: the passes with no load, plain and with it, and the tests that lost any. */
  unloaded: z.object({ calls: count, before: count, after: count, harmed: z.array(z.string()) }).nullable(),
});

const remedySchema = figuresSchema.extend({
  ...subject,
  advice: z.string(),
  /** The user's own prompt, which `name` is the file of. */
  isOwn: z.boolean(),
  /** The prompt tokens that it adds to a loaded request. */
  tokens: z.number(),
  /** The prompt that was written for it. */
  file: z.string().nullable(),
});

const schema = z.object({
  version: z.literal(EXPLAINED_VERSION),
  breaks: z.array(breakSchema),
  remedies: z.array(remedySchema),
});

export type Control = z.output<typeof controlSchema>;
export type ExplainedBreak = z.output<typeof breakSchema>;
export type Cause = ExplainedBreak['cause'];
export type RemedyFigures = z.output<typeof figuresSchema>;
export type TriedRemedy = z.output<typeof remedySchema>;
export type Explained = z.output<typeof schema>;

export const isExplainedFile = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isFile() === true && kindOf(path) === 'explanation';

function readOne(path: string): Explained {
  const data = readDataFile(path);
  if (Number(valueAt(data, 'version')) > EXPLAINED_VERSION)
    throw new InputError(`${path} is from a newer promptfoo-attention. Upgrade to read it.`);
  const read = schema.safeParse(data);
  if (read.success) return read.data;
  throw new InputError(
    `${path} is damaged at ${read.error.issues[0]?.path.join('.')}. Run explain again, with --resume.`,
  );
}

export function readExplained(paths: readonly string[]): Explained {
  const all = paths.map(readOne);
  return {
    version: EXPLAINED_VERSION,
    breaks: all.flatMap(({ breaks }) => breaks),
    remedies: all.flatMap(({ remedies }) => remedies),
  };
}
