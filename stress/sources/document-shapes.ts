// The shapes in which a var holds a test's documents: a text, a list of texts, a list of records, or such a list as JSON.
import { lastName, visitLeaves } from '../../promptfoo/leaves.js';
import { isRecord, jsonIn, valueAt } from '../../promptfoo/records.js';
import { GAP } from './distractors.js';
import { textFieldRank } from './text-fields.js';
import { namesDocuments, nameWords } from './var-names.js';
import { wordsIn } from './words.js';

export interface DocumentSet {
  /** Each is a text, or each is a record. */
  entries: unknown[];
  /** Where a record has its text. */
  textPath?: string;
  /** The var is one text, to which others are joined. */
  isOneText?: boolean;
  /** The var with other entries, in the same shape. */
  withEntries(entries: readonly unknown[]): unknown;
}

/** A field with no known name holds a record's text only if it has this many words. */
const FEWEST_WORDS = 5;

/** The field with the best name for a text, or else with the longest text. */
function textPathOf(records: readonly Record<string, unknown>[]): string | undefined {
  const fields: { path: string; rank: number; words: number }[] = [];
  visitLeaves(records[0], (value, path) => {
    if (records.every((record) => typeof valueAt(record, path) === 'string'))
      fields.push({ path, rank: textFieldRank(lastName(path)), words: wordsIn(String(value)).length });
  });
  return fields
    .filter(({ rank, words }) => rank > 0 || words >= FEWEST_WORDS)
    .sort((a, b) => b.rank - a.rank || b.words - a.words)[0]?.path;
}

function listIn(list: unknown[]): DocumentSet | undefined {
  const withEntries = (entries: readonly unknown[]): unknown => entries;
  if (list.length === 0) return undefined;
  if (list.every((entry) => typeof entry === 'string')) return { entries: list, withEntries };
  // Records with a role are a chat.
  const textPath = list.every(isRecord) && !list.some((record) => 'role' in record) ? textPathOf(list) : undefined;
  return textPath === undefined ? undefined : { entries: list, textPath, withEntries };
}

/** A list, or a record with one list of documents in it, such as `{ "results": […] }`. */
function dataIn(data: unknown): DocumentSet | undefined {
  if (Array.isArray(data)) return listIn(data);
  if (!isRecord(data)) return undefined;
  const namesList = (name: string): boolean => namesDocuments(name) || /^(results|hits|matches)$/.test(nameWords(name));
  const [name, ...more] = Object.keys(data).filter((each) => namesList(each) && Array.isArray(data[each]));
  const list = name && more.length === 0 ? listIn(data[name] as unknown[]) : undefined;
  return list && { ...list, withEntries: (entries) => ({ ...data, [name as string]: entries }) };
}

/** Nothing if the value has no shape that documents can be added to. promptfoo gives a JSON or YAML file as JSON text. */
export function documentsIn(value: unknown): DocumentSet | undefined {
  if (typeof value !== 'string') return dataIn(value);
  const parsed = dataIn(jsonIn(value));
  if (!parsed) {
    // promptfoo takes one line break off the end of a var.
    return { entries: [value.replace(/\n$/, '')], isOneText: true, withEntries: (entries) => entries.join(GAP) };
  }
  const indent = /\n([ \t]+)/.exec(value)?.[1];
  return { ...parsed, withEntries: (entries) => JSON.stringify(parsed.withEntries(entries), null, indent) };
}

/** The text of each document in a var. */
export function textsIn(value: unknown): string[] {
  const { entries = [], textPath } = documentsIn(value) ?? {};
  return entries.map((entry) => String(textPath ? valueAt(entry, textPath) : entry));
}
