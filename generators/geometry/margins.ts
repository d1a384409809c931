/**
 * The guarantees' thresholds, each a little past the promised figure so that
 * an answer rounded to two decimals still falls on the right side of it.
 */
export const MARGINS = {
  fromOrigin: 5.05,
  betweenPoints: 2.05,
  stepEffect: 0.55,
  transformEffect: 2.05,
  allTransformsEffect: 5.05,
  /** A distance is APPROX within 15%, so skipping the transforms must also be off by this share. */
  allTransformsShare: 0.16,
  /** The larger of two distances that decide a choice is this many times the smaller. */
  choiceRatio: 1.125,
  /** How far a solver that keeps two decimals may drift. EXACT allows 0.5. */
  drift: 0.4,
  driftAtWorst: 0.48,
  /** The drift allowed after transforms. It is lower, because a scaling can magnify a difference in rounding. */
  shiftedDrift: 0.2,
  driftShare: 0.005,
  /** Points stay this near the origin, so that numbers do not grow with the load. */
  radius: 35,
  movedRadius: 70,
} as const;
