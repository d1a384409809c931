/** The rows at one load: how many there are, and their scores added up. */
export interface LoadTotal {
  load: number;
  rows: number;
  total: number;
}

/** score = logistic(intercept + slope × ln(1 + load)) */
export interface Curve {
  intercept: number;
  slope: number;
}

/** A ridge penalty. It keeps the fit finite when scores fall straight from 1 to 0, and is negligible otherwise. */
const RIDGE = 1e-4;

export function scoreAt({ intercept, slope }: Curve, load: number): number {
  return 1 / (1 + Math.exp(-intercept - slope * Math.log1p(load)));
}

export function loadAt({ intercept, slope }: Curve, score: number): number {
  return Math.expm1((Math.log(score / (1 - score)) - intercept) / slope);
}

/** Fractional logistic regression (Papke and Wooldridge, 1996), by Newton's method with damped steps. */
export function fitCurve(totals: readonly LoadTotal[], from: Curve = { intercept: 0, slope: 0 }): Curve {
  const xs = totals.map(({ load }) => Math.log1p(load));
  const center = xs.reduce((a, b) => a + b, 0) / xs.length;
  let level = from.intercept + from.slope * center;
  let slope = from.slope;
  for (let round = 0; round < 60; round++) {
    // The gradient (g) and the negated Hessian (h) of the penalised log-likelihood.
    let g0 = -RIDGE * level;
    let g1 = -RIDGE * slope;
    let h00 = RIDGE;
    let h01 = 0;
    let h11 = RIDGE;
    for (let at = 0; at < totals.length; at++) {
      const { rows, total } = totals[at] as LoadTotal;
      const x = (xs[at] as number) - center;
      const fitted = 1 / (1 + Math.exp(-level - slope * x));
      const weight = rows * fitted * (1 - fitted);
      g0 += total - rows * fitted;
      g1 += (total - rows * fitted) * x;
      h00 += weight;
      h01 += weight * x;
      h11 += weight * x * x;
    }
    const determinant = h00 * h11 - h01 * h01;
    const toLevel = (h11 * g0 - h01 * g1) / determinant;
    const toSlope = (h00 * g1 - h01 * g0) / determinant;
    const size = Math.max(Math.abs(toLevel), Math.abs(toSlope));
    const damping = Math.min(1, 3 / size);
    level += damping * toLevel;
    slope += damping * toSlope;
    if (size < 1e-7) break;
  }
  return { intercept: level - slope * center, slope };
}
