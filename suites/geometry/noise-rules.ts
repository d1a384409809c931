// Tests whether a surface feature, such as a point's name or line number, gives away which points are noise. If one
// did, a model could skip the noise without following the chain.
import { groupBy, sum } from '../../core/groups.js';
import type { Definition } from '../../providers/baseline/geometry-reader.js';
import type { ReadRow } from './row-checks.js';

/** A point to classify. In each row the noise's weights total 1 in size, as do the chain's, so chance is 50%. */
interface Example {
  features: Record<string, number | string>;
  /** Positive for noise, and negative for the chain. */
  weight: number;
  fold: number;
}

export interface BestRule {
  feature: string;
  accuracy: number;
}

const TARGETS = 3;

function featuresOf({ lines, instructions }: ReadRow, { line, name, type }: Definition): Example['features'] {
  const numbers = ((lines[line - 1] ?? '').replace(/Point \w+/g, '').match(/[\d.]*\d(?!\d*°)/g) ?? []).map(Number);
  const place = line - (instructions[0]?.line ?? 0);
  return {
    'line position': place / instructions.length,
    'line number': place,
    "name's letter": name.charAt(0),
    "name's number": Number(name.slice(1)),
    'point type': type,
    'largest number': Math.max(0, ...numbers),
    'sum of the numbers': sum(numbers, (number) => number),
  };
}

function examplesOf(read: ReadRow): Example[] {
  const inner = read.chain.slice(1, -TARGETS);
  if (inner.length === 0 || read.noise.length === 0) return [];
  const fold = Number(read.row.metadata.sample) % 2;
  const example =
    (weight: number) =>
    (point: Definition): Example => ({ features: featuresOf(read, point), weight, fold });
  return [...read.noise.map(example(1 / read.noise.length)), ...inner.map(example(-1 / inner.length))];
}

/** Fits a one-feature classifier that returns true for noise: a threshold on a number, or a set of a label's values. */
function learn(examples: readonly Example[], feature: string): (value: number | string) => boolean {
  const byValue = [...groupBy(examples, ({ features }) => features[feature] as number | string)];
  const weights = byValue.map(([value, group]) => ({ value, weight: sum(group, ({ weight }) => weight) }));
  if (typeof weights[0]?.value === 'string') {
    const noisy = new Set(weights.filter(({ weight }) => weight > 0).map(({ value }) => value));
    return (value) => noisy.has(value);
  }
  let running = 0;
  let best = { value: 0, weight: 0 };
  for (const { value, weight } of weights.sort((a, b) => Number(a.value) - Number(b.value))) {
    running += weight;
    if (Math.abs(running) > Math.abs(best.weight)) best = { value: Number(value), weight: running };
  }
  return (value) => Number(value) <= best.value === best.weight > 0;
}

/**
 * The one-feature rule that best tells noise from chain, with the first line and the targets set aside.
 * Each rule is learned on half the samples and scored on the others, so it earns nothing from luck.
 */
export function bestNoiseRule(rows: readonly ReadRow[]): BestRule | undefined {
  const examples = rows.flatMap(examplesOf);
  const rules = Object.keys(examples[0]?.features ?? {}).map((feature) => {
    const says = [0, 1].map((fold) =>
      learn(
        examples.filter((example) => example.fold !== fold),
        feature,
      ),
    );
    const right = examples.filter(
      ({ features, weight, fold }) => says[fold]?.(features[feature] as number) === weight > 0,
    );
    return {
      feature,
      accuracy: sum(right, ({ weight }) => Math.abs(weight)) / sum(examples, ({ weight }) => Math.abs(weight)),
    };
  });
  return rules.sort((a, b) => b.accuracy - a.accuracy)[0];
}
