import { type AxisOutline, axisOutline } from '../analysis/outline.js';
import type { Row } from '../core/row.js';
import { buildRows } from '../core/rows.js';
import { type Run, settingsIn } from '../core/run.js';
import { type Axis, type LoadedSuite, SEARCH_SUFFIX, suiteWith } from '../core/suite.js';
import type { LoadRange } from './policies/span-rounds.js';
import type { Trial } from './policies/span-search.js';

/** One axis to search. */
export interface Target {
  axis: AxisOutline;
  range: LoadRange;
  /** Why the range ends under the axis's own top, if it does. */
  warning: string | undefined;
  rowAt(trial: Trial): Row;
}

export function targetOf(name: string, run: Run): Target {
  const suite = suiteWith([...run.suites.keys()], name) as LoadedSuite;
  const axis = suite.axes[name] as Axis;
  const { least, most, unit, search: { start, top, factors } = { start: Math.max(1, least), top: most } } = axis;
  const lower = suite.searchTop?.(name, settingsIn(run, suite).settings);
  const isLowered = lower !== undefined && lower.top < top;
  const task = { name: name + SEARCH_SUFFIX, axis: name, standard: false };
  return {
    axis: axisOutline(name, axis),
    range: { least, start, top: isLowered ? lower.top : top },
    warning: isLowered ? `${lower.why}, so the ${name} search goes up to ${lower.top} ${unit}, not ${top}.` : undefined,
    rowAt: ({ load, sample }) => buildRows([{ suite, task, load, sample, factors }], run)[0] as Row,
  };
}
