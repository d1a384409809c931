// The gate on how far a score may fall from an axis's lightest load to its heaviest.
//
// A drop is a difference between two noisy scores, so there are three answers. It fails if the drop is over the limit
// and the rows rule out no drop. It passes if the drop is within the limit and the rows rule out one that is clearly
// over it. Otherwise the run is too small to judge, and the gate says how many samples would do.

import { ascending } from '../../core/groups.js';
import { levelAtEachLook } from '../../stats/looks.js';
import type { Entry } from '../entries.js';
import { loadCurve, sampleDrops } from '../load-curve.js';
import type { AxisOutline } from '../outline.js';
import { mostFailAsWritten, ownTestsIn, passed } from '../own-tests.js';
import type { Result } from '../read/result.js';
import { isAdaptive, isOwnTest } from '../read/row-facts.js';
import { stopOf } from '../read/stop.js';
import { type DropEvidence, ownTestEvidence, sampleEvidence } from './drop-evidence.js';
import type { Drop, Finding, Status } from './verdict.js';

/** A drop is clearly over a limit when it is this much more. */
const MARGIN = 0.1;
/** The significance level. With so few calls the tests are approximate, and this keeps each real error rate to 5%. */
const LEVEL = 0.035;
const Z_AT_LEVEL = 1.812;
const MOST_SAMPLES = 100;

function statusOf(drop: number, limit: number, evidence: DropEvidence, level: number, times = 1): Status {
  if (drop > limit) return evidence.pNoDrop(times) < level ? 'fail' : 'unjudged';
  return limit + MARGIN >= 1 || evidence.pAtLeast(limit + MARGIN, times) < level ? 'pass' : 'unjudged';
}

/**
 * How many samples a new run would need to get a verdict. It will not show exactly the same drop, so it is not enough
 * that this drop would be decided: the standard error must be small enough to decide almost any drop.
 */
function samplesToSettle(drop: number, limit: number, evidence: DropEvidence): number | undefined {
  const allowedNoise = Math.min(MARGIN, Math.max(limit, MARGIN / 2)) / Z_AT_LEVEL;
  for (let samples = evidence.samples + 1; samples <= MOST_SAMPLES; samples++) {
    const times = samples / evidence.samples;
    if (evidence.noise(times) <= allowedNoise && statusOf(drop, limit, evidence, LEVEL, times) !== 'unjudged')
      return samples;
  }
  return undefined;
}

/**
 * Judges an axis's drop against `limit`. Undefined if the entry has no rows on the axis. To pass, the lightest and
 * heaviest loads must both have scores, and the model must be able to do the task at the lightest.
 */
export function dropLimit(entry: Entry, axis: AxisOutline, limit: number): Finding | undefined {
  const calls = entry.results.filter(({ row }) => row.axis === axis.name && !isAdaptive(row));
  if (calls.length === 0) return undefined;
  const tests = isOwnTest((calls[0] as Result).row) ? ownTestsIn(calls) : undefined;
  if (tests?.counted.length === 0 && tests.failing.length > 0)
    return { status: 'unjudged', kind: 'no passing test', entry, axis, control: calls[0]?.row.control };

  const curve = loadCurve(calls, axis.least);
  const loads = ascending(calls.map(({ row }) => row.load));
  const unseen: Finding = { status: 'unjudged', kind: 'unseen drop', entry, axis, loads, curve };
  if (!curve.drop) return unseen;

  const drop = curve.drop.difference;
  const from = curve.points[0]?.load ?? 0;
  const to = curve.points.at(-1)?.load ?? 0;
  const failed = tests?.counted.flat().filter((call) => call.grade && call.row.load === to && !passed(call)) ?? [];
  const measured: Drop = {
    entry,
    axis,
    drop,
    limit,
    from,
    to,
    ownTests: tests && { count: tests.counted.length, failed },
  };
  const evidence = tests ? ownTestEvidence(tests, to) : sampleEvidence(sampleDrops(calls));
  const status = statusOf(drop, limit, evidence, levelAtEachLook(LEVEL, stopOf(calls)?.looks ?? []));
  if (status === 'fail') return { status, kind: 'drop', ...measured };
  if (tests && mostFailAsWritten(tests.counted.length, tests.failing.length)) {
    const counts = { passing: tests.counted.length, failing: tests.failing.length };
    return { status: 'unjudged', kind: 'few passing tests', entry, axis, control: calls[0]?.row.control, ...counts };
  }
  if (from !== loads[0] || to !== loads.at(-1)) return unseen;
  // A limit search asks only some tests at its heaviest load, and leaves out those that have broken.
  const untried = tests?.counted.filter((test) => !test.some(({ row }) => row.load === to)).length;
  if (untried && stopOf(calls)) return { status: 'unjudged', kind: 'untried tests', entry, axis, load: to, untried };
  if (curve.control?.unable) return { status: 'unjudged', kind: 'unable', entry, axis, control: curve.control };
  if (status === 'pass') return { status, kind: 'drop', ...measured };
  const samples = samplesToSettle(drop, limit, evidence);
  return { status, kind: 'unsettled drop', ...measured, ruledOut: limit + MARGIN, samples, mostSamples: MOST_SAMPLES };
}
