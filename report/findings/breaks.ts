// Where an entry first breaks, and how. Axes are compared by the length of the prompt.

import type { Entry } from '../../analysis/entries.js';
import type { AxisOutline } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import type { SizedSpan } from '../../analysis/span-tokens.js';
import { isMiss, UNEXPLAINED } from '../../core/grade.js';
import { largestGroups } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { limitSentences, worstPosition } from '../sections/limits.js';
import { formatDifference } from '../wording/estimates.js';
import { shownLabel } from '../wording/labels.js';
import { formatLimit, formatLoad, formatTokens } from '../wording/spans.js';

interface Break {
  axis: AxisOutline;
  span: SizedSpan;
}

function breaksAt(level: number, { curves, searches }: Profile, axes: readonly AxisOutline[]): Break[] {
  return axes.flatMap((axis) => {
    const curve = curves[axis.name];
    const search = searches[axis.name];
    if ((curve?.control ?? search?.control)?.unable) return [];
    const span = (search ?? curve)?.spans.find((each) => each.level === level);
    // A score that only wavers around 0.8 has not broken.
    const falls = level === 0.5 ? span?.where !== 'above' : span?.where === 'at' && (curve?.drop?.low ?? 0) > 0;
    return span && falls ? { axis, span } : [];
  });
}

/** Words for where the score falls. If no tested load lies on the slope, gives the two loads around the fall. */
function formatFall({ axis, span }: Break): string {
  const tokens = formatTokens({ ...span, where: 'at', low: null }, ' prompt tokens');
  if (span.gap)
    return `falls to ${span.level} between ${formatLoad(span.gap.from, axis.unitFirst ? axis : undefined)} and ${formatLoad(span.gap.to, axis)}`;
  const size = `${formatLoad(span.load, axis)}, or ${tokens}`;
  return span.where === 'at'
    ? `falls to ${span.level} at ${size}`
    : `is under ${span.level} already at ${size}, the lightest load tested`;
}

function failureDetails({ results }: Entry, profile: Profile, axis: string): string[] {
  const answered = results.filter(({ row, outcome }) => row.axis === axis && outcome === 'answered');
  const misses = answered.flatMap(({ grade }) => grade?.queries.filter(isMiss) ?? []);
  const [[slip, { length: count }] = [undefined, []]] = largestGroups(misses, (query) => query.slip);
  const share = `${count} of ${plural(misses.length, 'wrong answer')}`;
  return [
    ...(slip === undefined
      ? []
      : [
          slip === UNEXPLAINED.name
            ? `No known slip explains ${share} there.`
            : `Its commonest slip there is "${slip}" (${share}).`,
        ]),
    ...worstPosition(profile, axis),
  ];
}

function benchmarkFinding(entry: Entry, profile: Profile, axes: readonly AxisOutline[]): string[] {
  const name = shownLabel(profile);
  const [first] = [0.5, 0.8].flatMap((level) =>
    breaksAt(level, profile, axes).sort((a, b) => a.span.tokens.at - b.span.tokens.at),
  );
  if (first) {
    const axis = first.axis.name;
    return [
      [`${name} first breaks on ${axis}: it ${formatFall(first)}.`, ...failureDetails(entry, profile, axis)].join(' '),
    ];
  }
  const [fall] = axes
    .flatMap(({ name: axis }) => {
      const { drop, control } = profile.curves[axis] ?? {};
      return drop && (drop.low ?? 0) > 0 && !control?.unable ? { axis, drop } : [];
    })
    .sort((a, b) => b.drop.difference - a.drop.difference);
  if (fall)
    return [`${name} falls by ${formatDifference(fall.drop)} on ${fall.axis}, from its lightest load to its heaviest.`];
  const tested = axes.flatMap((axis) => {
    const found = profile.searches[axis.name] ?? profile.curves[axis.name];
    return found && !found.control?.unable ? { axis, ...found } : [];
  });
  const limited = tested.find(({ limit }) => limit);
  if (limited?.limit)
    return [
      `${name} is ${formatLimit(limited.axis, limited.limit)} on ${limited.axis.name}, and shows no break before that.`,
    ];
  const spans = tested.flatMap((each) => each.spans);
  if (spans.length === 0) return [];
  const holds = spans.every(({ where }) => where === 'above');
  const run = axes.filter((axis) => profile.curves[axis.name] ?? profile.searches[axis.name]);
  const where = tested.length < run.length ? ', on the axes that it can do' : '';
  return [`${name} ${holds ? 'does not break' : 'shows no clear fall'} at the loads tested${where}.`];
}

/** One finding for each axis of a user's own tests, and one for all the benchmarks. */
export function breakFindings(entry: Entry, profile: Profile, axes: readonly AxisOutline[]): string[] {
  const stressed = Object.keys(profile.limits);
  const benchmarks = axes.filter(({ name }) => !stressed.includes(name));
  return [
    ...stressed.map((axis) => [...limitSentences(profile, axis), ...worstPosition(profile, axis)].join(' ')),
    ...benchmarkFinding(entry, profile, benchmarks),
  ];
}
