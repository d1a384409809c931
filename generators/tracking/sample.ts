import { dealtPosition, type Fifth, POSITIONS } from '../../core/positions.js';
import type { Random } from '../../core/random.js';
import type { Item, SampleAt } from '../../core/suite.js';
import { type Asked, type Draw, depthIn, type List, positionAt } from './layout.js';
import { type Place, placeDealer } from './lines.js';
import { movesList } from './moves.js';
import { type Family, nameFamily, unrelatedNames } from './names.js';
import type { TrackingSettings } from './options.js';
import { lengthList, linksList, lookalikesList } from './still-lists.js';
import { swapsList } from './swaps.js';
import type { TrackingAxis } from './tasks.js';
import { asChat, asText, queryId } from './wording.js';

export interface TrackingQuery {
  id: string;
  point: string;
  key: Place;
  /** Absent if the list is too short to divide into fifths. */
  position?: Fifth;
}

export interface TrackingKey {
  queries: TrackingQuery[];
}

const unrelated = (): Family => unrelatedNames;

const KINDS: Record<TrackingAxis, [list: (draw: Draw) => List, family: (random: Random) => Family]> = {
  lookalikes: [lookalikesList, nameFamily],
  links: [linksList, unrelated],
  moves: [movesList, unrelated],
  swaps: [swapsList, nameFamily],
  length: [lengthList, unrelated],
};

/**
 * Returns a function that gives one sample's row at any load. The asked points, their places and their positions in the
 * list are the same at every load.
 */
export function sampleLists(
  { seed, axis, sample, random }: SampleAt,
  { queries: count, form }: TrackingSettings,
): (load: number) => Item<TrackingKey> {
  const [listOf, familyOf] = KINDS[axis as TrackingAxis];
  const family = familyOf(random('family'));
  const names = family(random('asked'), count);
  const newKey = placeDealer(random('keys'));
  const asked = names.map((name, at): Asked => {
    const position = dealtPosition(sample * count + at, seed, axis);
    return { name, place: newKey(), depth: depthIn(position, random('depth', at)) };
  });
  const keys = asked.map(({ place }) => place);

  return (load) => {
    const { lines, slots } = listOf({
      asked,
      load,
      random: random('list', load),
      newPlace: placeDealer(random('places', load), keys),
      otherNames: (others) => family(random('names', load), others, names),
    });
    const queries = asked.map(({ name, place, depth }, at): TrackingQuery => {
      const query = { id: queryId(at), point: name, key: place };
      return slots >= POSITIONS.length * count ? { ...query, position: positionAt(depth) } : query;
    });
    const position = count === 1 ? queries[0]?.position : undefined;
    const input = (form === 'chat' ? asChat : asText)(lines, names);
    return { input, key: { queries }, metadata: position && { position } };
  };
}
