// Point names such as KB372: either unrelated to each other, or look-alikes that act as distractors.
import { integer, type Random, range, shuffled } from '../../core/random.js';

/** Without I and O, which pass for digits, and Q, X, Y and Z, which a reply uses for queries and coordinates. */
const LETTERS = [...'ABCDEFGHJKLMNPRSTUVW'];
const DIGITS = [...'0123456789'];
const DIGIT_PAIRS = DIGITS.flatMap((first, at) => DIGITS.slice(at + 1).map((second) => first + second));

/** One character apart, or the same but for a swap of two neighbours. */
export function areNear(a: string, b: string): boolean {
  const [first = 0, second, ...more] = range(a.length).filter((at) => a[at] !== b[at]);
  if (a === b || more.length > 0) return false;
  return second === undefined || (second === first + 1 && a[first] === b[second] && a[second] === b[first]);
}

/** Distinct names such as KB372, none of which equals or is near a name in `apart`. */
export function unrelatedNames(random: Random, count: number, apart: readonly string[] = []): string[] {
  const names = new Set<string>();
  const letter = (): string => LETTERS[integer(random, 0, LETTERS.length - 1)] as string;
  while (names.size < count) {
    const name = `${letter()}${letter()}${integer(random, 100, 999)}`;
    if (!apart.some((other) => other === name || areNear(name, other))) names.add(name);
  }
  return [...names];
}

/** A family of names: a function that draws `count` of them, leaving out those in `taken`. */
export type Family = (random: Random, count: number, taken?: readonly string[]) => string[];

/**
 * A family of look-alike names. Each name is a cell of a grid, with one dimension for each way that names can differ:
 * the order of a pair of digits, each letter, the third digit, and last the pair itself. Names are drawn from the
 * smallest corner of the grid that has room for them all. Every cell there has equally many near neighbours, so the
 * asked name cannot be spotted as the one that the others resemble.
 */
export function nameFamily(random: Random): Family {
  const [orders, firsts, seconds, digits, pairs] = [['as is', 'swapped'], LETTERS, LETTERS, DIGITS, DIGIT_PAIRS].map(
    (values) => shuffled(random, values),
  ) as [string[], string[], string[], string[], string[]];
  const sides = [orders, ...shuffled(random, [firsts, seconds, digits]), pairs];
  const pairLeads = random() < 0.5;

  const nameAt = (cell: number): string => {
    let rest = cell;
    const chosen = new Map<string[], string>();
    for (const side of sides) {
      chosen.set(side, side[rest % side.length] as string);
      rest = Math.floor(rest / side.length);
    }
    const [a, b] = chosen.get(pairs) as string;
    const pair = chosen.get(orders) === 'swapped' ? `${b}${a}` : `${a}${b}`;
    const digit = chosen.get(digits);
    return `${chosen.get(firsts)}${chosen.get(seconds)}${pairLeads ? pair + digit : digit + pair}`;
  };
  const cornerFor = (names: number): number => {
    let slice = 1;
    for (const { length } of sides)
      if (slice * length < names) slice *= length;
      else break;
    return slice * Math.ceil(names / slice);
  };

  return (draw, count, taken = []) =>
    shuffled(draw, range(cornerFor(count + taken.length)))
      .slice(0, count + taken.length)
      .map(nameAt)
      .filter((name) => !taken.includes(name))
      .slice(0, count);
}
