// Which load a limit search asks next.
//
// It guesses each load's pass rate from the calls so far, and from that how many calls it would take to show that the
// load holds, or that it breaks. It then works on the narrowest pair of loads that can be settled, and of those the
// cheapest. A load too near the limit is in no such pair, so little is spent on it. Guesses only steer: verdicts come
// from analysis/limit-evidence.ts.
import { bracketOf, type LoadEvidence, limitZ, steadyCalls } from '../../analysis/limit-evidence.js';

export interface Terrain {
  /** The loads that may be asked, ascending. */
  loads: readonly number[];
  control: number;
  precision: number;
  hold: number;
  /** The pass rate with no load. */
  baseline: number;
  /** The most calls that one load may get. */
  mostCalls: number;
  evidence: readonly LoadEvidence[];
}

/** One end of a pair. `load` is 0 or Infinity for an end past the range. */
interface End {
  load: number;
  /** In calls times load. It is 0 once the end is settled. */
  cost: number;
}

/** A guess at a load with fewer calls than this is given the benefit of only this much doubt. */
const GUESS_CALLS = 18;

/** Margins that never rise with the load, by pooling adjacent violators. */
function smoothed(evidence: readonly LoadEvidence[]): number[] {
  const pools: { total: number; calls: number; size: number }[] = [];
  for (const { margin, calls: made } of evidence) {
    const calls = Math.max(1, made);
    let pool = { total: margin * calls, calls, size: 1 };
    for (let last = pools.at(-1); last && last.total / last.calls < pool.total / pool.calls; last = pools.at(-1)) {
      pools.pop();
      pool = { total: pool.total + last.total, calls: pool.calls + last.calls, size: pool.size + last.size };
    }
    pools.push(pool);
  }
  return pools.flatMap(({ total, calls, size }) => Array(size).fill(total / calls));
}

/** Between tested loads the margin is taken to be linear, and past the last to go on falling at its mean rate. */
function marginGuesser({ evidence, control, hold, baseline }: Terrain): (load: number) => number {
  const start = { load: control, margin: (1 - hold) * baseline };
  const margins = smoothed(evidence);
  const points = [
    start,
    ...evidence.map(({ load }, at) => ({ load, margin: Math.min(start.margin, margins[at] ?? 0) })),
  ];
  return (load) => {
    const above = points.findIndex((point) => point.load >= load);
    const [from = start, to = start] = above < 0 ? [start, points.at(-1)] : [points[above - 1], points[above]];
    return from.margin + ((to.margin - from.margin) * (load - from.load)) / (to.load - from.load);
  };
}

/** The next load of a climb: the heaviest that is at most twice this one, or `precision` times it. */
function climbFrom(load: number, { loads, precision }: Terrain): number | undefined {
  const heavier = loads.filter((each) => each > load);
  return heavier.findLast((each) => each <= Math.max(2, precision) * load) ?? heavier[0];
}

/** What it would cost to show that a load holds, or breaks. Infinity if that is out of reach. */
function costToSettle(load: number, wanted: 'held' | 'broke', margin: number, terrain: Terrain): number {
  const { evidence, hold, baseline, mostCalls } = terrain;
  const { verdict = 'open', calls = 0, unseenTests = 0 } = evidence.find((each) => each.load === load) ?? {};
  if (verdict !== 'open') return (verdict === 'held') === (wanted === 'held') ? 0 : Infinity;
  const gap = wanted === 'held' ? margin : -margin;
  if (calls >= mostCalls) return wanted === 'held' && gap > 0 && unseenTests > 0 ? unseenTests * load : Infinity;

  const rate = Math.min(0.95, hold * baseline);
  const spread = Math.sqrt(rate * (1 - rate) + (hold ** 2 * baseline * (1 - baseline)) / 2);
  const callsFor = (distance: number): number => (distance > 0 ? ((limitZ() * spread) / distance) ** 2 : Infinity);
  const isFlawless = wanted === 'held' && margin >= 1 - hold - 1e-9;
  const doubt = spread / Math.sqrt(Math.max(calls, GUESS_CALLS));
  if (!isFlawless && callsFor(gap + doubt) > mostCalls) return Infinity;
  const needed = isFlawless ? steadyCalls(hold) : Math.min(mostCalls, callsFor(gap));
  return Math.max(1, needed - calls, wanted === 'held' ? unseenTests : 0) * load;
}

/** Whether two loads are as near as was asked, or have no load between them. */
export const isNarrow = (
  low: number,
  high: number,
  { loads, precision }: Pick<Terrain, 'loads' | 'precision'>,
): boolean =>
  loads.includes(low) && loads.includes(high) && (high <= precision * low || loads[loads.indexOf(low) + 1] === high);

/** The ratio of two loads. An end past the range counts as more than one step, so that a tested load is preferred. */
function widthOf(low: number, high: number, terrain: Terrain): number {
  if (isNarrow(low, high, terrain)) return 1;
  const step = 1.01 * Math.max(2, terrain.precision);
  const { loads } = terrain;
  return Math.min(high, step * (loads.at(-1) as number)) / Math.max(low, (loads[0] as number) / step);
}

/** Undefined when no more calls could narrow the loads that held and broke. `isSpent` says that a load has no call left. */
export function nextLoad(terrain: Terrain, isSpent: (load: number) => boolean): number | undefined {
  const { loads, control, evidence } = terrain;
  const heaviest = evidence.at(-1);
  if (!heaviest) return loads[0];
  const guess = marginGuesser(terrain);
  const ceiling = evidence.find(({ verdict }) => verdict === 'broke' || verdict === 'blocked')?.load;
  const step = climbFrom(heaviest.load, terrain);
  if (ceiling === undefined && step !== undefined && guess(heaviest.load) >= -1e-9 && !isSpent(step)) return step;

  const { held } = bracketOf(evidence, control);
  const inReach = loads.filter((load) => load >= held && load <= (ceiling ?? step ?? heaviest.load));
  const ends = (wanted: 'held' | 'broke'): End[] =>
    inReach
      .map((load) => ({ load, cost: costToSettle(load, wanted, guess(load), terrain) }))
      .filter(({ load, cost }) => cost === 0 || (cost < Infinity && !isSpent(load)));
  const highs = [...ends('broke'), { load: Infinity, cost: 0 }];
  const [best] = [{ load: 0, cost: 0 }, ...ends('held')]
    .flatMap((low) => highs.filter((high) => high.load > low.load).map((high) => ({ low, high })))
    .map(({ low, high }) => ({
      pair: [low, high],
      width: widthOf(low.load, high.load, terrain),
      cost: low.cost + high.cost,
    }))
    .sort((a, b) => a.width - b.width || a.cost - b.cost);
  return best?.pair.filter(({ cost }) => cost > 0).sort((a, b) => a.cost - b.cost)[0]?.load;
}
