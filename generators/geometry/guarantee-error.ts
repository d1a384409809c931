import { InputError } from '../../core/input-error.js';
import type { Shape } from './background.js';

const ADVICE = {
  '1, "Derivable"': 'Allow more pointTypes, or ask fewer distance, closer and farthest queries.',
  '3, "Noise is noise, and the chain is needed"': 'Allow more pointTypes, or lower the load.',
  '4, "Every transform matters"': 'Allow more transformTypes, ask fewer queries, or lower the load.',
} as const;

/** The error for a bounded search that ended with no fair scenario. */
export function guaranteeError(guarantee: keyof typeof ADVICE, shape: Shape, where: string): InputError {
  return new InputError(
    `With these options no scenario keeps guarantee ${guarantee} (${shape.axis}, sample ${shape.sample}, ${where}). ${ADVICE[guarantee]}`,
  );
}
