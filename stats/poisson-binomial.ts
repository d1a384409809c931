/** The chance that `count` or more of some independent events happen: the upper tail of a Poisson binomial. */
export function chanceOfAtLeast(count: number, chances: readonly number[]): number {
  // The chance of exactly 0, 1, … events among those seen so far, up to one short of `count`.
  let exactly = Array.from({ length: count }, (_, events) => Number(events === 0));
  for (const chance of chances)
    exactly = exactly.map((before, events, all) => before * (1 - chance) + (all[events - 1] ?? 0) * chance);
  return 1 - exactly.reduce((sum, each) => sum + each, 0);
}
