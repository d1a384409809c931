// What a run's loads count on each axis: tokens, or whole items.
import { InputError } from '../core/input-error.js';
import { parseCount } from '../core/options.js';
import { listed } from '../core/text.js';
import type { StressAxis } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';

const USUAL_TOKENS = [1000, 4000, 16_000];
const MOST_ITEMS = 10_000;

/** What loads were written in: one axis's items, as with "20docs", tokens, as with "2k", or bare numbers. */
export type LoadUnit = StressAxis | 'tokens' | 'bare';

/** The loads as the user gave them, without 0, which is always run. */
export interface GivenLoads {
  values: number[];
  unit: LoadUnit;
}

/** What is not a count is passed on, for the schema to refuse. */
export function tokenCount(value: unknown): unknown {
  const count = parseCount(String(value));
  return Number.isNaN(count) ? value : Math.round(count);
}

export function loadsIn(given: unknown, owner: string): { loads: unknown[]; unit: LoadUnit } {
  const items = [given].flat().flatMap((item) => (typeof item === 'string' ? item.split(',') : [item]));
  // In a list, a comma parts the loads. 2,000 would be 2 and 000.
  if (items.some((item) => /^0\d\d$/.test(String(item))))
    throw new InputError(`${owner}: loads is "${given}". Commas part the loads, so write 2000 or 2k.`);
  const endingOf = ({ counted }: StressAxis): RegExp => new RegExp(`(?<=\\d) ?${counted?.suffix}?\\s*$`, 'i');
  const counter = STRESS_AXES.find((axis) => axis.counted && items.some((item) => endingOf(axis).test(String(item))));
  if (!counter)
    return {
      loads: items.map(tokenCount),
      unit: items.some((item) => /[km]\s*$/i.test(String(item))) ? 'tokens' : 'bare',
    };
  const suffix = counter.counted?.suffix;
  if (items.some((item) => Number(item) !== 0 && !endingOf(counter).test(String(item))))
    throw new InputError(
      `${owner}: loads is "${given}", which mixes ${items.some((item) => Number.isFinite(tokenCount(item))) ? 'tokens' : 'other items'} and ${suffix}. Write each as 20${suffix}, or each as 2k. For other units, run each axis apart.`,
    );
  return { loads: items.map((item) => tokenCount(String(item).replace(endingOf(counter), ''))), unit: counter };
}

const countsByDefault = ({ counted }: StressAxis): boolean => counted?.usualLoads !== undefined;

/** Why an axis cannot take the loads that were given, as a sentence. */
export function whyNotLoads(axis: StressAxis, given: GivenLoads | undefined): string | undefined {
  const { name, counted, levels } = axis;
  if (!given || levels || given.unit === 'bare' || given.unit === axis) return undefined;
  if (given.unit === 'tokens' && !counted?.isOnlyUnit) return undefined;
  const unit = given.unit === 'tokens' ? given.unit : given.unit.counted?.suffix;
  const right = counted?.usualLoads
    ? `in ${counted.suffix}, such as ${counted.usualLoads.join()}`
    : 'in tokens, such as 2k';
  return `${name} cannot take loads in ${unit}. Give them ${right}.`;
}

/** Refuses loads that do not suit all of a run's axes. */
export function requireOneMeaning(axes: readonly StressAxis[], given: GivenLoads | undefined): void {
  const refusal = axes.map((axis) => whyNotLoads(axis, given)).find(Boolean);
  if (refusal) throw new InputError(refusal);
  if (given && axes.some((axis) => scaleOf(axis, given).countsItems) && (given.values.at(-1) as number) > MOST_ITEMS)
    throw new InputError(`The limit for a load is ${MOST_ITEMS.toLocaleString('en')} items. For tokens, write 20k.`);
  const [counting = [], others = []] = [true, false].map((counts) =>
    axes.filter((axis) => !axis.levels && countsByDefault(axis) === counts),
  );
  const names = (some: readonly StressAxis[]): string => listed(some.map(({ name }) => name));
  if (given?.unit === 'bare' && counting.length > 0 && others.length > 0)
    throw new InputError(
      `The loads ${given.values.join()} would count items on ${names(counting)}, and tokens on ${names(others)}. Run those apart with --axis, or give a unit, as in 20${counting[0]?.counted?.suffix} or 2k.`,
    );
}

/** One axis's loads, and whether they count whole items. */
export interface Scale {
  loads: readonly number[];
  countsItems: boolean;
}

export function scaleOf(axis: StressAxis, given: GivenLoads | undefined): Scale {
  return {
    loads: given?.values ?? axis.counted?.usualLoads ?? USUAL_TOKENS,
    countsItems: given?.unit === axis || (countsByDefault(axis) && given?.unit !== 'tokens'),
  };
}

/** The word for a row's options where its loads are not in their axis's usual unit. */
export function unusualUnit(axes: readonly StressAxis[], given: GivenLoads | undefined): string | undefined {
  const other = axes.find((axis) => !axis.levels && scaleOf(axis, given).countsItems !== countsByDefault(axis));
  return other && (countsByDefault(other) ? 'tokens' : 'items');
}
