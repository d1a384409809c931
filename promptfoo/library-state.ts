// Tells promptfoo's library the config's folder and `env`, in versions whose `evaluate()` takes neither.
//
// Those versions keep both in a shared object that only their command fills in. Changing the working folder or
// `process.env` would not do, because the application sees those too, and would act otherwise than in `promptfoo eval`.
import { readFileSync } from 'node:fs';
import { InputError } from '../core/input-error.js';
import { libraryUrl, promptfooManifest } from './install.js';

export interface LibraryState {
  basePath?: string | undefined;
  config?: { env: object; defaultTest: unknown } | undefined;
}

/** From this version on, `evaluate()` takes both with the suite. */
const FIRST_WITHOUT_STATE = '0.125';

/** The library does not export the object, but its entry imports it from a file of its bundle. */
const STATE_IMPORT = /^import \{[^}]*?([\w$]+) as state\b[^}]*\} from "(\.\/[^"]+)"/m;

/** Nothing for a version that does not need it. */
async function findState(): Promise<LibraryState | undefined> {
  const { version } = JSON.parse(readFileSync(promptfooManifest(), 'utf8'));
  if (version.localeCompare(FIRST_WITHOUT_STATE, 'en', { numeric: true }) >= 0) return undefined;
  const entry = libraryUrl();
  const [, name, file] = STATE_IMPORT.exec(readFileSync(entry, 'utf8')) ?? [];
  if (name && file) return (await import(new URL(file, entry).href))[name];
  throw new InputError(
    `This build of promptfoo ${version} cannot be told the config's folder, so rows would run otherwise than in promptfoo eval. Install it again from npm, or upgrade to ${FIRST_WITHOUT_STATE} or later.`,
  );
}

export async function withLibraryState<T>(given: LibraryState, work: () => Promise<T>): Promise<T> {
  const state = await findState();
  if (!state) return work();
  const before = { basePath: state.basePath, config: state.config };
  Object.assign(state, given);
  try {
    return await work();
  } finally {
    Object.assign(state, before);
  }
}
