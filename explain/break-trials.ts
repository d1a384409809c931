// Joins one stored break to the search for its cause: what the search is told, the rows that it asks for, and its result.
import type { ExplainedBreak } from '../analysis/read/explained.js';
import { sum } from '../core/groups.js';
import { range, stream } from '../core/random.js';
import { shortened } from '../core/text.js';
import { visitLeaves } from '../promptfoo/leaves.js';
import type { Item } from '../stress/axes/axis.js';
import type { StressTrial } from '../stress/plan.js';
import { neutralText } from '../stress/sources/neutral.js';
import { renderedText } from '../stress/sources/renderings.js';
import { type Break, type Finding, findCause, newFinding } from './cause.js';
import type { Column } from './columns.js';
import { asking, type Inquiry } from './inquiry.js';
import type { Variant } from './repeats.js';
import type { StoredBreak } from './stored-run.js';

export interface BreakSearch {
  column: Column;
  stored: StoredBreak;
  finding: Finding;
  inquiry: Inquiry<StressTrial>;
  trialOf(variant: Variant): StressTrial;
  result(): ExplainedBreak;
}

const LONGEST_TEXT = 4000;

function textsIn(data: unknown): string {
  const texts: string[] = [];
  visitLeaves(data, (value) => texts.push(String(value ?? '')));
  // A record's title is often the start of its text.
  return texts.filter((text) => !texts.some((other) => other !== text && other.startsWith(text))).join('\n');
}

/** The first items of another draw that the load does not have. */
function sparesFor({ test, draw }: StressTrial, items: readonly Item[]): Item[] {
  const taken = new Set(items.map(({ value }) => JSON.stringify(value)));
  const spares: Item[] = [];
  for (const item of test.candidates(draw, test.knownVars)) {
    if (spares.length === items.length) break;
    if (!taken.has(JSON.stringify(item.value))) spares.push(item);
  }
  return spares;
}

/**
 * The first position that passes becomes the advice, so those that failed least in the whole run come first. In a tie the
 * middle comes last: an application that reads only one end still reaches the middle, but only of a light load.
 */
function likeliestFirst(positions: readonly string[], { failureRates }: Column): string[] {
  const rateAt = (position: string): number => failureRates[position] ?? 0;
  return positions
    .toReversed()
    .sort((a, b) => rateAt(a) - rateAt(b) || Number(a === 'middle') - Number(b === 'middle'));
}

export function breakSearch(column: Column, stored: StoredBreak): BreakSearch {
  const { items } = stored.testCase;
  const planned = column.trialsOf(stored);
  const model = { ...(planned[0] as StressTrial), draw: stored.draw };
  const { axis, source, knownVars } = model.test;
  const textOf = (item: Item): string => axis.textOf?.(item.value) ?? textsIn(item.value);
  const spares = sparesFor(model, items);
  const filler = items.map((item, at): Item => {
    const random = stream('filler', stored.row, at);
    return {
      ...item,
      id: `filler#${at + 1}`,
      value: axis.neutral ? axis.neutral(item.value, random) : neutralText(item.value, random),
    };
  });

  function trialOf({ kept, standIns, position = stored.position }: Variant): StressTrial {
    const keeps = new Set(kept);
    const unused = [...spares];
    const standIn = (at: number): Item | undefined => (standIns === 'filler' ? filler[at] : standIns && unused.shift());
    const chosen = range(items.length).flatMap((at) => (keeps.has(at) ? items[at] : standIn(at)) ?? []);
    const added = { items: chosen, addedItems: chosen.length, addedTokens: sum(chosen, ({ tokens }) => tokens) };
    return {
      ...model,
      ...added,
      load: chosen.length > 0 ? stored.load : 0,
      position: chosen.length > 0 ? position : undefined,
    };
  }

  const positions = new Set(planned.flatMap(({ position }) => position ?? []));
  const request = renderedText(source, column.hostPrompt) ?? `${column.hostPrompt.raw}\n${textsIn(knownVars)}`;
  const broken: Break = {
    items: items.map((item) => ({ text: textOf(item), tokens: item.tokens })),
    spares: spares.length,
    otherPositions: likeliestFirst([...positions], column).filter((position) => position !== stored.position),
    ownText: [request, textsIn(stored.testCase.ownTools), stored.right].join('\n'),
    wrong: stored.wrong,
  };
  const finding = newFinding(broken);

  const shown = (at: number): { id: string; text: string } => ({
    id: items[at]?.id ?? '',
    text: shortened(broken.items[at]?.text ?? '', LONGEST_TEXT),
  });

  function result(): ExplainedBreak {
    const { cause, smallest, controls, quoted, calls, doubt } = finding;
    const named = cause === 'items' || cause === 'unsettled' ? smallest.kept : [];
    const own =
      axis.changes === 'vars'
        ? textsIn(stored.testCase.ownVars)
        : (axis.ownText?.(stored.testCase.ownTools ?? []) ?? request);
    return {
      test: stored.name,
      provider: column.label,
      prompt: column.promptName,
      axis: column.axis,
      load: stored.load,
      unit: column.unit,
      row: stored.row,
      cluster: stored.cluster,
      position: stored.position ?? null,
      among: items.length,
      cause,
      items: named.map(shown),
      alone: finding.singles.map(shown),
      controls,
      reply: stored.wrong.text,
      quoted,
      own: shortened(own, LONGEST_TEXT),
      note: doubt ?? null,
      calls,
    };
  }
  return { column, stored, finding, inquiry: asking(findCause(broken, finding), trialOf), trialOf, result };
}
