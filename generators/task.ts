export const SUITES = ['geometry', 'distraction'] as const;
export type Suite = (typeof SUITES)[number];

export const AXES = ['selective', 'sustained', 'shifting', 'distraction'] as const;
export type Axis = (typeof AXES)[number];

export interface Level {
  load: number;
  /** Distraction only. */
  blocks?: number;
}

export interface Task {
  name: string;
  axis: Axis;
  /** One of the 27 that make up the suites' scores. */
  standard: boolean;
  /** Runs when `tasks` is not given. */
  byDefault?: boolean;
  levels: readonly Level[];
}

/** What each axis's load counts, and the loads that it can take. */
export const LOADS: Record<Axis, { unit: string; least: number; most: number }> = {
  selective: { unit: 'noise points', least: 0, most: 4000 },
  // Much deeper, and rounding to two decimals alone could cost a flawless solver its EXACT.
  sustained: { unit: 'depth', least: 3, most: 1024 },
  shifting: { unit: 'transforms', least: 0, most: 128 },
  distraction: { unit: 'messages', least: 0, most: 4096 },
};

export function suiteOf(axis: Axis): Suite {
  return axis === 'distraction' ? 'distraction' : 'geometry';
}
