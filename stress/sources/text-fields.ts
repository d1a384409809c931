// The names under which records keep their text and their title.
import { nameWords } from './var-names.js';

export const TEXT_FIELDS = ['text', 'content', 'body', 'document', 'page_content', 'passage', 'chunk', 'context'];

const plain = (name: string): string => nameWords(name).replaceAll(' ', '');
const KNOWN = new Set(
  [...TEXT_FIELDS, 'contents', 'texts', 'documents', 'docs', 'passages', 'chunks', 'paragraphs', 'articles'].map(plain),
);

/** Whether two names are one, whatever their letter case and word separators. */
export const isSameName = (one: string, other: string): boolean =>
  one.trim().toLowerCase() === other.trim().toLowerCase() || (plain(one) !== '' && plain(one) === plain(other));

/** 2 for a name that means a text. 1 for `description`, which is the text only in a record with no other. Otherwise 0. */
export const textFieldRank = (name: string): number =>
  KNOWN.has(plain(name)) ? 2 : Number(plain(name) === 'description');
