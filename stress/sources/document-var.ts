// Finds the var that plainly holds the tests' documents, and says what to do where there is none.
import { InputError } from '../../core/input-error.js';
import { listed } from '../../core/text.js';
import { isModelApi } from '../../promptfoo/families.js';
import type { HostSuite, Vars } from '../../promptfoo/host-suite.js';
import { lastName, visitLeaves } from '../../promptfoo/leaves.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { usesVar } from '../../promptfoo/templates.js';
import { documentsIn, textsIn } from './document-shapes.js';
import { worksOnWholeText } from './prompt-check.js';
import { isMedia, type SourceTest, varLoader } from './source-tests.js';
import { namesDocuments, namesOneText, namesOtherRole, namesQuestion, nameWords, questionVar } from './var-names.js';
import { mayRead, promptUses } from './var-routes.js';
import { isProse } from './words.js';

export interface DocumentVar {
  name: string;
  /** Why it was chosen, as words to follow "because". */
  why: string;
}

/** A var with no telling name holds documents only if its texts are this long. */
const LONG_TEXT = 200;
/** This many tests are enough to tell what a var holds. */
const TESTS_READ = 200;

export const varNamesIn = (sources: readonly SourceTest[]): string[] => [
  ...new Set(sources.flatMap(({ vars }) => Object.keys(vars))),
];

/** How surely a var holds documents, from 0 up, and why. `tests` are the known vars of the tests that have it. */
function evidenceFor(name: string, tests: readonly Vars[]): [rank: number, why: string] {
  if (namesOtherRole(name) || namesQuestion(name)) return [0, ''];
  const values = tests.flatMap((vars) => (vars[name] === undefined ? [] : [vars[name]]));
  // A script's var is not known yet, so its name must do.
  if (values.length > 0 && !values.some((value) => textsIn(value).some(isProse))) return [0, ''];
  if (namesDocuments(name)) return [3, 'its name says that it holds them'];
  if (!tests.some((vars) => questionVar(vars, name))) return [0, ''];
  if (values.some((value) => documentsIn(value)?.textPath))
    return [2, 'it holds records with texts, beside a question'];
  const isLong = values.some((value) => textsIn(value).join().length >= LONG_TEXT);
  return [Number(namesOneText(name)) + Number(isLong), 'it holds the text that each question is about'];
}

/** Nothing if no var plainly holds documents. Throws if two could. */
export async function findDocumentVar(
  sources: readonly SourceTest[],
  suite: HostSuite,
  folder: string,
): Promise<DocumentVar | undefined> {
  const known = varLoader(folder);
  const providers = suite.providers.map((provider) => entryOf(provider) as ProviderEntry);
  // transformVars may retrieve into a var that no test has.
  const made = sources.some(({ options }) => options.transformVars)
    ? suite.prompts.flatMap(({ raw }) =>
        (raw.match(/\w+/g) ?? []).filter((word) => namesDocuments(word) && usesVar(raw, word)),
      )
    : [];
  const candidates = [];
  for (const name of new Set([...varNamesIn(sources), ...made])) {
    const having = sources.filter(({ vars }) => made.includes(name) || (name in vars && !isMedia(vars[name])));
    const tests = having.slice(0, TESTS_READ).map(known);
    const [rank, why] = tests.length > 0 ? evidenceFor(name, tests) : [0, ''];
    if (rank === 0) continue;
    if (tests.every((knownVars) => suite.prompts.every((prompt) => worksOnWholeText({ knownVars }, prompt, name))))
      continue;
    const uses = await Promise.all(suite.prompts.map((prompt) => promptUses(prompt, name, tests[0] as Vars, suite)));
    if (uses.includes(true)) candidates.push({ name, rank: 2 * rank + 1, why: `${why}, and the prompt uses it` });
    else if (providers.some((provider) => mayRead(provider, name)))
      candidates.push({ name, rank: 2 * rank, why: `${why}, and the provider is given it` });
  }
  const [best, ...rest] = candidates.sort((a, b) => b.rank - a.rank);
  const rivals = rest.filter(({ rank }) => rank === best?.rank).map(({ name }) => name);
  if (!best || rivals.length === 0) return best;
  throw new InputError(
    `The vars ${listed([best.name, ...rivals])} could each hold the documents. Name one, as in --var ${best.name}.`,
  );
}

/** A number that a provider's config or the tests set, with a name such as `topK` or `num_results`. */
function retrievalSetting(sources: readonly SourceTest[], suite: HostSuite): string | undefined {
  const COUNT = /^(top ?[kn]|k|limit|(n|num|max|number of) (results|docs|documents|chunks|passages))$|\btop k$/;
  const found: string[] = [];
  visitLeaves(
    [suite.providers.filter((provider) => !isModelApi(provider.id())).map(({ config }) => config), sources[0]?.vars],
    (value, path) => {
      if (/^\d+$/.test(String(value)) && COUNT.test(nameWords(lastName(path)))) found.push(lastName(path));
    },
  );
  return found[0];
}

/** What to do about an application that may do its own retrieval. Empty if every provider is a bare model. */
export function retrievalAdvice(sources: readonly SourceTest[], suite: HostSuite): string {
  const setting = retrievalSetting(sources, suite);
  if (setting) return `To stress the application's own retrieval, add --sweep ${setting}=3,10,30.`;
  if (suite.providers.every((provider) => isModelApi(provider.id()))) return '';
  return 'If the application does its own retrieval, have it read how many documents to take from a key of its provider\'s config, such as "topK: 3", and run with --sweep topK=3,10,30. Or have it read its documents from a var, such as "documents", that each test sets.';
}

/** Why no var was found, and what to do. */
export function noDocumentsAdvice(sources: readonly SourceTest[], suite: HostSuite, folder: string): string {
  const names = varNamesIn(sources);
  const knownVars = sources[0] ? varLoader(folder)(sources[0]) : {};
  const texts = names.filter(
    (name) => !namesOtherRole(name) && !namesQuestion(name) && textsIn(knownVars[name]).join().length >= LONG_TEXT,
  );
  const [text] = texts;
  if (text && suite.prompts.every((prompt) => worksOnWholeText({ knownVars }, prompt, text)))
    return `The task is on the whole of the var "${text}", so added documents would change it.`;
  const lack =
    names.length > 0
      ? `None of the vars (${listed(names)}) plainly holds documents to answer a question from.`
      : 'The tests have no vars, so none holds documents.';
  const advice = text
    ? `If the task is to find something in "${text}", and other text beside it should make no difference, add --var ${text}.`
    : retrievalAdvice(sources, suite) || 'If the prompt has such documents, put them in a var named "context".';
  return `${lack} ${advice}`;
}
