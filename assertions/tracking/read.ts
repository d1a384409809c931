// Finds the text that answers each tracking query. choose.ts has the rule that reads it.
import type { Reply } from '../../core/grade.js';
import type { TrackingQuery } from '../../generators/tracking/sample.js';
import { plainTextWithQuestions, type Rewrite, rewritten } from '../reading/plain.js';
import type { Reading, Way } from '../reading/read.js';
import { type MarkedText, plainId, sectionsOf } from '../reading/sections.js';
import { type Choice, choosePlace } from './choose.js';
import { type Account, accountOf } from './mentions.js';

/** What a text says of a query, how that text was found, and whether the reply was cut off inside it. */
interface Finding {
  choice: Choice;
  found: Way;
  unfinished: boolean;
}

export const PROMPT_START = /Read the list, which is in time order/;
export const PROMPT_END = /and write nothing else/;
export const HAS_PAIR = /\d, ?\d/;
/** Ways to write a place that the general reader would pass over, or take only in a text with no other place. */
export const PLACE_SPELLINGS: readonly Rewrite[] = [
  [
    /((?:\b(?:to|from|at|is|are|was|be|not|or|answer:|no[,:]|actually,?|correction:)|'s) )(\d{1,4}), ?(\d{1,4})\b(?![,.]\d|, \d)/gi,
    '$1($2, $3)',
  ],
  [/\bhorizontal\b/gi, 'x'],
  [/\bvertical\b/gi, 'y'],
  [/\b(\d{1,4}) (?:on|for|in|along) (?:the )?([xy])\b(?:[- ](?:axis|coordinate))?/gi, '$2 = $1'],
];

/**
 * Removes a copy of the prompt from a reply. If an answer comes before the copy, the model has gone on to invent a new
 * prompt, so everything from there on is dropped.
 */
function withoutEcho(text: string): string {
  const start = text.search(PROMPT_START);
  const end = start < 0 ? null : PROMPT_END.exec(text.slice(start));
  if (!end) return text;
  const opening = text.slice(0, start);
  return HAS_PAIR.test(opening) ? opening : `${opening}\n${text.slice(start + end.index + end[0].length)}`;
}

function inSection({ before, text }: MarkedText, point: string, cutOff: boolean): Choice {
  // The marker's own line is an answer even where lines of the list follow it.
  for (const part of [before, text, text.split('\n', 1)[0] as string]) {
    const choice = choosePlace(accountOf(part, [point]), point, [point], cutOff);
    if (choice !== 'nothing') return choice;
  }
  return 'nothing';
}

function underMarker(sections: readonly MarkedText[], query: TrackingQuery, cutOff: boolean): Finding | undefined {
  const id = plainId(query.id);
  const querySections = sections.filter((section) => section.id === id).reverse();
  for (const found of cutOff ? (['tag'] as const) : (['tag', 'label', 'query'] as const)) {
    for (const section of querySections.filter(({ marker }) => marker === found)) {
      const choice = inSection(section, query.point, cutOff);
      if (choice !== 'nothing')
        return { choice, found, unfinished: cutOff && section.last && !section.text.includes('\n') };
    }
  }
  return undefined;
}

/** A correction after the last marker may name one of several points instead of its query. */
function correctedByName(ending: Account, point: string, asked: readonly string[]): Finding | undefined {
  const start = ending.mentions.findIndex(({ corrects }) => corrects);
  if (start < 0) return undefined;
  const choice = choosePlace({ ...ending, mentions: ending.mentions.slice(start) }, point, asked, false);
  return choice === 'nothing' ? undefined : { choice, found: 'named line', unfinished: false };
}

function byName(account: Account, point: string, asked: readonly string[], cutOff: boolean): Finding {
  const choice = choosePlace(account, point, asked, cutOff);
  // Working that was cut off may have stopped at any line.
  const isWorking = cutOff && typeof choice !== 'string' && !choice.concluded;
  return { choice: isWorking ? 'nothing' : choice, found: 'named line', unfinished: cutOff };
}

/** One bare place for each query, in their order. */
function inOrder({ mentions }: Account, queries: number): Finding[] {
  const places = mentions.flatMap(({ place, owner, role }) => (place && !owner && role !== 'denied' ? [place] : []));
  if (queries === 1 || mentions.length !== queries || places.length !== queries) return [];
  return places.map((place) => ({ choice: { place, concluded: true }, found: 'order', unfinished: false }));
}

/** Each query's answer: under its tag, else by its order, else by its point's name. */
export function readPlaces({ text: whole, cutOff }: Reply, queries: readonly TrackingQuery[]): (Reading | undefined)[] {
  const text = rewritten(plainTextWithQuestions(withoutEcho(whole)), PLACE_SPELLINGS);
  const sections = sectionsOf(text);
  const asked = queries.map(({ point }) => point);
  const ending = accountOf(cutOff || queries.length === 1 ? '' : (sections.at(-1)?.text ?? ''), asked);
  const marked = queries.map(
    (query) => correctedByName(ending, query.point, asked) ?? underMarker(sections, query, cutOff),
  );
  const account = accountOf(marked.includes(undefined) ? text : '', asked);
  const ordered = cutOff || sections.length > 0 ? [] : inOrder(account, queries.length);
  return asked.map((point, at) => {
    const { choice, found, unfinished } = marked[at] ?? ordered[at] ?? byName(account, point, asked, cutOff);
    return typeof choice === 'string' ? undefined : { answer: choice.place, found, unfinished };
  });
}
