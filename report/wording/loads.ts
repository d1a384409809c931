// The limits of a stress run, in the units of the application's owner: documents, turns or tools.
import { mostFailAsWritten } from '../../analysis/own-tests.js';
import type { Profile } from '../../analysis/profile.js';

const count = (load: number): string => load.toLocaleString('en');

const inNumber = (amount: number, nouns: string): string => (amount === 1 ? nouns.replace(/s$/, '') : nouns);

/** An axis is named for what it adds. */
const itemNoun = (axis: string): string => axis.replaceAll('-', ' ');

/** How many items a load in tokens came to, on average. Nothing if the load itself counts items. */
export function itemsAt({ curves, limits }: Profile, axis: string, load: number | null): number | undefined {
  const isInTokens = limits[axis]?.unit.endsWith(' tokens');
  return isInTokens ? curves[axis]?.points.find((point) => point.load === load)?.added?.items : undefined;
}

/** " (about 14 and 55 documents)", to follow two loads in tokens. */
export function formatItemCounts(profile: Profile, axis: string): string {
  const { held = null, broke = null } = profile.limits[axis] ?? {};
  const counts = [held, broke].flatMap((load) => (load ? itemsAt(profile, axis, load) : []));
  if (counts.includes(undefined) || !counts.some(Boolean)) return '';
  return ` (about ${(counts as number[]).map(count).join(' and ')} ${inNumber(counts.at(-1) as number, itemNoun(axis))})`;
}

/** "20 added documents", "about 14 added documents (1,000 tokens)" or "topK=10". `isSecond` leaves out the nouns. */
export function formatOwnLoad(profile: Profile, axis: string, load: number, isSecond = false): string {
  const unit = profile.limits[axis]?.unit ?? '';
  if (profile.limitBasis[axis]?.control !== null) return `${unit}=${load}`;
  const items = itemsAt(profile, axis, load);
  if (items === undefined) return isSecond ? count(load) : `${count(load)} ${inNumber(load, unit)}`;
  const noun = isSecond ? '' : ` added ${inNumber(items, itemNoun(axis))}`;
  return `about ${count(items)}${noun} (${count(load)} tokens)`;
}

/** "Holds 20 added documents, breaks at 40". It names only loads that were tested. */
export function formatHeadline(profile: Profile, axis: string): string {
  const { held = null, broke = null } = profile.limits[axis] ?? {};
  const { control = null, undecided, tests = 0, failAsWritten = [] } = profile.limitBasis[axis] ?? {};
  const at = (load: number, isSecond = false): string => formatOwnLoad(profile, axis, load, isSecond);
  if (held === null)
    return `No verdict: ${failAsWritten.length > 0 ? 'no test passes' : 'no call got a reply'} even at the lightest load`;
  if (mostFailAsWritten(tests, failAsWritten.length))
    return `${failAsWritten.length} of ${tests + failAsWritten.length} tests fail even at the lightest load`;
  if (held === (control ?? 0)) {
    if (broke === null) return 'No verdict: no load was shown to hold or to break';
    if (control === null) return `Breaks at ${at(broke)}, and no lighter load was shown to hold`;
  }
  if (broke !== null) return `Holds ${at(held)}, breaks at ${at(broke, true)}`;
  return `Holds ${at(held)}, ${undecided ? 'with no verdict beyond that' : 'the most that was tested'}`;
}
