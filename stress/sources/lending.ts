// The default pool: the documents of the run's other tests. A document may be private, so it is lent only within its audience.
import type { HostSuite } from '../../promptfoo/host-suite.js';
import { isRecord } from '../../promptfoo/records.js';
import { type Audience, audienceOf } from './audience.js';
import { type Distractor, distractorsOf, type PoolDocument } from './distractors.js';
import { documentsIn, textsIn } from './document-shapes.js';
import { chunkLength, type DocumentLengths, type Pool, type PoolOptions, poolOf } from './pools.js';
import type { RoutedTest } from './source-tests.js';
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
  return (documentsIn(knownVars[name])?.entries ?? []).map((entry, at) => ({
    id: `test "${source.label}"`,
    text: texts[at] as string,
    record: isRecord(entry) ? entry : undefined,
  }));
}

/** With its question in the prompt, a test is told from the others only by a var that names something in its documents. */
function asksOwnQuestion({ knownVars }: RoutedTest, name: string): boolean {
  if (questionVar(knownVars, name)) return true;
  const words = new Set(textsIn(knownVars[name]).flatMap(wordsIn));
  return termsIn(questionOf(knownVars, name)).some((term) => words.has(term));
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
    if (!asksOwnQuestion(test, name)) return undefined;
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
