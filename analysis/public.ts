// Takes out of results, before any figure is made from them, whatever could give away a row.
import { type Entry, entriesOf } from './entries.js';
import type { Result } from './read/result.js';

/** promptfoo labels a prompt that has no label with its text. */
const isLabel = ({ prompt, promptIsText }: Result): boolean => !promptIsText && /^[\w .,/()-]{0,40}$/.test(prompt);

type Namer = (value: string) => string;

/** Gives each value a number, in the order that they come. */
function numbering(noun: string): Namer {
  const numbers = new Map<string, number>();
  return (value) => `${noun} ${numbers.get(value) ?? numbers.set(value, numbers.size + 1).size}`;
}

type Names = Record<'prompts' | 'files' | 'tests' | 'services', Namer>;

/** Runs that share these give a thing the same name. */
export const publicNames = (): Names => ({
  prompts: numbering('prompt'),
  files: numbering('file'),
  tests: numbering('test'),
  services: numbering('service'),
});

/** An address can hold a key, and a file's name a seed. */
export function publicEntries(
  results: readonly Result[],
  { prompts, files, tests, services }: Names = publicNames(),
): Entry[] {
  const entries = entriesOf(
    results.map((result) => {
      const { provider, prompt, source, row } = result;
      return {
        ...result,
        provider: /^(https?|wss?|webhook|exec):/.test(provider) ? services(provider) : provider,
        prompt: isLabel(result) ? prompt : prompts(prompt),
        promptIsText: false,
        source: files(source),
        row: row.sourceTest === undefined ? row : { ...row, sourceTest: tests(row.cluster.replace(row.stratum, '')) },
        evidence: undefined,
        testTexts: undefined,
      };
    }),
  );
  // Only now, because a call's outcome can rest on its error's words. A server may quote the prompt in them.
  for (const result of entries.flatMap((entry) => entry.results))
    if (result.error !== undefined)
      result.error =
        result.outcome === 'overflow' && !result.refusedBy
          ? 'The prompt was too long.'
          : 'The message is left out of a public report.';
  return entries;
}
