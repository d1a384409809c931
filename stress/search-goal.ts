// What a stress run that stops early sets out to find, and the loads that it may ask for that.

import type { GateOptions } from '../analysis/gate/gate-options.js';
import { loadsBetween } from '../engine/policies/limit-search.js';
import type { Scale } from './loads.js';

export type SearchGoal = ({ goal: 'limit'; precision: number } | { goal: 'drop'; gate: GateOptions }) & {
  /** The most draws of a test at one load, if the user set that. */
  mostDraws?: number | undefined;
};

const LIGHTEST = { tokens: 250, items: 2 };

/** `loads` are those that a ladder would ask. If the user gave several, a limit search stays between their ends. */
export function searchLoads(search: SearchGoal, { loads, countsItems }: Scale, areGiven: boolean): number[] {
  const top = loads.at(-1) as number;
  if (search.goal === 'drop') return [top];
  const least = areGiven && loads.length > 1 ? (loads[0] as number) : LIGHTEST[countsItems ? 'items' : 'tokens'];
  return loadsBetween(least, top, search.precision);
}
