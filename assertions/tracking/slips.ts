import { type Answer, INVENTED, type Slip } from '../../core/grade.js';
import { plural } from '../../core/text.js';
import { areNear } from '../../generators/tracking/names.js';
import { readList, type Statement } from '../../generators/tracking/read.js';
import { trailsOf } from '../../generators/tracking/trails.js';

export const TRACKING_SLIPS = ['stale', 'lookalike', 'other-point'] as const;

/**
 * After many swaps a point has been nearly everywhere, so only its first place and its last few count as stale answers.
 */
const RECENT_SWAPS = 3;

/** Gives the slip behind a wrong answer. No place appears twice, so an answer points to one line or to none. */
export function trackingSlips(prompt: string): (point: string, answer: Answer) => Slip {
  const statements = readList(prompt);
  const trails = trailsOf(statements);
  const swapped = statements.some(({ does }) => does === 'swaps');

  return (point, answer) => {
    const [x, y] = answer as number[];
    const source = statements.find(({ place }) => place?.[0] === x && place?.[1] === y);
    if (!source) return INVENTED;
    const slip = (name: (typeof TRACKING_SLIPS)[number], text: string): Slip => ({
      name,
      text: `${text}, from line ${source.line}`,
    });

    const pointTrail = trails.get(point) ?? [];
    const back = pointTrail.length - 1 - pointTrail.lastIndexOf(source);
    if (back < pointTrail.length && (!swapped || back <= RECENT_SWAPS || pointTrail[0] === source))
      return slip('stale', `gave its place of ${plural(back, swapped ? 'swap' : 'move')} back`);

    const holds = (trail: readonly Statement[]): boolean => trail.at(-1) === source;
    const holder = swapped ? ([...trails].find(([, trail]) => holds(trail))?.[0] as string) : source.name;
    return areNear(holder, point)
      ? slip('lookalike', `gave the place of ${holder}, a near name`)
      : slip('other-point', `gave a place of ${holder}`);
  };
}
