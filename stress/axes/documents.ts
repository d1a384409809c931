// The `documents` axis puts other documents around a test's own, in the var that holds them and in its shape.
import { maxOf, mean } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { nearest } from '../../core/nearest.js';
import { plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import type { HostPrompt } from '../../promptfoo/host-suite.js';
import { mapLeaves } from '../../promptfoo/leaves.js';
import { entryOf, type ProviderEntry, setupOf } from '../../promptfoo/provider-setup.js';
import { jsonIn } from '../../promptfoo/records.js';
import { tagsNaming } from '../../promptfoo/templates.js';
import { type RecordRules, recordMaker } from '../sources/added-records.js';
import { namesInChoices } from '../sources/audience.js';
import { dealerFor } from '../sources/dealing.js';
import { distractorsOf, GAP, searchable } from '../sources/distractors.js';
import { type DocumentSet, documentsIn, textsIn } from '../sources/document-shapes.js';
import { findDocumentVar, noDocumentsAdvice, retrievalAdvice, varNamesIn } from '../sources/document-var.js';
import { expectationsOf } from '../sources/expectations.js';
import { loansAmong } from '../sources/lending.js';
import { placed } from '../sources/placing.js';
import { commonPools, type DocumentLengths, INVENTED_NEWS } from '../sources/pools.js';
import { citesByPlace, promptChecker, readsByPlace, worksOnWholeText } from '../sources/prompt-check.js';
import { isMedia, pathIn, type RoutedTest, varLoader } from '../sources/source-tests.js';
import { namesQuestion, questionOf, questionVar } from '../sources/var-names.js';
import { mayRead, promptUses, requestUses } from '../sources/var-routes.js';
import { cutsVar } from '../sources/var-transform.js';
import { spaced, termsIn, wordsIn } from '../sources/words.js';
import type { Case, StressAxis, StressRun } from './axis.js';

/** What stands in for a test's documents in a probe. */
const NOTHING_ON_FILE = distractorsOf([{ id: '', text: 'This page has been left blank.' }]);

const providersOf = ({ suite }: StressRun): ProviderEntry[] =>
  suite.providers.map((each) => entryOf(each) as ProviderEntry);

const usingPrompts = new WeakMap<StressRun, Promise<HostPrompt[]>>();

/** The prompts that use the var. If there are none, it can only go to a provider that reads it. */
function promptsUsingVar(run: StressRun): Promise<HostPrompt[]> {
  const { suite, sources, options, folder } = run;
  const find = async (): Promise<HostPrompt[]> => {
    const first = sources.find((source) => source.vars[options.var] !== undefined);
    const vars = first ? varLoader(folder)(first) : {};
    const uses = await Promise.all(suite.prompts.map((prompt) => promptUses(prompt, options.var, vars, suite)));
    return suite.prompts.filter((_, at) => uses[at]);
  };
  return (usingPrompts.has(run) ? usingPrompts : usingPrompts.set(run, find())).get(run) as Promise<HostPrompt[]>;
}

/** Whether a var is one text that code may parse, such as a JSON record or a CSV file. Prose cannot be joined to that. */
function isParsedText({ source, knownVars, prompts }: RoutedTest, run: StressRun): boolean {
  const name = run.options.var;
  const value = knownVars[name];
  const isData = jsonIn(String(value)) || /\.(jsonl|ndjson|[ct]sv|xml)$/i.test(pathIn(source.vars[name]) ?? '');
  if (!documentsIn(value)?.isOneText || !isData) return false;
  const tags = prompts.flatMap(({ raw }) => tagsNaming(raw, name));
  const isOnlyPrinted = tags.length > 0 && tags.every((tag) => !/\bload\b/.test(tag));
  return !isOnlyPrinted || providersOf(run).some((provider) => mayRead(provider, name));
}

function lengthsIn(tests: readonly RoutedTest[], name: string): DocumentLengths {
  const texts = tests.flatMap(({ knownVars }) => textsIn(knownVars[name]));
  return { usual: mean(texts, ({ length }) => length) || 0, longest: maxOf(texts, ({ length }) => length) };
}

function recordRules(test: RoutedTest, { entries }: DocumentSet, { options, folder }: StressRun): RecordRules {
  const { isLookedFor, isWanted } = expectationsOf(test.source, test.prompts, folder);
  const asked = questionOf(test.knownVars, options.var);
  const question = spaced(wordsIn(asked));
  const fitOf = (entry: unknown): number => {
    const plain = searchable(JSON.stringify(entry));
    return isWanted(plain) ? Number.MAX_VALUE : termsIn(asked).filter((term) => plain.includes(term)).length;
  };
  return {
    model: entries.toSorted((a, b) => fitOf(b) - fitOf(a))[0],
    givesAway: (value) =>
      isLookedFor(searchable(value)) || (termsIn(value).length > 0 && question.includes(spaced(wordsIn(value)))),
    inConditions: namesInChoices(test.prompts),
  };
}

function setIn(value: unknown, name: string): DocumentSet {
  const set = documentsIn(value);
  if (!set) throw new Error(`This test's ${name} is not a text or a list of documents, so it cannot be stressed.`);
  return set;
}

function around(own: readonly unknown[], { items, position }: Case): unknown[] {
  const { before, after } = placed(items, position);
  return [...before, ...own, ...after];
}

export const documents: StressAxis = {
  name: 'documents',
  unit: 'added tokens',
  counted: { suffix: 'docs', unit: 'added documents' },
  askedBy: ['var'],
  positions: ['start', 'middle', 'end'],
  changes: 'vars',

  async fit({ sources, suite, folder }) {
    const found = await findDocumentVar(sources, suite, folder);
    return found
      ? { fits: true, var: found.name, why: found.why }
      : { fits: false, why: noDocumentsAdvice(sources, suite, folder) };
  },

  async check(run) {
    const { sources, suite, options } = run;
    const name = options.var;
    const advice = retrievalAdvice(sources, suite);
    if (namesQuestion(name))
      throw new InputError(
        `The var "${name}" is the tests' question, and documents added to it would change what is asked. ${advice || 'Name the var that holds their documents.'}`,
      );
    if (name.includes('.'))
      throw new InputError(`--var names a whole var, and not a field of one. Move ${name} into a var of its own.`);
    const others = varNamesIn(sources).filter((each) => !sources.some(({ vars }) => questionVar(vars, name) === each));
    const isSet = others.includes(name) || sources.some((source) => source.options.transformVars);
    const isUsed = (await promptsUsingVar(run)).length > 0;
    if (isSet && (isUsed || providersOf(run).some((provider) => mayRead(provider, name)))) return;
    if (isSet)
      throw new InputError(
        `No prompt uses the var "${name}", so added documents would reach no model. Put {{${name}}} in a prompt. ${advice}`.trim(),
      );
    const likely = await findDocumentVar(sources, suite, run.folder).catch(() => ({ name: nearest(name, others) }));
    const fix = likely
      ? `Did you mean "${likely.name}"?`
      : advice || "Put each test's documents in it, and use it in the prompt.";
    throw new InputError(`No test has a var "${name}" to add documents to. ${fix}`);
  },

  whyNotTest(test, run) {
    const { vars, options } = test.source;
    const name = run.options.var;
    const value = test.knownVars[name];
    if (vars[name] === undefined || value === '') return options.transformVars ? undefined : `it has no ${name}`;
    if (cutsVar(options.transformVars, name, run.folder))
      return `its transformVars cuts ${name} before any text is added, and only a cut in the prompt or provider can be tested`;
    if (isMedia(vars[name]) || (value !== undefined && !documentsIn(value)))
      return `its ${name} is not text, a list of texts, or a list of records with a text in each`;
    return isParsedText(test, run) ? `its ${name} is data to be parsed, and not a list of documents` : undefined;
  },

  async whyNotPrompt(prompt, run) {
    const name = run.options.var;
    if (readsByPlace(prompt, name))
      return `it reads ${name} by place, as in {{${name}[0]}}, so an added document would displace the test's own`;
    const using = await promptsUsingVar(run);
    const isBypassed = using.length === 0 || providersOf(run).every((provider) => requestUses(provider, name));
    return isBypassed || using.includes(prompt) ? undefined : `it never uses {{${name}}}`;
  },

  async pairChecker(run) {
    const { suite, options, folder } = run;
    const using = await promptsUsingVar(run);
    const tryPrompt = promptChecker(options.var, suite);
    return async (test, prompt) => {
      if (worksOnWholeText(test, prompt, options.var))
        return `its task is on the whole of its ${options.var}, which added documents would change`;
      if (citesByPlace(prompt, expectationsOf(test.source, [prompt], folder).wanted))
        return "it expects a document's number, which added documents would change";
      return using.includes(prompt) ? tryPrompt(test, prompt) : undefined;
    };
  },

  async whyNotProvider(provider, _prompts, run) {
    const name = run.options.var;
    if (setupOf(provider).dropsPrompt && !requestUses(provider, name))
      return `its request uses neither {{prompt}} nor {{${name}}}`;
    return (await promptsUsingVar(run)).length > 0 || mayRead(provider, name)
      ? undefined
      : `it is sent only the prompt, which never uses {{${name}}}`;
  },

  withholding: {
    what: ({ options }) => `its ${options.var}`,
    withhold({ vars }, name) {
      const set = setIn(vars[name], name);
      // A record's other fields may hold the answer too.
      const blank = set.textPath
        ? NOTHING_ON_FILE.map(
            recordMaker(set, { model: set.entries[0], givesAway: () => false, inConditions: new Set() }),
          )
        : NOTHING_ON_FILE.map(({ text }) => text);
      const entries = mapLeaves(blank, (value) => (typeof value === 'number' ? 0 : value)) as unknown[];
      return { vars: { ...vars, [name]: set.withEntries(entries) } };
    },
    wantsOwnFact({ source, prompts, knownVars }, { options, folder }) {
      const own = knownVars[options.var];
      return expectationsOf(source, prompts, folder).isWanted(
        searchable(typeof own === 'string' ? own : JSON.stringify(own ?? '')),
      );
    },
    advice: ({ sources, suite }) => retrievalAdvice(sources, suite),
  },

  candidates(run, tests) {
    const { options, folder, suite, note } = run;
    const lengths = options.countsItems ? lengthsIn(tests, options.var) : undefined;
    const supply = {
      common: commonPools(options, folder, note, lengths),
      ...(options.with === undefined && { loans: loansAmong(tests, suite, options, lengths) }),
      options,
      folder,
    };
    return (test) => {
      const deal = dealerFor(test, supply);
      return function* (draw, vars) {
        const set = documentsIn(vars[options.var]);
        const asRecord = set?.textPath ? recordMaker(set, recordRules(test, set, run)) : undefined;
        for (const distractor of deal(draw, vars)) {
          const { id, text, tokens, title } = distractor;
          const value = asRecord ? asRecord(distractor) : text;
          // A record's text may be private for what its other fields say, which a plain text cannot carry.
          if (value === undefined || (!asRecord && distractor.record)) continue;
          // Which of a record's other fields the prompt prints is not known, so only its title is counted.
          const extra = asRecord && !title ? countTokens(String((value as { title?: unknown }).title ?? '')) : 0;
          yield { id, value, tokens: tokens + extra };
        }
      };
    };
  },

  apply({ vars }, testCase) {
    const { entries, withEntries } = setIn(vars[testCase.var], testCase.var);
    return { vars: { ...vars, [testCase.var]: withEntries(around(entries, testCase)) } };
  },

  describe: (testCase) =>
    around([`[The test's own ${testCase.var}]`], testCase)
      .map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry)))
      .join(GAP),

  notes(tests, { options }) {
    const unasked = tests.filter(({ source }) => !questionVar(source.vars, options.var)).length;
    const isNews = ({ id }: { id: string }): boolean => id.startsWith(INVENTED_NEWS);
    const withNews = tests.filter(({ items }) => items.some(isNews));
    const onlyNews = withNews.filter(({ items }) => items.every(isNews)).length;
    const toppedUp = withNews.length - onlyNews;
    return [
      unasked > 0 &&
        `No var holds a question for ${plural(unasked, 'test')}. If the task is on the whole of ${options.var}, added text changes it, and a break is no fault.`,
      onlyNews > 0 &&
        `For ${plural(onlyNews, 'test')}, no other test has a document that is fair to add, so all that is added is invented news. To see whether your own documents mislead it, name them with --with.`,
      toppedUp > 0 &&
        `For ${plural(toppedUp, 'test')}, the other tests' documents run out, and invented news makes up the rest.`,
      tests.some(({ source }) => source.options.transformVars) &&
        'Documents are added after transformVars has run. If your application cuts them there, do that in the prompt.',
    ].filter((note) => note !== false);
  },
};
