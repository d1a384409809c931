// Detects replies that may have come from promptfoo's cache without being marked as cached.
import { readFileSync } from 'node:fs';
import { promptfooManifest } from './install.js';
import { valueAt } from './records.js';

const NEVER_MARKED = /^(localai:|(huggingface|hf):text-generation:)/;
/** The first minor version of promptfoo that we have seen mark Ollama's cached replies. */
const MARKS_OLLAMA_FROM = 126;

function isOldPromptfoo(): boolean {
  try {
    const [major, minor] = JSON.parse(readFileSync(promptfooManifest(), 'utf8')).version.split('.').map(Number);
    return major === 0 && minor < MARKS_OLLAMA_FROM;
  } catch {
    // A promptfoo that was installed globally cannot be found from here.
    return true;
  }
}

/** Most providers set `cached` on a cache hit. This is true of those whose cache hits look just like fresh replies. */
export const hidesCacheHits = (providerId: string): boolean =>
  NEVER_MARKED.test(providerId) || (providerId.startsWith('ollama:') && isOldPromptfoo());

/** Whether the running `promptfoo eval` has its cache on. A config can also turn it off: see `turnsCacheOff`. */
const isCacheOn = (): boolean =>
  !process.argv.includes('--no-cache') && /^(1|true|yes)$/i.test(process.env.PROMPTFOO_CACHE_ENABLED ?? 'true');

export const mayBeCached = (providerId: string): true | undefined =>
  (isCacheOn() && hidesCacheHits(providerId)) || undefined;

/** Whether a run's settings turn the cache off. `run` is a results file, or the context of an afterAll hook. */
export const turnsCacheOff = (run: unknown): boolean =>
  ['runtimeOptions', 'config.commandLineOptions', 'config.evaluateOptions'].some(
    (options) => valueAt(run, `${options}.cache`) === false,
  );
