// Projects a full run's tokens, cost and time from the results of a small pilot run.

import { byProvider, type Entry } from '../../analysis/entries.js';
import type { Result } from '../../analysis/read/result.js';
import { groupBy, maxOf, mean, sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { type Row, textOfRow } from '../../core/row.js';
import { ABSENT } from '../../core/table.js';
import { listed, plural } from '../../core/text.js';
import type { HostConfig } from '../../promptfoo/config.js';
import { promptCounter } from '../../promptfoo/config-prompts.js';
import { evalSettings } from '../../promptfoo/eval-settings.js';
import { entryOf, shownNameOf } from '../../promptfoo/provider-setup.js';
import { toText } from '../../report/formats/text.js';
import { shownLabel } from '../../report/wording/labels.js';
import { formatDollars, formatTime } from '../../report/wording/spend.js';
import { nonNegativeLeastSquares } from '../../stats/least-squares.js';

interface Level {
  suite: string;
  axis: string;
  load: number;
  rows: number;
  /** Each row is asked once for each prompt and repeat. */
  calls: number;
  /** The mean length of its prompts. */
  bytes: number;
}

interface Projection {
  prompt: number;
  reply: number;
  cost: number | undefined;
  milliseconds: number | undefined;
  /** The rows that are heavier than any of their axis in the pilot, or on an axis that it lacks. */
  beyond: number;
}

function levelsOf(rows: readonly Row[], callsOf: (row: Row) => number): Level[] {
  return [...groupBy(rows, ({ metadata }) => `${metadata.axis} ${metadata.load}`).values()].map((levelRows) => {
    const { suite, axis, load } = (levelRows[0] as Row).metadata;
    return {
      suite,
      axis,
      load: Number(load),
      rows: levelRows.length,
      calls: sum(levelRows, callsOf),
      bytes: mean(levelRows, (row) => Buffer.byteLength(textOfRow(row))),
    };
  });
}

/**
 * The expected reply tokens at a level, interpolated between the pilot's loads or extrapolated from its last two. If
 * the pilot has nothing on this axis, they are fitted to prompt length over the `related` results.
 */
function replyTokensAt({ axis, load, bytes }: Level, pilot: readonly Result[], related: readonly Result[]): number {
  const seen = [
    ...groupBy(
      pilot.filter(({ row }) => row.axis === axis),
      ({ row }) => row.load,
    ),
  ]
    .map(([at, results]) => ({ at, tokens: mean(results, ({ replyTokens }) => replyTokens) }))
    .sort((a, b) => a.at - b.at);
  const over = seen.findIndex(({ at }) => at >= load);
  if (over === 0 || seen[over]?.at === load) return seen[over]?.tokens as number;
  const [a, b] = over < 0 ? seen.slice(-2) : seen.slice(over - 1);
  if (a && b)
    return Math.max(over < 0 ? b.tokens : 0, a.tokens + ((b.tokens - a.tokens) * (load - a.at)) / (b.at - a.at));
  return (
    a?.tokens ??
    nonNegativeLeastSquares(related.map(({ signals, replyTokens }) => [[1, signals.bytes], replyTokens]))([1, bytes])
  );
}

function project(levels: readonly Level[], pilot: readonly Result[]): Projection {
  const promptOf = ({ promptTokens, guessedTokens }: Result): number => promptTokens || guessedTokens;
  const priced = pilot.filter(({ cost }) => cost !== undefined);
  const timed = pilot.filter(({ latencyMs }) => latencyMs !== undefined);
  const costOf = nonNegativeLeastSquares(
    priced.map((each) => [[each.replyTokens, promptOf(each), 1], each.cost as number]),
  );
  const timeOf = nonNegativeLeastSquares(
    timed.map((each) => [[each.replyTokens, promptOf(each), 1], each.latencyMs as number]),
  );
  const calls = levels.map((level) => {
    const onAxis = pilot.filter(({ row }) => row.axis === level.axis);
    const inSuite = pilot.filter(({ row }) => row.suite === level.suite);
    const related = inSuite.length > 0 ? inSuite : pilot;
    const alike = new Set(onAxis.map(({ row }) => row.load)).size > 1 ? onAxis : related;
    const prompt = nonNegativeLeastSquares(alike.map((each) => [[each.signals.bytes, 1], promptOf(each)]))([
      level.bytes,
      1,
    ]);
    const reply = replyTokensAt(level, pilot, related);
    return {
      level,
      inputs: [reply, prompt, 1],
      prompt,
      reply,
      isBeyond: onAxis.every(({ row }) => row.load < level.load),
    };
  });
  const total = (of: (call: (typeof calls)[number]) => number): number =>
    sum(calls, (call) => call.level.calls * of(call));
  return {
    prompt: total(({ prompt }) => prompt),
    reply: total(({ reply }) => reply),
    cost: priced.length > 0 ? total(({ inputs }) => costOf(inputs)) : undefined,
    milliseconds: timed.length > 0 ? total(({ inputs }) => timeOf(inputs)) : undefined,
    beyond: sum(calls, ({ isBeyond, level }) => (isBeyond ? level.rows : 0)),
  };
}

/**
 * Whether a result can inform a projection. A cached reply has no token counts, cost or time, and a snapshot has no
 * prompt lengths.
 */
const isInformative = ({ grade, cached, signals }: Result): boolean =>
  grade !== undefined && !cached && signals.bytes > 0;

export function formatProjection(
  rows: readonly Row[],
  entries: readonly Entry[],
  config: HostConfig | undefined,
): string {
  const { repeat, maxConcurrency, delay } = evalSettings(config ?? {});
  const promptsOf = config ? promptCounter(config) : (): number => 1;
  const named = config?.providers.map((provider) => shownNameOf(entryOf(provider) ?? {}));
  const pilots = byProvider(entries)
    .map(([entry]) => entry as Entry)
    .filter(({ run }) => run.results.some(isInformative));
  if (pilots.length === 0)
    throw new InputError(
      'The pilot has no fresh reply to go by. Give the results of "promptfoo eval --no-cache", and not a snapshot.',
    );
  // promptfoo gives some providers a different id from the config's, so unless every name matches, all pilots are
  // shown.
  const matched = pilots.filter(({ provider }) => named?.includes(provider));
  const unmatched = named?.filter((name) => !matched.some(({ provider }) => provider === name)) ?? [];
  const shown = named && unmatched.length === 0 ? matched : pilots;

  const rounded = (tokens: number): string =>
    tokens > 0 ? Number(tokens.toPrecision(3)).toLocaleString('en') : ABSENT;
  const notes: string[] = [];
  // A config says which prompts will run, so a provider's pilot results are pooled over its prompts. Without a config,
  // each prompt is shown separately.
  const lines = [...groupBy(shown, (entry) => (config ? entry.provider : entry)).values()].map((entries) => {
    const { run, provider, simulated } = entries[0] as Entry;
    const name = shownLabel({ label: entries.length > 1 ? provider : run.label, simulated });
    const pilot = entries.flatMap((entry) => entry.run.results.filter(isInformative));
    const providerPrompts = entryOf(config?.providers[named?.indexOf(provider) ?? -1])?.prompts;
    const levels = levelsOf(rows, (row) => repeat * promptsOf(row, providerPrompts));
    const { prompt, reply, cost, milliseconds, beyond } = project(levels, pilot);
    const cutOff = pilot.filter(({ outcome }) => outcome === 'cut off').length;
    if (beyond > 0)
      notes.push(
        `${name}: ${beyond} of the ${rows.length} rows are heavier than the pilot's, or on another axis, so this is a rough guess. Pilot every level, with samples: 1.`,
      );
    if (cutOff > 0)
      notes.push(
        `${name}: ${cutOff} of the pilot's ${plural(pilot.length, 'call')} were cut off. With a higher cap, the run will cost more.`,
      );
    const time =
      milliseconds === undefined ? null : milliseconds / maxConcurrency + delay * sum(levels, ({ calls }) => calls);
    return [
      name,
      String(pilot.length),
      rounded(prompt),
      rounded(reply),
      cost === undefined ? ABSENT : formatDollars(cost),
      formatTime(time),
    ];
  });
  if (unmatched.length > 0) notes.push(`The pilot has no fresh reply under the name of ${listed(unmatched)}.`);
  const head = ['Provider', 'Pilot calls', 'Prompt tokens', 'Reply tokens', 'Cost', `Time, ${maxConcurrency} at once`];
  const times = repeat * maxOf(rows, (row) => promptsOf(row));
  const title = `Projected for ${plural(rows.length, 'row')}${times > 1 ? `, each asked ${times} times` : ''}`;
  return toText([{ title, table: { head, rows: lines }, notes }]).trimEnd();
}
