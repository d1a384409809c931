import { printable } from '../../core/text.js';
import type { Limit } from '../limit.js';
import type { Profile } from '../profile.js';
import type { Report } from '../report.js';
import type { SizedSpan } from '../span-tokens.js';
import type { Estimate } from '../stats/estimate.js';
import type { Crossing, Span } from '../stats/span.js';

type Field = string | number | boolean | null | undefined;

const HEAD = ['label', 'simulated', 'kind', 'name', 'load', 'value', 'low', 'high', 'rows'];

function field(value: Field): string {
  if (typeof value === 'number') return String(+value.toFixed(6));
  // A spreadsheet would run a cell that starts like a formula.
  const text = printable(String(value ?? '')).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const crossing = (found: Crossing | null): Field =>
  found && (found.where === 'at' ? found.load : `${found.where} ${found.load}`);

function records(profile: Profile): Field[][] {
  const scores = (kind: string, estimates: Partial<Record<string, Estimate>>): Field[][] =>
    Object.entries(estimates).map(([name, each]) => [kind, name, null, each?.score, each?.low, each?.high, each?.rows]);
  const counts = (kind: string, values: Record<string, number | null>): Field[][] =>
    Object.entries(values).map(([name, value]) => [kind, name, null, value, null, null, null]);
  const spans = (kind: string, found: Record<string, { spans: Span[] }>): Field[][] =>
    Object.entries(found).flatMap(([axis, each]) =>
      each.spans.map((span) => [
        `${kind}-${span.level}`,
        axis,
        null,
        crossing(span),
        crossing(span.low),
        crossing(span.high),
        null,
      ]),
    );
  const spanTokens = (kind: string, found: Record<string, { spans: SizedSpan[] }>): Field[][] =>
    Object.entries(found).flatMap(([axis, each]) =>
      each.spans.map(({ level, where, low, high, tokens }) => [
        `${kind}-${level}-tokens`,
        axis,
        null,
        crossing({ where, load: tokens.at }),
        crossing(low && { ...low, load: tokens.low as number }),
        crossing(high && { ...high, load: tokens.high as number }),
        null,
      ]),
    );
  const limits = (kind: string, found: Record<string, { limit: Limit | null }>): Field[][] =>
    Object.entries(found).flatMap(([axis, { limit }]) =>
      limit ? [[kind, axis, limit.load, limit.cause, null, null, null]] : [],
    );
  const { calls, errors, overflows, cutOff, cost } = profile;
  return [
    ...scores('suite', profile.suites),
    ...scores('axis', profile.axes),
    ...scores('task', profile.tasks),
    ...scores('part', profile.parts),
    ...Object.entries(profile.curves).flatMap(([axis, { points, drop }]) => [
      ...points.map(({ load, score, low, high, rows }) => ['load', axis, load, score, low, high, rows]),
      ...(drop ? [['drop', axis, null, drop.difference, drop.low, drop.high, drop.rows]] : []),
    ]),
    ...spans('span', profile.curves),
    ...spans('search', profile.searches),
    ...counts('tier', profile.tiers),
    ...counts('refusal', profile.refusals),
    ...counts('slip', profile.slips),
    ...counts('tokens', profile.tokens),
    ...counts('calls', { calls, errors, cutOff, cost, overflows }),
    ...limits('limit', profile.curves),
    ...limits('search-limit', profile.searches),
    ...spanTokens('span', profile.curves),
    ...spanTokens('search', profile.searches),
    ...Object.entries({ ...profile.searches, ...profile.curves }).flatMap(([axis, { control }]) =>
      control
        ? [[control.unable ? 'control-failed' : 'control', axis, control.load, control.score, null, null, control.rows]]
        : [],
    ),
    ...Object.entries(profile.positions).flatMap(([name, each]) =>
      each.map(({ position, score, low, high, rows }) => [`position-${position}`, name, null, score, low, high, rows]),
    ),
    ...profile.broken.flatMap(({ axis, test, load, before, after }) => [
      [`before-${axis}`, test, 0, before, null, null, null],
      [`broke-${axis}`, test, load, after, null, null, null],
    ]),
  ];
}

/** One figure a line, ready for a pivot table. */
export function toCsv({ providers }: Report): string {
  const lines = providers.flatMap((profile) =>
    records(profile).map((record) => [profile.label, profile.simulated, ...record]),
  );
  return `${[HEAD, ...lines].map((line) => line.map(field).join(',')).join('\n')}\n`;
}
