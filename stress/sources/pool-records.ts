// Finds the documents in a pool's parsed data. Only a record's text and title are used, since any other field could
// hold a secret key.
//
// Without --field, the text is the field that has the stressed var's name, or else one with a name from text-fields.ts,
// at any depth. A record with no text is skipped.
import { maxOf } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { listed } from '../../core/text.js';
import { lastName, visitLeaves } from '../../promptfoo/leaves.js';
import { isRecord } from '../../promptfoo/records.js';
import type { PoolDocument } from './distractors.js';
import { isSameName, textFieldRank } from './text-fields.js';
import { isProse } from './words.js';

export type PoolText = Omit<PoolDocument, 'id'>;

/** What says which field holds a record's text. */
export interface FieldOptions {
  /** A dotted path, or the end of one. */
  field: string | undefined;
  /** The var that holds a test's documents, which is a likely name for the field. */
  var: string;
  /** A file of chats is read as those, and not for a field. */
  readsChats?: boolean;
}

/** A file has no field that could hold documents. In a folder, such a file is skipped. */
export class NoTextField extends InputError {
  readonly lacksTextField = true;
}

/** What is under these names is about a document, even if it is called `text`. */
const ABOUT_A_DOCUMENT = /(^|\.)(tags|labels|keywords|answers?|questions?|qas|annotations|authors?|owner|comments)\./i;
const MOST_FIELDS_SHOWN = 30;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

/** How likely a field is to hold the text, from 0 up. */
export function fieldRank(path: string, { field, var: name }: FieldOptions): number {
  if (field !== undefined) {
    const ending = path.split('.').slice(-field.split('.').length).join('.');
    return isSameName(path, field) ? 2 : Number(isSameName(ending, field));
  }
  // A list of texts has no name at the top of a file, and may have any of these inside it.
  if (/^(items|data|)$/i.test(path)) return 2;
  if (ABOUT_A_DOCUMENT.test(path)) return 0;
  return name !== '' && isSameName(lastName(path), name) ? 3 : textFieldRank(lastName(path));
}

export function noTextField(file: string, paths: readonly string[], { field }: FieldOptions): NoTextField {
  const lack = field === undefined ? 'has no field that plainly holds documents' : `has no text in a field "${field}"`;
  const more = paths.length > MOST_FIELDS_SHOWN ? ' and more' : '';
  return new NoTextField(
    `${file} ${lack}. Its fields are ${paths.slice(0, MOST_FIELDS_SHOWN).join(', ')}${more}. Name the one that does with --field.`,
  );
}

function textPath(data: unknown, file: string, options: FieldOptions): string | undefined {
  const hasProse = new Map<string, boolean>();
  visitLeaves(data, (value, path) => {
    if (isText(value) && !hasProse.get(path)) hasProse.set(path, isProse(value));
  });
  if (hasProse.size === 0) return undefined;
  // Ids and file names may stand under a name such as `document`.
  const paths = [...hasProse].filter(([path, prose]) => prose || path === '' || options.field).map(([path]) => path);
  const best = maxOf(paths, (path) => fieldRank(path, options), 1);
  const [path, ...others] = paths.filter((each) => fieldRank(each, options) === best);
  if (path === undefined) throw noTextField(file, [...hasProse.keys()], options);
  if (others.length === 0) return path;
  throw new InputError(
    `In ${file}, the documents could be in ${listed([path, ...others].map((each) => each || 'its plain texts'))}. Name one with --field.`,
  );
}

/** A map from names to documents, as a list. One record can look alike, and in a folder each file is often one record. */
function namedDocuments(data: unknown, options: FieldOptions, standsAlone: boolean): unknown[] | undefined {
  if (!isRecord(data) || Object.keys(data).some((name) => fieldRank(name, options) > 0 || isSameName(name, 'title')))
    return undefined;
  const values = Object.values(data);
  const keysOf = (value: unknown): string | undefined => (isRecord(value) ? Object.keys(value).join() : undefined);
  const areAlike = values.length > 1 && values.every((value) => keysOf(value) && keysOf(value) === keysOf(values[0]));
  const areTexts = standsAlone && !options.field && (values.length === 1 ? [values[0]].flat() : values).every(isProse);
  return areAlike || areTexts ? values : undefined;
}

export function documentsOf(given: unknown, file: string, options: FieldOptions, standsAlone: boolean): PoolText[] {
  const data = namedDocuments(given, options, standsAlone) ?? given;
  const wanted = textPath(data, file, options);
  const documents: PoolText[] = [];
  visitLeaves(data, (text, path, holder = {}) => {
    if (path !== wanted || !isText(text)) return;
    const name = Object.keys(holder).find((each) => each.trim().toLowerCase() === 'title' && each !== lastName(path));
    const title = holder[name ?? ''];
    documents.push(isText(title) ? { text: `${title.trim()}\n${text}`, title: title.trim() } : { text });
  });
  return documents;
}
