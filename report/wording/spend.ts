import type { Spend } from '../../analysis/spend.js';
import { ABSENT } from '../../core/table.js';

export const formatDollars = (cost: number): string => `$${cost.toFixed(cost < 1 ? 4 : 2)}`;

export function formatCost({ cost, unpriced }: Spend): string {
  if (cost === null) return unpriced > 0 ? 'cached' : ABSENT;
  return `${formatDollars(cost)}${unpriced > 0 ? ' + cached' : ''}`;
}

export function formatTime(milliseconds: number | null): string {
  if (milliseconds === null) return ABSENT;
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  const seconds = milliseconds / 1000;
  const minutes = milliseconds / 60_000;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return minutes < 120 ? `${Math.round(minutes)} min` : `${(minutes / 60).toFixed(1)} h`;
}
