// Chooses the distractors that one test may be given, in order. None may answer the test or mislead a flawless reader.
import { digest } from '../../core/identity.js';
import type { Vars } from '../../promptfoo/host-suite.js';
import { valueAt } from '../../promptfoo/records.js';
import { type Distractor, searchable } from './distractors.js';
import { textsIn } from './document-shapes.js';
import { expectationsOf } from './expectations.js';
import type { Loans } from './lending.js';
import { type CommonPools, type PoolOptions, poolName } from './pools.js';
import { rivalsOf } from './rivals.js';
import type { RoutedTest } from './source-tests.js';
import { questionOf } from './var-names.js';

/** `vars` are the test's own. They come with each draw, since a script's are known only during the call. */
export type Dealer = (draw: number, vars: Vars) => Iterable<Distractor>;

export interface Supply {
  common: CommonPools;
  /** The other tests' documents, which come before invented news unless a pool is named. */
  loans?: Loans;
  options: PoolOptions;
  folder: string;
}

export function dealerFor(test: RoutedTest, { common, loans, options, folder }: Supply): Dealer {
  const { source, knownVars, prompts } = test;
  const { isLookedFor, isWanted, isRefusal } = expectationsOf(source, prompts, folder);
  const ownChoice = valueAt(source.test.metadata, 'attention.with');
  const named = typeof ownChoice === 'string' ? poolName(ownChoice) : options.with;
  const files = named === undefined || named === 'filler' ? undefined : common.inFiles(named);
  const question = questionOf(knownVars, options.var);

  function* deal(draw: number, documents: readonly string[]): Generator<Distractor> {
    // Any real text might hold the answer that such a test expects to be missing.
    const isNeutralOnly = named === 'filler' || isRefusal;
    const pool = isNeutralOnly ? undefined : (files ?? loans?.poolFor(test));
    if (pool) {
      const { isCopy, leadOf } = rivalsOf(documents, question);
      // The user chose the pool, and its near misses are the point. But if the test's own documents do not plainly hold
      // its answer, one that fits the question better may hold another. A lent document must fit the question less well.
      const holdsAnswer = documents.some((document) => isWanted(searchable(document)));
      const allowedLead = files ? (holdsAnswer ? Number.POSITIVE_INFINITY : 0) : -1;
      for (const distractor of pool(source.identity, draw)) {
        if (isLookedFor(distractor.plain) || (!files && loans?.sharesQuestion(test, distractor))) continue;
        if (leadOf(distractor) <= allowedLead && !isCopy(distractor)) yield distractor;
      }
      if (files) return;
    }
    for (const invented of common.invented(isNeutralOnly ? 'filler' : 'news'))
      for (const distractor of invented(source.identity, draw)) if (!isLookedFor(distractor.plain)) yield distractor;
  }

  // Each of a test's rows takes from the same order, so it is worked out once.
  const deals = new Map<string, { dealt: Distractor[]; rest: Iterator<Distractor> }>();
  return function* (draw, vars) {
    const documents = textsIn(vars[options.var]);
    const key = digest([draw, documents]);
    const { dealt, rest } = deals.get(key) ?? { dealt: [], rest: deal(draw, documents) };
    deals.set(key, { dealt, rest });
    for (let at = 0; ; at++) {
      const next: Distractor | undefined = dealt[at] ?? rest.next().value;
      if (!next) return;
      dealt[at] = next;
      yield next;
    }
  };
}
