/** By Stirling's series, after a shift that makes it accurate to double precision. */
function logGamma(value: number): number {
  let x = value;
  let shift = 0;
  for (; x < 15; x++) shift += Math.log(x);
  const inverse = 1 / (x * x);
  const series = (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse / 1680))) / x;
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series - shift;
}

/** The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let tail = 1;
  for (let m = 200 + Math.ceil(Math.sqrt(a + b)); m >= 0; m--) {
    const even = ((m + 1) * (b - m - 1) * x) / ((a + 2 * m + 1) * (a + 2 * m + 2));
    const odd = (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1));
    tail = 1 + odd / (1 + even / tail);
  }
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b)) / (a * tail);
}

/** The chance that Student's t with `freedom` degrees of freedom is above `t`. */
export function tTail(t: number, freedom: number): number {
  const half = incompleteBeta(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
  return t >= 0 ? half : 1 - half;
}

const quantiles = new Map<string, number>();

/** The t below which lies `probability`, for a probability of a half or more. */
export function tQuantile(probability: number, freedom: number): number {
  const key = `${probability} ${freedom}`;
  const known = quantiles.get(key);
  if (known !== undefined) return known;
  let low = 0;
  let high = 1e6;
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    if (tTail(middle, freedom) > 1 - probability) low = middle;
    else high = middle;
  }
  quantiles.set(key, low);
  return low;
}

export function normalTail(z: number): number {
  return tTail(z, 1e6);
}
