// Why a run that asked in rounds stopped, in words.
import type { Stop, StopReason } from '../../analysis/read/stop.js';

const CUT_SHORT: Partial<Record<StopReason, string>> = {
  budget: 'The run stopped at its budget. Raise --budget, and add --resume to go on.',
  errors: 'The run stopped because calls failed.',
};

const BY_GOAL: Record<Stop['goal'], Partial<Record<StopReason, string>>> = {
  ladder: {},
  limit: {
    precision: 'The search stopped there, within its --precision.',
    range: 'The search stopped at the end of its range. To go further, give both ends with --loads.',
    'too close':
      'The search stopped there, as the other loads are too near the limit to call with the draws that it may make.',
    errors: 'The search could go no further, because calls failed.',
  },
  drop: {
    verdict: 'The run asked only the heaviest load, and stopped as soon as the gate could judge.',
    rows: 'The run asked only the heaviest load, and stopped at its last draw with no verdict.',
    'no test': 'The run stopped, as too little passes without a load.',
  },
  comparison: {
    verdict: 'The run stopped as soon as the gate could judge.',
    rows: 'The run asked every row that it shares with its baseline.',
  },
  span: {
    precision: 'The search stopped at its precision.',
    range: 'The search stopped at the end of its range.',
  },
};

/** Nothing where the run was a whole ladder, or had nothing to find. */
export const formatStop = ({ goal, why }: Pick<Stop, 'goal' | 'why'>): string | undefined =>
  BY_GOAL[goal][why] ?? CUT_SHORT[why];
