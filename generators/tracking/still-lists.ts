// The lists of the lookalikes, links and length axes, in which no point moves.
import { integer, range } from '../../core/random.js';
import { fillerText } from '../filler.js';
import { type Draw, type List, scattered } from './layout.js';
import { isAt, sameAs } from './lines.js';

const CHAINS = 6;
const POINTS_IN_FILLER = 8;
/** A fixed rule, so that no tokenizer can change a row. SmolLM2 counts about 0.9 tokens for each of these. */
export const CHARACTERS_A_TOKEN = 4;

export const chainCount = (queries: number): number => Math.max(CHAINS, queries);

function withPoints(draw: Draw, others: number, more: readonly string[] = []): List {
  const { asked, otherNames, newPlace } = draw;
  const answers = asked.map(({ name, place }) => isAt(name, place));
  return scattered(draw, answers, [...otherNames(others).map((name) => isAt(name, newPlace())), ...more]);
}

export const lookalikesList = (draw: Draw): List => withPoints(draw, draw.load);

export function linksList(draw: Draw): List {
  const { asked, load, otherNames, newPlace } = draw;
  const count = chainCount(asked.length);
  const names = otherNames(count * load - asked.length);
  const chains = range(count).map((at) => range(load).map((step) => (step === 0 && asked[at]?.name) || names.pop()));
  const ends = chains.map((chain, at) => isAt(chain.at(-1) as string, asked[at]?.place ?? newPlace()));
  const links = chains.flatMap((chain) =>
    chain.slice(1).map((next, at) => sameAs(chain[at] as string, next as string)),
  );
  return scattered(draw, ends.slice(0, asked.length), [...ends.slice(asked.length), ...links]);
}

export function lengthList(draw: Draw): List {
  const sentences: string[] = [];
  for (let room = CHARACTERS_A_TOKEN * draw.load; room > 0; room -= (sentences.at(-1) as string).length + 1)
    sentences.push(fillerText(draw.random, Math.min(room, integer(draw.random, 30, 90))));
  return withPoints(draw, Math.max(0, POINTS_IN_FILLER - draw.asked.length), sentences);
}
