import { mapLeaves } from '../../promptfoo/leaves.js';
import { resultsIn } from '../../promptfoo/tools/shapes.js';
import type { Remedy } from './remedy.js';

const RESULTS_KEPT = 3;
/** Where each family keeps what a tool gave. */
const RESULT_TEXT = /(^|\.)(content|output|text)$|\bresponse\./;

export const clearOldResults: Remedy = {
  name: 'clear-old-results',
  advice: `Replace all but the last ${RESULTS_KEPT} tool results with "[cleared]".`,
  axes: ['tool-results'],
  needsHistory: true,
  rewrite({ chat }) {
    const old = chat.turns
      .filter(({ role, written }) => role === 'tool' && resultsIn(written).length > 0)
      .slice(0, -RESULTS_KEPT);
    const cleared = (written: unknown): unknown =>
      mapLeaves(written, (value, path) => (RESULT_TEXT.test(path) ? '[cleared]' : value));
    return old.length > 0
      ? chat.withTurns(
          chat.turns.map((turn) => (old.includes(turn) ? { ...turn, written: cleared(turn.written) } : turn)),
        )
      : undefined;
  },
};
