import type { Grid } from '../core/suite.js';

/** The table for tasks that are named `<axis>_short`, `_medium` and `_long`. */
export const sizesGrid = (title: string): Grid => ({
  title,
  rowHead: 'Axis',
  columns: ['short', 'medium', 'long'],
  cellOf: (task) => /^(\w+)_(short|medium|long)$/.exec(task)?.slice(1) as [string, string] | undefined,
});
