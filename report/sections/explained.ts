// What `explain` found, in sentences and as a table of remedies.
import type { Control, Explained, ExplainedBreak, TriedRemedy } from '../../analysis/read/explained.js';
import { groupBy } from '../../core/groups.js';
import { ABSENT, type Section } from '../../core/table.js';
import { excerpt, fixed, listed, plural } from '../../core/text.js';

const LONGEST_QUOTE = 200;

const signed = (value: number): string => (value > 0 ? '+' : '') + fixed(value);

export const breakTitle = ({ test, provider, axis, among, position }: ExplainedBreak): string =>
  `"${test}" broke among ${plural(among, 'item')} (${[provider, axis, position ?? []].flat().join(', ')}).`;

/** The cause, with the controls that show it. */
export function causeSentence({ cause, items, alone, controls, among, note, calls }: ExplainedBreak): string {
  const of = (kind: Control['kind']): Control | undefined => controls.find((control) => control.kind === kind);
  const fails = (kind: Control['kind']): string => `(${of(kind)?.failed} of ${of(kind)?.calls})`;
  const passes = (kind: Control['kind']): string =>
    `(${Number(of(kind)?.calls) - Number(of(kind)?.failed)} of ${of(kind)?.calls})`;
  const names = listed(items.map(({ id }) => id));
  const isLength = 2 * Number(of('filler')?.failed) > Number(of('filler')?.calls);
  const crowd = of('others')?.failed
    ? `with other such items ${fails('others')}`
    : `without the items that it was shrunk to ${fails('without')}`;
  const general = isLength
    ? `Filler of the same length breaks it too ${fails('filler')}.`
    : `It also breaks ${crowd}, and passes with filler of the same length ${passes('filler')}.`;
  const them = items.length === 1 ? 'it' : 'them';
  const sentences = {
    items: `Cause: ${names}. ${
      of('among filler')
        ? `It breaks with ${them} among filler ${fails('among filler')}`
        : `It breaks with ${alone.length > 1 && alone.length === items.length ? 'any one of them' : them} alone ${fails('alone')}`
    }, and passes without ${them} ${passes('without')}.`,
    crowding: `Cause: crowding, and no one item. ${general}`,
    length: `Cause: length. ${general}`,
    position: `Cause: position. The same load passes at "${of('moved')?.position}" ${passes('moved')}. ${general}`,
    flaky:
      of('unloaded')?.failed && 2 * Number(of('unloaded')?.failed) >= Number(of('unloaded')?.calls)
        ? `It now fails with no load too ${fails('unloaded')}, so it is flaky, or the application has changed.`
        : `Flaky: asked again, it failed ${of('whole')?.failed} of ${plural(of('whole')?.calls ?? 0, 'time')}.`,
    unsettled: `Unsettled. ${note ?? (calls > 0 ? 'The run stopped first.' : 'The run stopped before it was asked.')}${
      items.length < among ? ` The smallest failing set so far has ${plural(items.length, 'item')}: ${names}.` : ''
    }`,
  };
  const isAside = alone.length > 0 && cause !== 'items';
  const aside = `${listed(alone.map(({ id }) => id))} ${alone.length > 1 ? 'each break' : 'breaks'} it alone too, but taking that out is not enough.`;
  return isAside ? `${sentences[cause]} ${aside}` : sentences[cause];
}

export const quoteSentence = ({ quoted, items }: ExplainedBreak): string[] =>
  quoted.length > 0
    ? [
        `The wrong reply has ${listed(quoted.slice(0, 4).map((word) => `"${word}"`))} from ${items.length > 1 ? items[0]?.id : 'it'}.`,
      ]
    : [];

/** "battery-warranty.md broke 3 tests". */
export function commonCulprits(breaks: readonly ExplainedBreak[]): string[] {
  const blamed = breaks.flatMap(({ cause, items, test, axis }) =>
    cause === 'items' ? items.map(({ id, text }) => ({ id, test, key: `${axis} ${id} ${text}` })) : [],
  );
  return [...groupBy(blamed, ({ key }) => key).values()]
    .map((same) => ({ id: same[0]?.id, tests: new Set(same.map(({ test }) => test)).size }))
    .filter(({ tests }) => tests > 1)
    .sort((a, b) => b.tests - a.tests)
    .map(({ id, tests }) => `${id} is a culprit in ${plural(tests, 'test')}.`);
}

/** One break's title, and under it the cause, the reply and any culprits. */
export function breakLines(broken: ExplainedBreak, longestQuote = LONGEST_QUOTE): string[] {
  const lines = [
    [causeSentence(broken), ...quoteSentence(broken)].join(' '),
    ...(broken.reply && broken.cause !== 'flaky' ? [`Reply: ${excerpt(broken.reply, longestQuote)}`] : []),
    ...(broken.cause === 'items' && broken.own
      ? [
          ...broken.items.map(({ text }) => `Culprit: ${excerpt(text, longestQuote)}`),
          `Its own: ${excerpt(broken.own, longestQuote)}`,
        ]
      : []),
  ];
  return [breakTitle(broken), ...lines.map((line) => `  ${line}`)];
}

export function causeSection({ breaks }: Explained): Section {
  return { title: 'Causes', notes: [...commonCulprits(breaks), ...breaks.flatMap((broken) => breakLines(broken))] };
}

export function harmOf({ unloaded }: TriedRemedy): string {
  if (!unloaded) return '';
  const { calls, before, after, harmed } = unloaded;
  const counts = `Over all the tests, ${after} of ${calls} calls pass, against ${before} without it.`;
  return harmed.length > 0
    ? `But with no load it HARMS ${listed(harmed.map((test) => `"${test}"`))}. ${counts}`
    : `No harm was seen with no load. ${counts}`;
}

function verdictOf({ confirmed, stage, high, unloaded }: TriedRemedy): string {
  if (confirmed) return unloaded?.harmed.length ? 'confirmed, but harms load 0' : 'confirmed';
  if (stage === 'unsettled') return stage;
  return (high ?? 0) < 0 ? 'worse' : stage === 'measured' ? 'not confirmed' : stage;
}

function remedyNotes(tried: readonly TriedRemedy[]): string[] {
  const { provider, axis, load, unit } = tried[0] as TriedRemedy;
  const lead = `${provider}, ${axis}, at ${load.toLocaleString('en')} ${unit}:`;
  const confirmed = tried.filter((remedy) => remedy.confirmed).sort((a, b) => b.gain - a.gain);
  if (confirmed.length > 0)
    return confirmed.map((remedy) =>
      [
        lead,
        `"${remedy.name}" helps.`,
        remedy.advice,
        remedy.reply && `A reply that now passes: "${excerpt(remedy.reply, LONGEST_QUOTE)}"`,
        harmOf(remedy),
        remedy.file && `The prompt is in ${remedy.file}.`,
      ]
        .filter(Boolean)
        .join(' '),
    );
  if (tried.some(({ stage }) => stage === 'unsettled'))
    return [`${lead} the run stopped before any remedy was confirmed.`];
  if (tried.every(({ before }) => before === 1))
    return [
      `${lead} the fresh rows all passed with no remedy, so none could help. Try more --rows, or only the tests that broke, with --test.`,
    ];
  const isOpen = tried.some(({ stage, gain }) => stage === 'measured' && gain > 0);
  return [`${lead} no remedy was shown to help.${isOpen ? ' More --rows could confirm a small gain.' : ''}`];
}

export function remedySection({ remedies }: Explained): Section {
  const rows = remedies.map((remedy) => {
    const { provider, axis, name, rows: count, before, after, gain, low, high, tokens } = remedy;
    const interval = low === null || high === null ? '' : ` (${fixed(low)} to ${fixed(high)})`;
    const figures =
      count > 0
        ? [String(count), `${fixed(before)} → ${fixed(after)}`, signed(gain) + interval]
        : [ABSENT, ABSENT, ABSENT];
    return [provider, axis, name, ...figures, (tokens > 0 ? '+' : '') + tokens.toLocaleString('en'), verdictOf(remedy)];
  });
  return {
    title: 'Remedies',
    table: { head: ['Model', 'Axis', 'Remedy', 'Rows', 'Share that pass', 'Gain', 'Tokens', 'Verdict'], rows },
    notes: [...groupBy(remedies, ({ provider, axis }) => `${provider} ${axis}`).values()].flatMap(remedyNotes),
  };
}
