// The baselines' parser for geometry prompts. It is written separately from the generator, as an independent check.
import { between, heading, inner, minus, outer, plus, times, type Vec } from './vectors.js';

export interface Definition {
  does: 'define';
  /** Counted from 1, over the whole prompt. */
  line: number;
  type: string;
  name: string;
  parents: string[];
  locate(parents: Vec[]): Vec;
}

export interface Move {
  does: 'move';
  line: number;
  type: string;
  names: string[];
  move(position: Vec): Vec;
}

export interface Ask {
  does: 'ask';
  line: number;
  type: string;
  id: string;
  names: string[];
}

export type Instruction = Definition | Move | Ask;

/** In a form, @ is a point, @@ a list of points, # a number and % a vector. */
function form(text: string): RegExp {
  const slots: Record<string, string> = {
    '@@': String.raw`Point \w+(?:, Point \w+)*`,
    '@': String.raw`Point \w+`,
    '#': String.raw`(-?[\d.]+)`,
    '%': String.raw`\(([-\d., ]+)\)`,
  };
  return new RegExp(`^${text.replace(/[.()?]/g, '\\$&').replace(/@@|[@#%]/g, (slot) => slots[slot] as string)}$`);
}

/** What fills a form's # and % slots, in order. */
interface Slots {
  number(slot: number): number;
  vector(slot: number): Vec;
}

const sin = (degrees: number): number => Math.sin((degrees * Math.PI) / 180);
const cos = (degrees: number): number => Math.cos((degrees * Math.PI) / 180);
const step =
  (by: Vec): Definition['locate'] =>
  ([from = []]) =>
    plus(from, by);

function mean(weights: readonly number[]): Definition['locate'] {
  const total = weights.reduce((a, b) => a + b);
  return (parents) => times(parents.map((parent, at) => times(parent, weights[at] as number)).reduce(plus), 1 / total);
}

const project: Definition['locate'] = ([point = [], a = [], b = []]) => {
  if (between(a, b) < 1e-9) return a;
  const along = heading(minus(b, a));
  return plus(a, times(along, inner(minus(point, a), along)));
};

/** By a unit quaternion, so that it shares no formula with the generator. */
function rotate(degrees: number, center: Vec, axis: Vec): Move['move'] {
  const imaginary = times(heading(axis), sin(degrees / 2));
  return (position) => {
    const twist = times(outer(imaginary, minus(position, center)), 2);
    return plus(position, plus(times(twist, cos(degrees / 2)), outer(imaginary, twist)));
  };
}

function reflect({ vector }: Slots): Move['move'] {
  const through = vector(0);
  const normal = heading(vector(1));
  return (position) => plus(position, times(normal, 2 * inner(minus(through, position), normal)));
}

const DEFINITIONS: readonly [string, RegExp, (slots: Slots) => Definition['locate']][] = [
  ['offset', form('@ is at offset % from @.'), ({ vector }) => step(vector(0))],
  ['direction', form('@ is # units from @ in the direction %.'), (s) => step(times(heading(s.vector(1)), s.number(0)))],
  ['polar', form('@ is # units from @ at angle #°.'), ({ number: n }) => step(times([cos(n(1)), sin(n(1))], n(0)))],
  [
    'spherical',
    form('@ is # units from @ at polar angle #° and azimuth #°.'),
    ({ number: n }) => step(times([sin(n(1)) * cos(n(2)), sin(n(1)) * sin(n(2)), cos(n(1))], n(0))),
  ],
  ['midpoint', form('@ is the midpoint of @ and @.'), () => mean([1, 1])],
  [
    'centroid',
    form('@ is the weighted centroid of @ (weight #), @ (weight #) and @ (weight #).'),
    (s) => mean([0, 1, 2].map(s.number)),
  ],
  ['projection', form('@ is the projection of @ onto the line through @ and @.'), () => project],
];

const MOVES: readonly [string, RegExp, (slots: Slots) => Move['move']][] = [
  ['rotation', form('Rotate @@ by #° around % on axis %.'), (s) => rotate(s.number(0), s.vector(1), s.vector(2))],
  ['rotation', form('Rotate @@ by #° around %.'), (s) => rotate(s.number(0), s.vector(1), [0, 0, 1])],
  ['translation', form('Translate @@ by %.'), (s) => plus.bind(undefined, s.vector(0))],
  ['reflection', form('Reflect @@ across the plane through % with normal %.'), reflect],
  ['reflection', form('Reflect @@ across the line through % with normal %.'), reflect],
  [
    'scaling',
    form('Scale @@ by a factor of # about %.'),
    (s) => {
      const factor = s.number(0);
      const center = s.vector(1);
      return (position) => plus(times(position, factor), times(center, 1 - factor));
    },
  ],
];

const ASKS: readonly [string, RegExp][] = [
  ['position', form('What is the position of @?')],
  ['distance', form('What is the distance from @ to @?')],
  ['closer', form('Is @ closer to @ or @?')],
  ['farthest', form('Which of @, @ and @ is farthest from the origin?')],
];

function slotsOf(pattern: RegExp, text: string): Slots | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  return {
    number: (slot) => Number(match[slot + 1]),
    vector: (slot) => (match[slot + 1] as string).split(',').map(Number),
  };
}

function readInstruction(text: string, line: number): Instruction | undefined {
  const names = Array.from(text.matchAll(/Point (\w+)/g), (match) => match[1] as string);
  const [, id, question = ''] = /^\[Query (\w+)\] (.*)$/.exec(text) ?? [];
  const asked = id && ASKS.find(([, pattern]) => pattern.test(question));
  if (asked) return { does: 'ask', line, type: asked[0], id, names };
  for (const [type, pattern, make] of DEFINITIONS) {
    const slots = slotsOf(pattern, text);
    if (slots)
      return { does: 'define', line, type, name: names[0] as string, parents: names.slice(1), locate: make(slots) };
  }
  for (const [type, pattern, make] of MOVES) {
    const slots = slotsOf(pattern, text);
    if (slots) return { does: 'move', line, type, names, move: make(slots) };
  }
  return undefined;
}

/** The lines of a prompt that define, move or ask about points. Others are passed over. */
export function readInstructions(prompt: string): Instruction[] {
  return prompt.split('\n').flatMap((text, index) => readInstruction(text.trim(), index + 1) ?? []);
}
