import * as z from 'zod';

/** What a run that asks in rounds set out to find: a whole ladder, a limit, a drop under load, a drop since a baseline, or a span. */
const GOALS = ['ladder', 'limit', 'drop', 'comparison', 'span'] as const;

/**
 * - `precision`: the answer is as narrow as was asked.
 * - `range`: the answer lies past the lightest or the heaviest load.
 * - `too close`: the loads that are left are too near the limit to be told from it.
 * - `verdict`: the gate can pass or fail.
 * - `rows`: it has asked all that it may.
 * - `no test`: no test passes without a load.
 * - `budget` and `errors`: it was cut short.
 */
const REASONS = ['precision', 'range', 'too close', 'verdict', 'rows', 'no test', 'budget', 'errors'] as const;

/** Why a run stopped asking one provider on one axis. Each of those rows stores it, as `attentionStop`. */
export const stopSchema = z.object({
  version: z.literal(1),
  goal: z.enum(GOALS),
  why: z.enum(REASONS),
  /** The looks that the run planned. A later `check` must allow for them too. */
  looks: z.array(z.number().positive()).max(20).optional(),
  /** The drop that a comparison set out to rule out. */
  detect: z.number().min(0).max(1).optional(),
});

export type Stop = z.output<typeof stopSchema>;
export type StopReason = Stop['why'];

/** The stop of the first of these rows that has one. */
export const stopOf = (results: readonly { row: { stop?: Stop | undefined } }[]): Stop | undefined =>
  results.find(({ row }) => row.stop)?.row.stop;
