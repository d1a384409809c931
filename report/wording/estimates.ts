import { ABSENT, type Cell } from '../../core/table.js';
import { fixed } from '../../core/text.js';
import type { Estimate } from '../../stats/estimate.js';
import type { Difference } from '../../stats/paired.js';

export function formatInterval({ low, high }: Pick<Estimate, 'low' | 'high'>): string {
  return low === null || high === null ? ABSENT : `${fixed(low)} to ${fixed(high)}`;
}

export function formatEstimate(estimate: Estimate | undefined): string {
  if (!estimate) return ABSENT;
  return estimate.low === null ? fixed(estimate.score) : `${fixed(estimate.score)} (${formatInterval(estimate)})`;
}

export function formatDifference(difference: Difference | null): string {
  return difference ? formatEstimate({ ...difference, score: difference.difference }) : ABSENT;
}

export const fullCell = (estimate: Estimate | undefined): Cell =>
  estimate ? { text: formatEstimate(estimate), heat: estimate.score } : ABSENT;

export const briefCell = (estimate: Estimate | undefined): Cell =>
  estimate ? { text: fixed(estimate.score), heat: estimate.score } : ABSENT;

/** The table rows that have a figure in column `from` or later. */
export const filledRows = (rows: Cell[][], from: number): Cell[][] =>
  rows.filter((row) => row.slice(from).some((cell) => cell !== ABSENT));
