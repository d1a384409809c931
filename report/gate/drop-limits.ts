// The gate on how far a score may fall from an axis's lightest load to its heaviest.
//
// A drop is a difference between two noisy scores, so there are three answers. It fails if the drop is over the limit
// and the rows rule out no drop. It passes if the drop is within the limit and the rows rule out one that is clearly
// over it. Otherwise the run is too small to judge, and the gate says how many samples would do.

import { failureCause } from '../../analysis/broken-tests.js';
import type { Entry } from '../../analysis/entries.js';
import { type DropEvidence, ownTestEvidence, sampleEvidence } from '../../analysis/gate/drop-evidence.js';
import { type Finding, unjudged } from '../../analysis/gate/verdict.js';
import { loadCurve, sampleDrops } from '../../analysis/load-curve.js';
import type { AxisOutline } from '../../analysis/outline.js';
import { type OwnTests, ownTestsIn, passed } from '../../analysis/own-tests.js';
import type { Result } from '../../analysis/read/result.js';
import { isAdaptive, isOwnTest } from '../../analysis/read/row-facts.js';
import { ascending, groupBy } from '../../core/groups.js';
import { fixed, listed, plural } from '../../core/text.js';
import { capAdvice } from '../../promptfoo/families.js';
import { onTheseTests } from '../sections/limits.js';
import { shownLabel } from '../wording/labels.js';
import { formatLeftOut, formatLoad, formatUnable } from '../wording/spans.js';

/** A drop is clearly over a limit when it is this much more. */
const MARGIN = 0.1;
/** With so few calls a test is only approximate, so it is made at this level to hold each error to 5%. */
const LEVEL = 0.035;
const Z_AT_LEVEL = 1.812;
const MOST_SAMPLES = 100;

function statusOf(drop: number, limit: number, evidence: DropEvidence, times = 1): Finding['status'] {
  if (drop > limit) return evidence.pNoDrop(times) < LEVEL ? 'fail' : 'unjudged';
  return limit + MARGIN >= 1 || evidence.pAtLeast(limit + MARGIN, times) < LEVEL ? 'pass' : 'unjudged';
}

/**
 * The samples that would settle it. A new run will not show quite the same drop, so it is not enough that this one's
 * would be settled: the noise must be so small that almost any drop falls on one side or the other.
 */
function samplesToSettle(drop: number, limit: number, evidence: DropEvidence): number | undefined {
  const allowedNoise = Math.min(MARGIN, Math.max(limit, MARGIN / 2)) / Z_AT_LEVEL;
  for (let samples = evidence.samples + 1; samples <= MOST_SAMPLES; samples++) {
    const times = samples / evidence.samples;
    if (evidence.noise(times) <= allowedNoise && statusOf(drop, limit, evidence, times) !== 'unjudged') return samples;
  }
  return undefined;
}

/** What other than their assertions failed the calls at a load. */
function causesAt({ counted }: OwnTests, load: number): string {
  const failed = counted.flat().filter((call) => call.grade && call.row.load === load && !passed(call));
  const byCause = groupBy(failed, failureCause);
  const words = { 'cut off': 'cut off', declined: 'declined', 'transform threw': 'such that your transform threw' };
  const causes = Object.entries(words).flatMap(([cause, text]) => {
    const count = byCause.get(cause as keyof typeof words)?.length;
    return count ? `${count} ${count === 1 ? 'was' : 'were'} ${text}` : [];
  });
  const [cutOff] = byCause.get('cut off') ?? [];
  const advice = cutOff ? ` ${capAdvice(cutOff.providerId)}, unless those replies loop.` : '';
  return causes.length > 0 ? ` Of the ${failed.length} replies that failed there, ${listed(causes)}.${advice}` : '';
}

/** Nothing if the entry has no rows on the axis. A small drop passes only if both ends were seen and could show one. */
export function dropLimit(entry: Entry, axis: AxisOutline, limit: number): Finding | undefined {
  const calls = entry.results.filter(({ row }) => row.axis === axis.name && !isAdaptive(row));
  if (calls.length === 0) return undefined;
  const lead = `${shownLabel(entry)}, ${axis.name}:`;
  const own = isOwnTest((calls[0] as Result).row) ? ownTestsIn(calls) : undefined;
  if (own?.counted.length === 0 && own.failing.length > 0)
    return unjudged(`${lead} no test passes at load 0, so there is no drop to judge. Make the tests pass first.`);

  const curve = loadCurve(calls, axis.least);
  const loads = ascending(calls.map(({ row }) => row.load));
  const [lightest = 0, heaviest = 0] = [loads[0], loads.at(-1)];
  const [from = 0, to = 0] = [curve.points[0]?.load, curve.points.at(-1)?.load];
  const unseen = (): Finding => {
    const why = formatLeftOut(axis, curve) ?? (loads.length === 1 ? 'Run a second load' : 'Run the failed calls again');
    return unjudged(`${lead} there is no drop from ${lightest} to ${formatLoad(heaviest, axis)} to judge. ${why}.`);
  };
  if (!curve.drop) return unseen();

  const drop = curve.drop.difference;
  const evidence = own ? ownTestEvidence(own, to) : sampleEvidence(sampleDrops(calls));
  const status = statusOf(drop, limit, evidence);
  const scope = own ? ` ${onTheseTests(own.counted.length)}` : '';
  const text = `${lead} the drop of ${fixed(drop)}, from ${from} to ${formatLoad(to, axis)}${scope},`;
  if (status === 'fail')
    return { status, text: `${text} is over the limit of ${limit}.${own ? causesAt(own, to) : ''}` };
  if (from > lightest || to < heaviest) return unseen();
  if (curve.control?.unable) return unjudged(`${lead} it has little to lose. ${formatUnable(axis, curve.control)}.`);
  if (status === 'pass') return { status, text: `${text} is not over the limit of ${limit}.` };

  const doubt =
    drop > limit
      ? `is over the limit of ${limit}, but could be noise`
      : `is within the limit of ${limit}, but so few rows cannot rule out ${fixed(limit + MARGIN)}`;
  const samples = samplesToSettle(drop, limit, evidence);
  const remedy = samples
    ? `Run it again with ${plural(samples, 'sample')} (${own ? '--samples' : 'samples:'} ${samples}).`
    : `Not even ${MOST_SAMPLES} samples would settle it. Choose a limit further from the drop.`;
  return unjudged(`${text} ${doubt}. ${remedy}`);
}
