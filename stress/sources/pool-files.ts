// The user's own documents, from a file or a folder.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative } from 'node:path';
import type { HtmlToTextOptions } from 'html-to-text';
import { globSync } from 'tinyglobby';
import { sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { fileError, parseData, readText } from '../../core/io/data-file.js';
import { listed } from '../../core/text.js';
import type { PoolDocument } from './distractors.js';
import { documentsOf, type FieldOptions, type NoTextField, type PoolText } from './pool-records.js';
import { tableRecords } from './pool-tables.js';
import { transcriptsIn } from './transcripts.js';

const MOST_FILES = 20_000;
export const LARGEST_POOL_MB = 200;
const KINDS = /\.(txt|text|md|mdx|markdown|rst|x?html?|json|jsonl|ndjson|csv|tsv|ya?ml)$/i;
/** A Markdown page's front matter, which can hold such things as its author's address. It is not part of the text. */
const FRONT_MATTER = /^(---|\+\+\+)\r?\n(?=[\w-]+ ?[:=]).*?\n\1\s*(\n|$)/s;

/** Excel saves a table as "Unicode Text" with tabs, in a .txt file. */
const TAB_HEADER = /^\w[\w ]{0,40}(\t\w[\w ]{0,40})+\r?\n.*\t/;

/** The words of a page as a reader sees them, without its menus, pictures and addresses. */
const PAGE_OPTIONS: HtmlToTextOptions = {
  wordwrap: false,
  selectors: [
    ...[
      'head',
      'title',
      'nav',
      'footer',
      'img',
      'svg',
      'noscript',
      'template',
      '[hidden]',
      '[style*="display:none"]',
      '[style*="display: none"]',
    ].map((selector) => ({
      selector,
      format: 'skip',
    })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false, maxColumnWidth: 1000 } },
  ],
};

/** Loaded on first use, since every command imports this file and few read a page. */
let convertPage: ((html: string) => string) | undefined;

function textOfPage(html: string): string {
  convertPage ??= (createRequire(import.meta.url)('html-to-text') as typeof import('html-to-text')).compile(
    PAGE_OPTIONS,
  );
  return convertPage(html);
}

function readPoolFile(path: string, options: FieldOptions, standsAlone: boolean): PoolText[] {
  const text = readText(path, LARGEST_POOL_MB);
  if (text.includes('\0') || text.startsWith('%PDF-'))
    throw new InputError(`${path} is a binary file. Save its words as text, Markdown, HTML, JSON, CSV or YAML.`);
  if (text.trim() === '') return [];
  if (/\.x?html?$/i.test(path)) return [{ text: textOfPage(text) }];
  if (/\.[ct]sv$/i.test(path) || (/\.txt$/i.test(path) && TAB_HEADER.test(text)))
    return documentsOf(tableRecords(text, path, options), path, options, standsAlone);
  if (!/\.(jsonl?|ndjson|ya?ml)$/i.test(path)) return [{ text: text.replace(FRONT_MATTER, '') }];
  const data = parseData(text, path);
  if (typeof data !== 'object')
    throw new InputError(`${path} is not a list or a map of documents. If it is one text, name it .txt.`);
  const chats = options.readsChats && options.field === undefined ? transcriptsIn(data) : [];
  if (chats.length === 0) return documentsOf(data, path, options, standsAlone);
  return chats.map((exchanges) => ({
    text: exchanges
      .flat()
      .map(({ content }) => content)
      .join('\n\n'),
    exchanges,
    staysWhole: true,
  }));
}

export interface ReadPool {
  documents: PoolDocument[];
  /** What was skipped, in sentences. */
  notes: string[];
}

function numbered(texts: readonly PoolText[], name: string): PoolDocument[] {
  return texts.map((text, at) => ({ id: texts.length > 1 ? `${name}#${at + 1}` : name, ...text }));
}

/** All of a folder's files, and those of the wanted kinds, which must be within the limits. */
export function filesIn(path: string, kinds: RegExp): { all: string[]; files: string[] } {
  const all = globSync('**', { cwd: path, absolute: true, ignore: ['**/node_modules'] }).sort();
  const files = all.filter((file) => kinds.test(file));
  if (files.length > MOST_FILES || sum(files, (file) => statSync(file).size) > LARGEST_POOL_MB * 1e6)
    throw new InputError(
      `${path} is over the limit of ${MOST_FILES} files and ${LARGEST_POOL_MB} MB. Name a part of it.`,
    );
  return { all, files };
}

function readFolder(path: string, options: FieldOptions): ReadPool {
  const { all, files } = filesIn(path, KINDS);
  const nameOf = (file: string): string => relative(dirname(path), file);
  const textless = new Map<string, NoTextField>();
  const documents = files.flatMap((file) => {
    try {
      return numbered(readPoolFile(file, options, false), nameOf(file));
    } catch (error) {
      if (!(error as NoTextField).lacksTextField) throw error;
      textless.set(file, error as NoTextField);
      return [];
    }
  });
  // A manifest among the documents can be skipped. If most files are like that, they are the documents.
  if (2 * textless.size > files.length) throw [...textless.values()][0];
  const skipped = (names: readonly string[], why: string): string[] =>
    names.length > 0 ? [`Skipped, ${why}: ${listed(names.map(nameOf))}.`] : [];
  return {
    documents,
    notes: [
      ...skipped(
        all.filter((file) => !KINDS.test(file)),
        'as a kind of file that cannot be read',
      ),
      ...skipped([...textless.keys()], 'with no field that plainly holds a document (name one with --field)'),
    ],
  };
}

export function readPool(path: string, options: FieldOptions): ReadPool {
  let pool: ReadPool;
  try {
    pool = statSync(path).isDirectory()
      ? readFolder(path, options)
      : { documents: numbered(readPoolFile(path, options, true), relative(dirname(path), path)), notes: [] };
  } catch (error) {
    throw fileError('read', path, error);
  }
  if (pool.documents.length > 0) return pool;
  throw new InputError(
    [
      `${path} holds no documents. Give it text, Markdown, HTML, reStructuredText, JSON, JSONL, CSV or YAML.`,
      ...pool.notes,
    ].join(' '),
  );
}
