// Makes a distractor into a record like a test's own: the same fields, ids of the same form, and nothing that marks it out.
import { hash } from 'node:crypto';
import { lastName, mapLeaves, visitLeaves } from '../../promptfoo/leaves.js';
import { asSent, type Distractor } from './distractors.js';
import type { DocumentSet } from './document-shapes.js';
import { nameWords } from './var-names.js';
import { wordsIn } from './words.js';

const TITLE_WORDS = 8;
/** An assertion can bar every id of a form, as `contains: doc` does. The search for a free one ends after this many. */
const MOST_TRIES = 2000;

const namesId = (path: string): boolean =>
  /\b(id|uuid|guid|key|slug|ref|sku|url|uri|link|href|path|file|filename|source)$/.test(nameWords(lastName(path)));
const namesTitle = (path: string): boolean =>
  /\b(title|heading|headline|name|subject)$/.test(nameWords(lastName(path)));

const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d|^\d\d?[/.]\d\d?[/.]\d{4}$/.test(text);
/** Such as "en" or "public". An application may filter on these, so an added record keeps them. */
const isCategory = (text: string): boolean => /^([a-z_-]*|[A-Z_-]{1,12}|[a-z]{2}-[A-Z]{2})$/.test(text);

function titleOf({ title, text }: Distractor): string {
  const firstLine = (text.split('\n')[0] as string).replace(/^#+\s*/, '');
  return (
    title ??
    firstLine
      .split(' ')
      .slice(0, TITLE_WORDS)
      .join(' ')
      .replace(/[.,;:]$/, '')
  );
}

/** The `nth` other id in the form of `id`: its hash drawn again, its number raised, or its last word replaced. */
function sameForm(id: string, nth: number, slug: string): string {
  if (/^[0-9a-f-]{12,}$/.test(id)) {
    const digits = hash('sha512', `${id} ${nth}`);
    return id.replace(/[0-9a-f]/g, (_digit, at: number) => digits[at % digits.length] as string);
  }
  const [, start, stem = '', end] = /^(.*[/\\]|)(.*?)(\.[a-z]\w{0,4}|\/|)$/is.exec(id) ?? [];
  const raised = stem.replace(/\d{1,9}(?=\D*$)/, (digits) => String(Number(digits) + nth).padStart(digits.length, '0'));
  return `${start}${raised === stem ? slug : raised}${end}`;
}

function pathsIn(record: unknown): string {
  const paths = new Set<string>();
  visitLeaves(record, (_value, path) => paths.add(path));
  return [...paths].sort().join();
}

/** Fields by which an application may well choose the records that its model sees. */
const FILTERED_BY =
  /\b(visibility|visible|access|acl|public|private|internal|confidential|restricted|tenant|permissions?|published|draft|archived|hidden|lang|language|locale)\b/;

export interface RecordRules {
  /** The test's own record that most likely holds its answer. It is shown, so one with its settings will be too. */
  model: unknown;
  /** Whether a value would answer the test or point to its own document, in which case no added record may repeat it. */
  givesAway(value: string): boolean;
  /** The names that the prompt's conditions use. */
  inConditions: ReadonlySet<string>;
}

/**
 * Gives a function to call with each distractor of one draw, in order. It gives nothing for another test's record that the
 * application might filter out, which would be no load, and may be private.
 */
export function recordMaker(
  { entries: own, textPath }: DocumentSet,
  { model, givesAway, inConditions }: RecordRules,
): (distractor: Distractor) => unknown {
  const taken = new Set<string>();
  visitLeaves(own, (value, path) => taken.add(`${path} ${value}`));
  const modelPaths = pathsIn(model);
  const hasTitle = modelPaths.split(',').some(namesTitle);
  const counters = new Map<string, number>();

  const isFilter = (value: unknown, path: string): boolean =>
    FILTERED_BY.test(nameWords(path)) ||
    typeof value === 'boolean' ||
    (inConditions.has(lastName(path)) && path !== textPath && !namesId(path) && !namesTitle(path));
  function filtersOf(record: unknown): string {
    const filters: string[] = [];
    visitLeaves(record, (value, path) => isFilter(value, path) && filters.push(`${path} ${value}`));
    return filters.sort().join();
  }
  const modelFilters = filtersOf(model);

  function fresh(value: string | number, path: string, title: string): string | number {
    const slug = wordsIn(title).slice(0, 4).join('-');
    for (let tries = 0; ; tries++) {
      const nth = (counters.get(path) ?? 0) + 1;
      counters.set(path, nth);
      const next = typeof value === 'number' ? value + nth : sameForm(value, nth, tries > 0 ? `${slug}-${nth}` : slug);
      if (taken.has(`${path} ${next}`) || (tries < MOST_TRIES && givesAway(String(next)))) continue;
      taken.add(`${path} ${next}`);
      return next;
    }
  }

  /** A field of one of the test's own records, as an added record has it. */
  function imitated(value: string | number, path: string, title: string): unknown {
    const isId = typeof value === 'number' || !/\s/.test(value);
    if (isId && namesId(path)) return fresh(value, path, title);
    if (typeof value === 'number') return givesAway(String(value)) ? fresh(value, path, title) : value;
    if (isDate(value)) return givesAway(value) ? value.replace(/\d{4}/, (year) => String(Number(year) - 1)) : value;
    if (!namesTitle(path) && isCategory(value) && !givesAway(value)) return value;
    return isId && /[\d/.]/.test(value) ? fresh(value, path, title) : title;
  }

  /** Another test's record stays as it is, but for an id that is in use. */
  function lent(value: string | number, path: string, title: string): unknown {
    if (namesId(path) && taken.has(`${path} ${value}`) && !/\s/.test(String(value))) return fresh(value, path, title);
    taken.add(`${path} ${value}`);
    return typeof value === 'string' ? asSent(value) : value;
  }

  return (distractor) => {
    const { text, record } = distractor;
    if (record && filtersOf(record) !== modelFilters) return undefined;
    const title = titleOf(distractor);
    const isLent = record !== undefined && pathsIn(record) === modelPaths;
    const body = hasTitle && distractor.title && text.startsWith(`${title}\n`) ? text.slice(title.length + 1) : text;
    return mapLeaves(isLent ? record : model, (value, path) => {
      if (path === textPath) return body;
      if (isFilter(value, path) || (typeof value !== 'string' && typeof value !== 'number')) return value;
      return (isLent ? lent : imitated)(value, path, title);
    });
  };
}
