// The shapes in which a var holds a test's documents: a text, a list of texts, a list of records, or such a list
// written out as JSON, as JSON Lines or in tags.
import { lastName, visitLeaves } from '../../promptfoo/leaves.js';
import { isRecord, jsonIn, valueAt } from '../../promptfoo/records.js';
import { GAP } from './distractors.js';
import { textFieldRank } from './text-fields.js';
import { namesDocuments, namesOneText, nameWords } from './var-names.js';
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

function jsonListIn(text: string): DocumentSet | undefined {
  const parsed = dataIn(jsonIn(text));
  const indent = /\n([ \t]+)/.exec(text)?.[1];
  return parsed && { ...parsed, withEntries: (entries) => JSON.stringify(parsed.withEntries(entries), null, indent) };
}

function jsonLinesIn(text: string): DocumentSet | undefined {
  const records = text.startsWith('{') ? text.split(/\n\s*/).filter(Boolean).map(jsonIn) : [];
  const list = records.length > 1 ? listIn(records) : undefined;
  return list && { ...list, withEntries: (entries) => entries.map((entry) => JSON.stringify(entry)).join('\n') };
}

const ELEMENT = /<([\w-]+)((?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s>]+))*)\s*>(\s*)(.*?)(\s*)<\/\1>/gs;
const ATTRIBUTE = /([\w:-]+)=(?:"([^"]*)"|'([^']*)'|(\S+))/g;

/** A text that is all elements such as `<doc id="a1">…</doc>`, with or without one such as `<documents>` around them. */
function elementsIn(text: string): DocumentSet | undefined {
  const found = text.startsWith('<') ? [...text.matchAll(ELEMENT)] : [];
  const [whole = '', tag = '', , before = '', inside = '', after = ''] = found[0] ?? [];
  const isOfDocuments = namesDocuments(tag) || namesOneText(tag) || /^(results?|hits?)$/.test(tag);
  if (!isOfDocuments || found.some((match) => match[1] !== tag) || text.replace(ELEMENT, '').trim() !== '')
    return undefined;
  const inner = found.length === 1 && namesDocuments(tag) && /s$|context/i.test(tag) ? elementsIn(inside) : undefined;
  if (inner)
    return { ...inner, withEntries: (entries) => text.replace(inside, () => String(inner.withEntries(entries))) };

  const written = new Map<unknown, string>(
    found.map(([element, , attributes = '', , body]) => {
      const pairs = [...attributes.matchAll(ATTRIBUTE)].map(([, name, ...values]) => [name, values.join('')]);
      return [{ attributes: Object.fromEntries(pairs), text: body }, element];
    }),
  );
  const write = (entry: unknown): string => {
    const { attributes, text: body } = entry as { attributes: object; text: string };
    const pairs = Object.entries(attributes).map(
      ([name, value]) => ` ${name}="${String(value).replaceAll('"', '&quot;')}"`,
    );
    return written.get(entry) ?? `<${tag}${pairs.join('')}>${before}${body}${after}</${tag}>`;
  };
  const gap = /^\s*/.exec(text.slice(whole.length))?.[0] || '\n';
  return { entries: [...written.keys()], textPath: 'text', withEntries: (entries) => entries.map(write).join(gap) };
}

/** A line such as `---`, by which a text parts its documents. */
const RULE = /\n+ *(?:-{3,}|={3,}|\*{3,}) *\n+/;

/** Nothing if the value has no shape that documents can be added to. promptfoo gives a JSON or YAML file as JSON text. */
export function documentsIn(value: unknown): DocumentSet | undefined {
  if (typeof value !== 'string') return dataIn(value);
  // promptfoo takes one line break off the end of a var.
  const text = value.replace(/\n$/, '');
  const structured = jsonListIn(text) ?? jsonLinesIn(text) ?? elementsIn(text);
  return (
    structured ?? {
      entries: [text],
      isOneText: true,
      withEntries: (entries) => entries.join(RULE.exec(text)?.[0] ?? GAP),
    }
  );
}

/** The text of each document in a var. */
export function textsIn(value: unknown): string[] {
  const { entries = [], textPath } = documentsIn(value) ?? {};
  return entries.map((entry) => String(textPath ? valueAt(entry, textPath) : entry));
}
