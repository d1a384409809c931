// For a public report: removes whatever could reveal a row from the results, before any figure is computed.
import { type Entry, entriesOf } from './entries.js';
import type { Explained } from './read/explained.js';
import type { Result } from './read/result.js';

/** Whether the prompt's label is a short name that is safe to show. promptfoo uses the text if there is no label. */
const isLabel = ({ prompt, promptIsText }: Result): boolean => !promptIsText && /^[\w .,/()-]{0,40}$/.test(prompt);

type Namer = (value: string) => string;

/** Gives each value a number, in the order that they come. */
function numbering(noun: string): Namer {
  const numbers = new Map<string, number>();
  return (value) => `${noun} ${numbers.get(value) ?? numbers.set(value, numbers.size + 1).size}`;
}

type Names = Record<'prompts' | 'files' | 'tests' | 'services', Namer>;

/** Makes anonymous names, such as "prompt 1". Share one set between runs, so that a thing has one name in all. */
export const publicNames = (): Names => ({
  prompts: numbering('prompt'),
  files: numbering('file'),
  tests: numbering('test'),
  services: numbering('service'),
});

/** Entries with anonymous names and no texts. A provider's URL can hold an API key, and a file's name a seed. */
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
  // A server may quote the prompt in an error. Errors are redacted last, because `entriesOf` reads them to settle
  // outcomes.
  // So are an agent's calls, from which it names the slips.
  for (const result of entries.flatMap((entry) => entry.results)) {
    result.toolCalls = undefined;
    result.wrongCall = undefined;
    if (result.error !== undefined)
      result.error =
        result.outcome === 'overflow' && !result.refusedBy
          ? 'The prompt was too long.'
          : 'The message is left out of a public report.';
  }
  return entries;
}

/** What `explain` found, under the names that `publicEntries` gave, and with no texts. `results` and `entries` are what it took and gave. */
export function publicExplained(
  { version, breaks, remedies }: Explained,
  results: readonly Result[],
  entries: readonly Entry[],
  { tests }: Names,
): Explained {
  const [items, providers, prompts] = ['item', 'provider', 'own prompt'].map(numbering) as [Namer, Namer, Namer];
  const clusters = new Map(results.map(({ row }) => [row.sourceTest, row.cluster.replace(row.stratum, '')]));
  const testName = (test: string): string => tests(clusters.get(test) ?? test);
  // A label may hold an address, a path or a prompt's text. The same entry is found under its public label by a call.
  const labelsByCall = new Map(
    entries.flatMap(({ label, results: calls }) => calls.map(({ callId }) => [callId, label])),
  );
  const labels = new Map(
    entriesOf(results).map(({ label, results: calls }) => [label, labelsByCall.get(calls[0]?.callId ?? '')]),
  );
  const subject = ({ provider }: { provider: string }): { provider: string; prompt: string } => ({
    provider: labels.get(provider) ?? providers(provider),
    prompt: '',
  });
  return {
    version,
    breaks: breaks.map((each) => ({
      ...each,
      ...subject(each),
      ...{ test: testName(each.test), row: '', cluster: '', reply: '', quoted: [], own: '', note: null },
      items: each.items.map(({ id, text }) => ({ id: items(id + text), text: '' })),
      alone: each.alone.map(({ id, text }) => ({ id: items(id + text), text: '' })),
    })),
    remedies: remedies.map((each) => ({
      ...each,
      ...subject(each),
      name: each.isOwn ? prompts(each.name) : each.name,
      unloaded: each.unloaded && { ...each.unloaded, harmed: each.unloaded.harmed.map(testName) },
      reply: '',
      file: null,
    })),
  };
}
