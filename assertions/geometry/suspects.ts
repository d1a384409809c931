import type { Slip } from '../../core/grade.js';
import type { Vector } from '../../generators/geometry/algebra.js';
import { float, ZERO } from '../../generators/geometry/float.js';
import { type Point, withoutStep } from '../../generators/geometry/points.js';
import { answerAt } from '../../generators/geometry/queries.js';
import type { StatedScenario } from '../../generators/geometry/read.js';
import { isPoint, type Positions, type Resolver, type Statement } from '../../generators/geometry/space.js';

export const GEOMETRY_SLIPS = [
  'skipped-transforms',
  'skipped-one-transform',
  'left-dependents-behind',
  'gave-origin',
  'gave-chain-point',
  'gave-noise-point',
  'left-out-step',
  'unscaled-direction',
] as const;

type Outcome = ReturnType<typeof answerAt>;

/** A slip, with the answers that it would give. */
export interface Suspect extends Slip {
  answers: readonly Outcome[];
}

function unscaled(statement: Statement): Statement {
  if (statement.kind !== 'point' || statement.type !== 'direction') return statement;
  const { name, from, direction, distance } = statement;
  return { kind: 'point', type: 'offset', name, from, offset: float.scale(direction, distance) };
}

/** Slips that change the whole scenario, and so may show in every answer. */
export function scenarioSuspects(
  { lines, statements: all, queries, chain }: StatedScenario,
  resolve: Resolver<Vector>,
): Suspect[] {
  const statements = all.filter((statement) => statement.kind === 'transform' || chain.has(statement.name));
  const points = statements.filter(isPoint);
  const transforms = statements.filter((statement) => statement.kind === 'transform');
  const lineOf = (statement: Statement): number => lines.indexOf(statement) + 1;
  const swapped = (point: Point, other: Statement): Statement[] => statements.with(statements.indexOf(point), other);
  const suspects: Suspect[] = [];
  const add = (name: (typeof GEOMETRY_SLIPS)[number], text: string, at: Positions<Vector>): void => {
    suspects.push({ name, text, answers: queries.map((query) => answerAt(query, at)) });
  };

  add('gave-origin', 'gave the origin', () => ZERO);
  const [first] = transforms;
  if (first) {
    const text = transforms.length === 1 ? `skipped the transform on line ${lineOf(first)}` : 'skipped the transforms';
    add('skipped-transforms', text, resolve(points));
    add('left-dependents-behind', 'left the dependents behind', resolve(statements, { propagate: false }));
  }
  for (const transform of transforms.length > 1 ? transforms : []) {
    const without = statements.filter((other) => other !== transform);
    add('skipped-one-transform', `skipped the transform on line ${lineOf(transform)}`, resolve(without));
  }
  for (const point of points) {
    add('left-out-step', `left out the step on line ${lineOf(point)}`, resolve(swapped(point, withoutStep(point))));
  }
  const directions = points.filter(({ type }) => type === 'direction');
  if (directions.length > 1) {
    add('unscaled-direction', 'did not scale the directions to length 1', resolve(statements.map(unscaled)));
  }
  for (const point of directions) {
    const text = `did not scale the direction on line ${lineOf(point)} to length 1`;
    add('unscaled-direction', text, resolve(swapped(point, unscaled(point))));
  }
  return suspects;
}

/** The suspects for one answer that gives another point's position. Only points that pass `couldBe` are listed. */
export function mixUpSuspects(
  { statements, queries, chain }: StatedScenario,
  at: Positions<Vector>,
  index: number,
  couldBe: (position: Vector) => boolean,
): Suspect[] {
  const { type, points: [target] = [] } = queries[index] ?? {};
  if (type !== 'position') return [];
  return statements
    .filter(isPoint)
    .filter(({ name }) => name !== target && couldBe(at(name)))
    .map(({ name }) => {
      const role = chain.has(name) ? 'chain' : 'noise';
      const answers = queries.map((query, other) => (other === index ? at(name) : answerAt(query, at)));
      return { name: `gave-${role}-point`, text: `gave ${role} point ${name}`, answers };
    });
}
