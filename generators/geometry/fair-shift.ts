// Decides whether a scenario with transforms is fair: it can be solved, and each known slip gives a wrong answer.
import type { Vector } from './algebra.js';
import { isClear, TARGETS } from './ask.js';
import { apart, float, ROUNDING, ZERO } from './float.js';
import { MARGINS } from './margins.js';
import { type Point, withoutStep } from './points.js';
import { answerAt, choices, type Query } from './queries.js';
import { type Positions, resolver, type Statement } from './space.js';

type At = Positions<Vector>;

/** How far apart two solvers' answers are. Different labels count as infinitely far. */
function gap(query: Query, a: At, b: At): number {
  const first = answerAt(query, a);
  const second = answerAt(query, b);
  if (typeof first === 'string') return first === second ? 0 : Number.POSITIVE_INFINITY;
  return typeof first === 'number' ? Math.abs(first - (second as number)) : apart(first, second as Vector);
}

/**
 * Returns the test that a scenario with transforms must pass. It checks every guarantee, cheapest first. Only the last
 * check includes the noise points, since no key depends on them.
 */
export function fairShift(
  chain: readonly Point[],
  queries: readonly Query[],
): (statements: readonly Statement[]) => boolean {
  const resolve = resolver(float);
  const rounding = ROUNDING.map(resolver);
  const unmoved = resolve(chain);
  const inChain = new Set<Statement>(chain);
  const omitted = chain.map(withoutStep);
  const targets = chain.slice(-TARGETS).map(({ name }) => name);
  const deepest = targets.at(-1) as string;
  const named = [...new Set([...targets, ...queries.flatMap(({ points }) => points)])];

  // A choice's answer must differ from the untransformed answer at every level, so it cannot also flip with each added
  // transform. When all queries are choices, a transform need only move one of the points that they compare.
  const measured: readonly Query[] = queries.every((query) => choices(query).length > 0)
    ? queries.flatMap((query) => query.points.map((name): Query => ({ ...query, type: 'position', points: [name] })))
    : queries;
  const differ = (a: At, b: At, asked = measured): boolean =>
    asked.some((query) => gap(query, a, b) >= MARGINS.transformEffect);
  const canTellSlips = queries.filter(({ type }) => type === 'position').length === TARGETS;

  const punishesSkipping = (at: At): boolean =>
    queries.every((query) => {
      const share = query.type === 'distance' ? MARGINS.allTransformsShare * (answerAt(query, at) as number) : 0;
      return gap(query, at, unmoved) >= Math.max(MARGINS.allTransformsEffect, share);
    });

  const isSpread = (at: At): boolean =>
    named.every((name, index) => {
      const radius = apart(at(name), ZERO);
      const crowded = named.some(
        (other, before) => before < index && apart(at(name), at(other)) < MARGINS.betweenPoints,
      );
      return radius >= MARGINS.fromOrigin && radius <= MARGINS.movedRadius && !crowded;
    });

  const isDerivable = (statements: readonly Statement[], at: At): boolean => {
    const rounded = rounding.map((play) => play(statements));
    return (
      rounded.every((other) => named.every((name) => apart(other(name), at(name)) <= MARGINS.shiftedDrift)) &&
      queries.every((query) => isClear(query, at, rounded))
    );
  };

  const hasSoundLines = (statements: readonly Statement[]): boolean => {
    let sound = true;
    resolve(statements, {
      onMove: (_name, at, _cause, point) => {
        if (point?.type !== 'projection') return;
        sound &&= apart(at(point.from[1] as string), at(point.from[2] as string)) >= MARGINS.betweenPoints;
      },
    });
    return sound;
  };

  const withoutEachTransform = function* (statements: readonly Statement[]): Generator<At> {
    for (const skipped of statements) {
      if (skipped.kind === 'transform') yield resolve(statements.filter((other) => other !== skipped));
    }
  };

  /**
   * Whether each slip gives a wrong answer: moving only the listed points, or skipping any one transform. Where the
   * queries can tell slips apart, different kinds of slip must also give different answers.
   */
  const punishesEachSlip = (statements: readonly Statement[], at: At): boolean => {
    const leftBehind = resolve(statements, { propagate: false });
    const looksAlike = (a: At, b: At): boolean => canTellSlips && !differ(a, b);
    if (!differ(at, leftBehind, queries) || looksAlike(leftBehind, unmoved)) return false;
    // With one transform, skipping it is skipping them all.
    const hasSeveral = statements.length > chain.length + 1;
    for (const skipped of withoutEachTransform(statements)) {
      if (!differ(at, skipped) || looksAlike(leftBehind, skipped)) return false;
      if (hasSeveral && looksAlike(unmoved, skipped)) return false;
    }
    return true;
  };

  const needsEveryStep = (statements: readonly Statement[], at: At): boolean =>
    chain.every((point, index) => {
      const without = resolve(statements.map((other) => (other === point ? (omitted[index] as Point) : other)));
      return apart(without(deepest), at(deepest)) >= MARGINS.stepEffect;
    });

  return (withNoise) => {
    const statements = withNoise.filter((statement) => statement.kind === 'transform' || inChain.has(statement));
    const at = resolve(statements);
    return (
      punishesSkipping(at) &&
      isSpread(at) &&
      punishesEachSlip(statements, at) &&
      needsEveryStep(statements, at) &&
      isDerivable(statements, at) &&
      hasSoundLines(withNoise)
    );
  };
}
