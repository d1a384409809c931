// Tells promptfoo's library the config's folder and `env`, in versions whose `evaluate()` takes neither.
//
// Those versions keep both in a shared object that only their command fills in. Changing the working folder or
// `process.env` would not do, because the application sees those too, and would act otherwise than in `promptfoo eval`.
import { readFileSync } from 'node:fs';
import { libraryUrl } from './install.js';

export interface LibraryState {
  basePath?: string | undefined;
  config?: { env: object; defaultTest: unknown } | undefined;
}

/** The library does not export the object, but its entry imports it from a file of its bundle. */
const STATE_IMPORT = /^import \{[^}]*?([\w$]+) as state\b[^}]*\} from "(\.\/[^"]+)"/m;

let found: Promise<LibraryState | undefined> | undefined;

async function findState(): Promise<LibraryState | undefined> {
  const entry = libraryUrl();
  const [, name, file] = STATE_IMPORT.exec(readFileSync(entry, 'utf8')) ?? [];
  return name && file ? (await import(new URL(file, entry).href))[name] : undefined;
}

export async function withLibraryState<T>(given: LibraryState, work: () => Promise<T>): Promise<T> {
  found ??= findState();
  const state = await found;
  if (!state) return work();
  const before = { basePath: state.basePath, config: state.config };
  Object.assign(state, given);
  try {
    return await work();
  } finally {
    Object.assign(state, before);
  }
}
