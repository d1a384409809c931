export const SLIP_NAMES = [
  'skipped-transforms',
  'skipped-one-transform',
  'left-dependents-behind',
  'gave-origin',
  'gave-chain-point',
  'gave-noise-point',
  'left-out-step',
  'unscaled-direction',
  'counted-messages',
  'stopped-early',
  'off-by-one',
  'missed-question',
  'unexplained',
] as const;

/** Why an answer missed: a name to count by, and words to read. */
export interface Slip {
  name: (typeof SLIP_NAMES)[number];
  text: string;
}

export const UNEXPLAINED: Slip = { name: 'unexplained', text: 'unexplained' };
