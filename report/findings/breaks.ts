// Where an entry first breaks, and how. Axes are compared by the length of the prompt.
import { isMiss, UNEXPLAINED } from '../../core/grade.js';
import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import type { Entry } from '../entries.js';
import { shownLabel } from '../formats/labels.js';
import { formatLimit, formatLoad, formatTokens } from '../formats/spans.js';
import type { AxisOutline } from '../outline.js';
import type { Profile } from '../profile.js';
import type { SizedSpan } from '../span-tokens.js';

interface Break {
  axis: AxisOutline;
  span: SizedSpan;
}

function breaksAt(level: number, { curves, searches }: Profile, axes: readonly AxisOutline[]): Break[] {
  return axes.flatMap((axis) => {
    const [curve, search] = [curves[axis.name], searches[axis.name]];
    if ((curve?.control ?? search?.control)?.unable) return [];
    const span = (search ?? curve)?.spans.find((each) => each.level === level);
    // A score that only wavers around 0.8 has not broken.
    const falls = level === 0.5 ? span?.where !== 'above' : span?.where === 'at' && (curve?.drop?.low ?? 0) > 0;
    return span && falls ? { axis, span } : [];
  });
}

function how({ results }: Entry, { positions, broken }: Profile, axis: string): string[] {
  const own = results.filter(({ row, outcome }) => row.axis === axis && outcome === 'answered');
  const misses = own.flatMap(({ grade }) => grade?.queries.filter(isMiss) ?? []);
  const [[slip, { length: count }] = [undefined, []]] = [...groupBy(misses, (query) => query.slip)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const [worst, ...better] = positions[axis]?.toSorted((a, b) => a.score - b.score) ?? [];
  const standsOut = worst && better.length > 0 && better.every(({ low }) => (low ?? 0) > (worst.high ?? 1));
  const tests = broken.filter((each) => each.axis === axis).length;
  const share = `${count} of ${plural(misses.length, 'wrong answer')}`;
  return [
    ...(slip === undefined
      ? []
      : [
          slip === UNEXPLAINED.name
            ? `No known slip explains ${share} there.`
            : `Its commonest slip there is "${slip}" (${share}).`,
        ]),
    ...(tests > 0 ? [`${plural(tests, 'test')} broke.`] : []),
    ...(standsOut ? [`It does worst where the answer's position is "${worst.position}".`] : []),
  ];
}

export function breakFinding(entry: Entry, profile: Profile, axes: readonly AxisOutline[]): string[] {
  const name = shownLabel(profile);
  const [first] = [0.5, 0.8].flatMap((level) =>
    breaksAt(level, profile, axes).sort((a, b) => a.span.tokens.at - b.span.tokens.at),
  );
  if (first) {
    const { axis, span } = first;
    const size = `${formatLoad(span.load, axis)}, or ${formatTokens({ ...span, where: 'at', low: null }, ' prompt tokens')}`;
    const where =
      span.where === 'at'
        ? `falls to ${span.level} at ${size}`
        : `is under ${span.level} already at ${size}, the lightest load tested`;
    return [[`${name} first breaks on ${axis.name}: it ${where}.`, ...how(entry, profile, axis.name)].join(' ')];
  }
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
  const holds = spans.every(({ where }) => where === 'above') && profile.broken.length === 0;
  const where =
    tested.length < Object.keys({ ...profile.curves, ...profile.searches }).length
      ? ', on the axes that it can do'
      : '';
  const tests = profile.broken.length > 0 ? ` ${plural(profile.broken.length, 'test')} broke.` : '';
  return [`${name} ${holds ? 'does not break' : 'shows no clear fall'} at the loads tested${where}.${tests}`];
}
