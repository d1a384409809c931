/** What a player knows of the asked point and the rest when it has read a list. */
export interface Knowledge {
  point: string;
  /** The asked point's places, oldest first. */
  own: readonly string[];
  /** Every other point that is somewhere else, with its place. */
  others: readonly (readonly [name: string, place: string])[];
  lines: number;
}

/** The way in which a player departs from the instructions. With none, or with no wrong place to give, it is right. */
export interface TrackingHabits {
  misreads?(known: Knowledge): string | undefined;
}

function isNear(a: string, b: string): boolean {
  const swaps = [...a].map((_, at) => a.slice(0, at) + (a[at + 1] ?? '') + a[at] + a.slice(at + 2));
  return swaps.includes(b) || [...a].filter((character, at) => character !== b[at]).length === 1;
}

/**
 * Answers with another point's place. It avoids the asked point's first and recent places, which would be graded as
 * stale.
 */
const takesOther =
  (near: boolean): TrackingHabits['misreads'] =>
  ({ point, own, others }) =>
    others.find(([name, place]) => isNear(name, point) === near && ![own[0], ...own.slice(-4)].includes(place))?.[1];

export const TRACKING_HABITS = {
  stale: { misreads: ({ own }) => own.at(-2) },
  lookalike: { misreads: takesOther(true) },
  'other-point': { misreads: takesOther(false) },
} satisfies Record<string, TrackingHabits>;

/** A player that may lose track at any line, and then gives an earlier place or another point's. */
export const losesPlace =
  (slips: () => boolean): TrackingHabits['misreads'] =>
  ({ own, others, lines }) => {
    for (let line = 0; line < lines; line++) if (slips()) return own.at(-2) ?? others[line % others.length]?.[1];
    return undefined;
  };

/** The place that it gives for each asked point, or nothing if the text is not a tracking row. */
export function playTracking(text: string, { misreads }: TrackingHabits): (string | undefined)[] | undefined {
  const start = text.indexOf('Read the list, which is in time order');
  if (start < 0) return undefined;
  const lines = text.slice(start).split('\n');
  const places = new Map<string, string[]>();
  const links = new Map<string, string>();
  const asked: string[] = [];
  const put = (name: string, place = ''): unknown => places.get(name)?.push(place) ?? places.set(name, [place]);
  for (const line of lines) {
    const [first = '', second = ''] = Array.from(line.matchAll(/Point (\w+)/g), ([, name]) => name);
    const place = /\(\d+, \d+\)/.exec(line)?.[0];
    if (line.includes('coordinates of Point')) asked.push(first);
    else if (place) put(first, place);
    else if (line.includes('same place as')) links.set(first, second);
    else if (line.includes('swap places')) {
      const one = places.get(first)?.at(-1);
      const other = places.get(second)?.at(-1);
      put(first, other);
      put(second, one);
    }
  }
  return asked.map((point) => {
    let end = point;
    for (let steps = 0; links.has(end) && steps < links.size; steps++) end = links.get(end) as string;
    const own = places.get(end) ?? [];
    const others = misreads && [...places].flatMap(([name, had]) => (name === end ? [] : [[name, had.at(-1)]]));
    return misreads?.({ point, own, others: others as [string, string][], lines: lines.length }) ?? own.at(-1);
  });
}
