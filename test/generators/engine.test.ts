import Fraction from 'fraction.js';
import { describe, expect, test } from 'vitest';
import { exact } from '../../generators/geometry/exact.js';
import { keyOf } from '../../generators/geometry/queries.js';
import { readScenario } from '../../generators/geometry/read.js';
import { resolver } from '../../generators/geometry/space.js';
import { generateScenario } from '../../index.js';
import { playGeometry } from '../../providers/baseline/geometry-player.js';
import { readInstructions } from '../../providers/baseline/geometry-reader.js';

const IN_3D = `Point A is at offset (3.0, 0.0, 0.0) from Point O.
Point B is at offset (0.0, 4.0, 0.0) from Point A.`;
const IN_2D = `Work through this 2D geometry scenario.
Point A is at offset (3.0, 0.0) from Point O.
Point B is at offset (0.0, 4.0) from Point A.`;
const where = (name) => `\n[Query q_001] What is the position of Point ${name}?`;

// Worked by hand from A (3, 0, 0) and B (3, 4, 0).
const CASES = [
  [IN_3D, `Point C is 6.0 units from Point B in the direction (1.0, 2.0, -2.0).${where('C')}`, [5, 8, -4]],
  [IN_3D, `Point C is 4.0 units from Point A at polar angle 60° and azimuth 30°.${where('C')}`, [6, 1.7320508, 2]],
  [IN_2D, `Point C is 4.0 units from Point A at angle 120°.${where('C')}`, [1, 3.4641016]],
  [IN_3D, `Point C is the midpoint of Point B and Point O.${where('C')}`, [1.5, 2, 0]],
  [
    IN_3D,
    `Point C is the weighted centroid of Point B (weight 3), Point A (weight 1) and Point O (weight 2).${where('C')}`,
    [2, 2, 0],
  ],
  [
    IN_3D,
    `Point C is the projection of Point A onto the line through Point O and Point B.${where('C')}`,
    [1.08, 1.44, 0],
  ],
  [IN_3D, `Rotate Point B by 90° around (0, 0, 0) on axis (1, 0, 0).${where('B')}`, [3, 0, 4]],
  [IN_3D, `Rotate Point B by 120° around (0, 0, 0) on axis (1, 1, 1).${where('B')}`, [0, 3, 4]],
  [IN_2D, `Rotate Point B by 90° around (1, 1).${where('B')}`, [-2, 3]],
  [IN_3D, `Reflect Point B across the plane through (0, 1, 0) with normal (0, 2, 0).${where('B')}`, [3, -2, 0]],
  [IN_2D, `Reflect Point B across the line through (0, 0) with normal (1, -1).${where('B')}`, [4, 3]],
  [IN_3D, `Scale Point B by a factor of 1.5 about (1, 0, 2).${where('B')}`, [4, 6, -1]],
  // A dependent follows, and its own offset is not rotated.
  [IN_3D, `Rotate Point A by 90° around (0, 0, 0) on axis (0, 0, 1).${where('B')}`, [0, 7, 0]],
  // Listed together, B moves once, from where it stands.
  [IN_3D, `Translate Point A, Point B by (1.0, 0.0, 0.0).${where('B')}`, [4, 4, 0]],
  // Once listed, B no longer follows A.
  [IN_3D, `Translate Point B by (0.0, 0.0, 1.0).\nTranslate Point A by (5.0, 0.0, 0.0).${where('B')}`, [3, 4, 1]],
  [
    IN_3D,
    `Point C is the midpoint of Point B and Point O.\nTranslate Point A by (2.0, 0.0, 6.0).${where('C')}`,
    [2.5, 2, 3],
  ],
  [IN_3D, '[Query q_001] What is the distance from Point O to Point B?', 5],
  [IN_3D, '[Query q_001] Is Point A closer to Point B or Point O?', 'O'],
  [IN_3D, '[Query q_001] Which of Point A, Point B and Point O is farthest from the origin?', 'B'],
];

describe.each(CASES)('%#: %s %s', (start, rest, expected) => {
  const prompt = `${start}\n${rest}`;

  test('the engine gives the key', () => {
    const { statements, queries, dim } = readScenario(prompt);
    expect(keyOf(queries[0], resolver(exact)(statements), dim).key).toEqual(expected);
  });

  test('the solver gives the answer', () => {
    const [{ answer }] = playGeometry(readInstructions(prompt));
    if (!Array.isArray(expected)) return expect(answer).toBe(expected);
    expect(answer.slice(0, expected.length)).toEqual(expected.map((value) => expect.closeTo(value, 6)));
  });
});

test('sines and roots match the platform to 12 decimals, and are exact where they can be', () => {
  for (let degrees = -360; degrees <= 720; degrees += 15) {
    expect(exact.sin(degrees).valueOf()).toBeCloseTo(Math.sin((degrees * Math.PI) / 180), 11);
  }
  expect(exact.cos(60).equals(new Fraction(1, 2))).toBe(true);
  expect(exact.length(exact.vector([0.3, 0.4, 1.2])).equals(new Fraction(13, 10))).toBe(true);
  expect(exact.length(exact.vector([1, 1, 0])).valueOf()).toBeCloseTo(Math.SQRT2, 11);
});

test('denominators stay bounded on a long chain', () => {
  const { trace, chain } = generateScenario({ axis: 'sustained', load: 512 });
  const at = resolver(exact)(trace.filter(({ kind }) => kind === 'point'));
  expect(chain.flatMap((name) => at(name)).every(({ d }) => d <= 10n ** 12n)).toBe(true);
});

test('a scenario exposes its trace, graph and keys, and its prompt reads back to the same trace', () => {
  const { prompt, trace, graph, chain, keys } = generateScenario({ axis: 'shifting', load: 4, seed: 5 });
  expect(readScenario(prompt).lines.slice(-trace.length)).toEqual(trace);
  expect(Object.keys(graph)).toHaveLength(12);
  expect(chain.map((name) => graph[name][0])).toEqual(['O', ...chain.slice(0, -1)]);
  expect(keys.map(({ points }) => points[0])).toEqual(chain.slice(-3));
});
