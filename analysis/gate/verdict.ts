// What the gate finds, as data. report/wording/gate.ts puts each kind of finding into words.

import type { Span } from '../../stats/span.js';
import type { Control } from '../control.js';
import type { CutOffFall } from '../cut-off-falls.js';
import type { Entry } from '../entries.js';
import type { LoadCurve } from '../load-curve.js';
import type { LoadLimits } from '../load-limits.js';
import type { AxisOutline } from '../outline.js';
import type { Result } from '../read/result.js';
import type { Replays } from '../replays.js';
import type { SearchOutcome } from '../search-outcome.js';

export const EXIT = { pass: 0, fail: 1, unjudged: 2 } as const;

/** A `note` has no part in the verdict. */
export type Status = keyof typeof EXIT | 'note';

/** A measured drop from an axis's lightest load to its heaviest, beside its limit. */
export interface Drop {
  entry: Entry;
  axis: AxisOutline;
  drop: number;
  limit: number;
  from: number;
  to: number;
  /** For a user's own tests: how many count, and their calls that failed at the heaviest load. */
  ownTests?: { count: number; failed: Result[] } | undefined;
}

/** The details of a fall in score since an earlier run. */
export interface Fall {
  cutOff: CutOffFall | undefined;
  /** The largest first. */
  tasks: { task: string; drop: number }[];
  slips: { slip: string; from: number; to: number }[];
}

/** The smallest drop that some rows could detect. It is over 1 if they could detect none. */
export interface Power {
  rows: number;
  detectable: number;
}

/** Each kind of finding, with its facts. A `part` is the name of a suite, an axis or a task. */
export interface FindingFacts {
  // Whether the run can be judged at all.
  'unknown name': { option: 'min' | 'minSpan' | 'maxDrop'; name: string; known: readonly string[] };
  'missing rows': { entry: Entry; isEarlier: boolean; gap: string };
  'uncounted rows': { entry: Entry; isEarlier: boolean };
  'failed calls': { entry: Entry; isEarlier: boolean; suite: string; failed: Result[]; calls: number; limit: number };
  replays: { entry: Entry; replays: Replays };
  'hidden replays': { entry: Entry };
  'nothing to judge by': object;

  // Floors and limits.
  'nothing to hold to': { entry: Entry; option: 'min' | 'minSpan' | 'maxDrop'; part: string };
  'lost levels': { entry: Entry; part: string; levels: string[] };
  'chosen rows': { entry: Entry; part: string };
  'score floor': { entry: Entry; part: string; score: number; floor: number };
  'span floor': { entry: Entry; axis: AxisOutline; span: Span; floor: number };
  'search under floor': { entry: Entry; axis: AxisOutline; outcome: SearchOutcome; floor: number };
  'no passing test': { entry: Entry; axis: AxisOutline; control: number | undefined };
  'few passing tests': FindingFacts['no passing test'] & { passing: number; failing: number };
  'unseen drop': { entry: Entry; axis: AxisOutline; loads: number[]; curve: LoadCurve };
  'untried tests': { entry: Entry; axis: AxisOutline; load: number; untried: number };
  unable: { entry: Entry; axis: AxisOutline; control: Control };
  drop: Drop;
  /**
   * `samples` is how many would give a verdict, if `mostSamples` is enough. A pass must rule out a drop of `ruledOut`.
   */
  'unsettled drop': Drop & { ruledOut: number; samples: number | undefined; mostSamples: number };

  // Against an earlier run.
  'picked rerun': { rerun: string; first: string };
  'cut-off baseline': { entry: Entry; suite: string; cutOff: number; replies: number };
  'provider gone': { entry: Entry; present: readonly Entry[] };
  'provider new': { entry: Entry };
  'in one run': { entry: Entry; part: string };
  'two protocols': { entry: Entry; suite: string; now: string; earlier: string };
  /** With no suite, the runs have no suite in common. */
  'no shared rows': { entry: Entry; suite?: string };
  'few clusters': { entry: Entry; part: string; clusters: number; needed: number };
  'earlier search short': { entry: Entry; axis: AxisOutline };
  'search short': { entry: Entry; axis: AxisOutline; outcome: SearchOutcome; earlier: Span };
  /** `p` is Holm-adjusted over all of the gate's tests. A failing change has `fall`, and a passing one has `power`. */
  'score change': { entry: Entry; part: string; drop: number; p: number; fall?: Fall; power?: Power };
  /** For a run that stopped as soon as it could: its rows rule out a drop of `bound`, or they do not. */
  'drop ruled out': { entry: Entry; part: string; drop: number; bound: number; rows: number };
  'unsettled change': { entry: Entry; part: string; drop: number; bound: number; hasAllRows: boolean };
  'limit change': { entry: Entry; axis: AxisOutline; earlier: LoadLimits; now: LoadLimits };
  'span change': { entry: Entry; axis: AxisOutline; earlier: Span; span: Span | undefined; p: number };
  power: { entry: Entry; suite: string; power: Power };
}

export type Finding<Kind extends keyof FindingFacts = keyof FindingFacts> = {
  [Each in Kind]: { status: Status; kind: Each } & FindingFacts[Each];
}[Kind];

export interface Verdict {
  status: keyof typeof EXIT;
  findings: Finding[];
}

/** A test for a fall, with its raw p-value. Its finding is made later, once all the p-values are adjusted together. */
export interface PendingTest {
  p: number;
  finding(adjusted: { p: number; fell: boolean; tests: number; anyFell: boolean }): Finding;
}
