// The default pool: the documents of the run's other tests. A document may be private, so it is lent only within its audience.
import { basename } from 'node:path';
import type { HostSuite } from '../../promptfoo/host-suite.js';
import { isRecord } from '../../promptfoo/records.js';
import { type Audience, audienceOf } from './audience.js';
import { type Distractor, distractorsOf, type PoolDocument } from './distractors.js';
import { documentsIn, textsIn } from './document-shapes.js';
import { chunkLength, type DocumentLengths, type Pool, type PoolOptions, poolOf } from './pools.js';
import { pathIn, type RoutedTest } from './source-tests.js';
import { questionOf, questionVar } from './var-names.js';
import { termsIn, wordsIn } from './words.js';

export interface Loans {
  /** Nothing for a test that may borrow from no other. */
  poolFor(test: RoutedTest): Pool | undefined;
  /** Whether a test with the same question has this among its documents. It would give a second answer. */
  sharesQuestion(test: RoutedTest, distractor: Distractor): boolean;
}

function documentsOf({ source, knownVars }: RoutedTest, name: string): PoolDocument[] {
  const texts = textsIn(knownVars[name]);
  const path = pathIn(source.vars[name]);
  const from = path ? basename(path) : `test "${source.label}"`;
  return (documentsIn(knownVars[name])?.entries ?? []).map((entry, at, all) => ({
    id: all.length > 1 ? `${from}#${at + 1}` : from,
    text: texts[at] as string,
    record: isRecord(entry) ? entry : undefined,
    staysWhole: isForm(texts[at] as string) && (texts[at] as string).length <= LONGEST_FORM,
  }));
}

/** The label of a field, as in "Diagnosis:" or `'age':`. */
const LABEL = /(?<=^|[,;.{|] *)['"]?\p{L}[\p{L}_ ]{1,30}['"]?:/gmu;
const FEWEST_LABELS = 3;
/** A longer text is an article that happens to have labels in it. */
const LONGEST_FORM = 4000;

/** A form, such as a patient's record, is about one subject. A part of it would be taken for a part of another's. */
const isForm = (text: string): boolean => new Set(text.match(LABEL)).size >= FEWEST_LABELS;

/**
 * Whether a test's question points to its own documents, so that a reader could pick them out from other tests'. Among
 * forms it must do so by a name or a number: "the patient's diagnosis" fits every patient's record.
 */
function picksOutOwnDocuments({ knownVars, prompts }: RoutedTest, name: string): boolean {
  const asksInPrompt = prompts.some(({ raw }) => /[?？]/.test(raw));
  if (!questionVar(knownVars, name) && !asksInPrompt) return false;
  const question = questionOf(knownVars, name);
  const texts = textsIn(knownVars[name]);
  const names = question.match(/\S*\d\S*|(?<=[^.!?] )\p{Lu}\p{L}+/gu) ?? [];
  const words = new Set(wordsIn(JSON.stringify(documentsIn(knownVars[name])?.entries ?? '').replaceAll('\\n', ' ')));
  return termsIn(texts.some(isForm) ? names.join(' ') : question).some((term) => words.has(term));
}

export function loansAmong(
  tests: readonly RoutedTest[],
  suite: HostSuite,
  { var: name, seed }: PoolOptions,
  lengths: DocumentLengths | undefined,
): Loans {
  const audiences = new Map(
    tests.map((test) => [test, audienceOf(test.source, name, test.prompts, test.providers, suite)]),
  );
  // transformVars may redact a document, and runs only after the plan is made.
  const lenders = tests.filter(({ source }) => !source.options.transformVars);
  const chunksOf = (some: readonly RoutedTest[]): Distractor[] =>
    distractorsOf(
      some.flatMap((test) => documentsOf(test, name)),
      chunkLength(lengths),
    );

  const pools = new Map<string, Pool>();
  const poolFor: Loans['poolFor'] = (test) => {
    if (!picksOutOwnDocuments(test, name)) return undefined;
    const audience = audiences.get(test) as Audience;
    const isWilling = (lender: RoutedTest): boolean => audience.every((each) => audiences.get(lender)?.includes(each));
    if (!pools.has(audience.join()))
      pools.set(
        audience.join(),
        poolOf(() => chunksOf(lenders.filter(isWilling)), seed),
      );
    return pools.get(audience.join());
  };

  const byQuestion = new Map<string, Set<string>>();
  const answering = new Map<RoutedTest, Set<string>>();
  for (const test of tests) {
    const question = termsIn(questionOf(test.knownVars, name)).sort().join();
    const texts = byQuestion.get(question) ?? new Set();
    for (const { text } of chunksOf([test])) texts.add(text);
    byQuestion.set(question, texts);
    answering.set(test, texts);
  }
  return { poolFor, sharesQuestion: (test, { text }) => answering.get(test)?.has(text) === true };
}
