// The local files that a config names, and the code that those import. They are found by reading, never by running.
import { readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { LARGEST_MB } from '../core/io/data-file.js';
import type { HostConfig } from './config.js';
import { mapLeaves } from './leaves.js';
import { entryOf } from './provider-setup.js';

export interface NamedFile {
  path: string;
  stats: Stats;
  /** Empty for a file that is too large to read. */
  text: string;
  isCode: boolean;
}

const CODE = /\.([cm]?[jt]s|py|rb|go|sh)$/i;
const DATA = /\.(ya?ml|jsonl?|[ct]sv)$/i;

/** A path after `file://` may end at a space or run on past it, so both readings are tried. */
const FILE_URLS = [/file:\/\/([^\s"',\]}]+)/g, /file:\/\/([^\n"']+)/g];
const SCRIPT_PATH = /(?<![\w./-])[\w./-]+\.(?:[cm]?[jt]s|py|rb|go|sh)\b/g;
const JS_IMPORT = /(?:from|import|require)[\s(]*["'](\.[^"']+)["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from\s+([\w.]+)\s+import\s+([\w, ]*)|import\s+([\w., ]+))/gm;

function pythonImports(code: string): string[] {
  return [...code.matchAll(PYTHON_IMPORT)]
    .flatMap(([, from = '', members = '', modules = '']) => [
      ...modules.split(/[, ]+/),
      from,
      ...members.split(/[, ]+/).map((member) => `${from}.${member}`),
    ])
    .map((module) => module.replace(/^\.+/, '').replaceAll('.', '/'))
    .flatMap((path) => (path ? [`${path}.py`, `${path}/__init__.py`] : []));
}

function jsImports(code: string): string[] {
  const endings = ['.js', '.ts', '/index.js', '/index.ts'];
  return [...code.matchAll(JS_IMPORT)].flatMap(([, path = '']) =>
    endings.map((ending) => path.replace(/\.js$/, '') + ending),
  );
}

/**
 * The paths that a text mentions. Without `file://`, only a path to code counts, since any other could be a log that
 * the application writes to.
 */
function pathsIn(text: string, isCode: boolean): string[] {
  const urls = FILE_URLS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, path = '']) => path.trim()));
  const imports = isCode ? [...jsImports(text), ...pythonImports(text)] : [];
  return [...urls.map((path) => path.replace(/:[\w.]+$/, '')), ...(text.match(SCRIPT_PATH) ?? []), ...imports];
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The files at some paths, and those that they name or import in turn. `folder` is the config's. */
function filesFrom(starts: readonly string[], folder: string): NamedFile[] {
  const found = new Map<string, NamedFile | undefined>();
  const visit = (named: string, from: string): void => {
    const paths = isDynamicPattern(named) && named.includes('*') ? globSync(named, { cwd: from }) : [named];
    for (const path of paths.map((each) => resolve(from, each))) {
      if (found.has(path) || /[\\/]node_modules[\\/]/.test(path)) continue;
      const stats = statOf(path);
      found.set(path, undefined);
      if (!stats?.isFile()) continue;
      const text = stats.size > LARGEST_MB * 1e6 ? '' : readFileSync(path, 'latin1');
      const isCode = CODE.test(path) || text.startsWith('#!');
      found.set(path, { path, stats, text, isCode });
      if (!isCode && !DATA.test(path)) continue;
      for (const next of new Set(pathsIn(text, isCode))) for (const base of [dirname(path), folder]) visit(next, base);
    }
  };
  for (const named of new Set(starts)) visit(named, folder);
  return [...found.values()].flatMap((file) => file ?? []);
}

export const filesNamedIn = (text: string, folder: string): NamedFile[] => filesFrom(pathsIn(text, false), folder);

/** `written` is the text of the config's own settings. */
export function namedFiles(config: HostConfig, written: string): NamedFile[] {
  // promptfoo also takes a plain path for a prompt or a file of tests, and a command's program need have no extension.
  const listed = [...config.prompts, ...config.tests].filter((entry) => typeof entry === 'string');
  const programs = config.providers.flatMap(
    (provider) => /^exec:\s*(\S+)/.exec(entryOf(provider)?.id ?? '')?.[1] ?? [],
  );
  const script = CODE.test(config.path) ? [resolve(config.path)] : [];
  const plain = listed.filter((entry) => !/[\n{]/.test(entry));
  return filesFrom([...script, ...plain, ...programs, ...pathsIn(written, false)], config.folder);
}

/** A copy in which each `file://` path is absolute. */
export const withAbsolutePaths = <T>(data: T, folder: string): T =>
  mapLeaves(data, (value) =>
    typeof value === 'string' && value.startsWith('file://')
      ? `file://${resolve(folder, value.slice('file://'.length))}`
      : value,
  ) as T;
