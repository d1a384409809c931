import { sum } from '../core/groups.js';
import { range } from '../core/random.js';

type Inputs = readonly number[];

/** Solves a small augmented matrix in place, by Gauss–Jordan elimination. Undefined if it is singular. */
function solved(matrix: number[][]): number[] | undefined {
  for (const [at, row] of matrix.entries()) {
    const pivot = row[at] as number;
    if (!(Math.abs(pivot) > 1e-9)) return undefined;
    const scaled = row.map((value) => value / pivot);
    for (const [other, values] of matrix.entries())
      matrix[other] =
        other === at
          ? scaled
          : values.map((value, column) => value - (values[at] as number) * (scaled[column] as number));
  }
  return matrix.map((row) => row.at(-1) as number);
}

/**
 * The least-squares fit of a few inputs with no weight under 0, since no token has a negative price or time.
 * Each subset of the inputs is tried, the later ones last, so that the first input wins a tie.
 */
export function nonNegativeLeastSquares(samples: readonly (readonly [Inputs, number])[]): (inputs: Inputs) => number {
  const all = range(samples[0]?.[0].length ?? 0);
  const norms = all.map((at) => Math.sqrt(sum(samples, ([inputs]) => (inputs[at] as number) ** 2)) || 1);
  const scaled = (inputs: Inputs, at: number): number => (inputs[at] as number) / (norms[at] as number);
  const squaredError = (fit: (inputs: Inputs) => number): number =>
    sum(samples, ([inputs, value]) => (fit(inputs) - value) ** 2);
  let best = (_inputs: Inputs): number => 0;
  const tolerance = 1e-9 * squaredError(best);
  for (let subset = 1; subset < 2 ** all.length; subset++) {
    const used = all.filter((at) => subset & (1 << at));
    const weights = solved(
      used.map((row) => [
        ...used.map((column) => sum(samples, ([inputs]) => scaled(inputs, row) * scaled(inputs, column))),
        sum(samples, ([inputs, value]) => scaled(inputs, row) * value),
      ]),
    );
    if (!weights?.every((weight) => weight >= 0)) continue;
    const fit = (inputs: Inputs): number =>
      sum([...used.entries()], ([place, at]) => (weights[place] as number) * scaled(inputs, at));
    if (squaredError(fit) < squaredError(best) - tolerance) best = fit;
  }
  return best;
}
