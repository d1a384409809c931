// The order of languages in a passage. A block is a run of sentences: one phrase in a series of languages.
import { integer, type Random, range, shuffled } from '../../core/random.js';
import { LANGUAGES, type Language } from './languages.js';

/**
 * With fixed counts, K blocks give 11K language changes. With varied counts, the samples cycle through these offsets
 * from 11K, so that no one count is worth guessing.
 */
export const COUNT_SHIFTS: readonly number[] = range(21).map((index) => index - 10);

const FEWEST_RUNS = 3;

export function fixedBlocks(random: Random, blocks: number): Language[][] {
  return range(blocks).map(() => shuffled(random, LANGUAGES));
}

/**
 * Blocks of uneven length, with `shift` more language changes in all than fixed blocks. Some sentences repeat a
 * language.
 */
export function variedBlocks(random: Random, blocks: number, shift: number): Language[][] {
  const spare = blocks * (LANGUAGES.length - FEWEST_RUNS) + shift;
  const owners = range(spare).map(() => integer(random, 0, blocks - 1));
  return range(blocks).map((block) => {
    const runs = FEWEST_RUNS + owners.filter((owner) => owner === block).length;
    const languages: Language[] = [];
    let deck: Language[] = [];
    for (let run = 0; run < runs; run++) {
      if (deck.length === 0) deck = shuffled(random, LANGUAGES).filter((next) => next !== languages.at(-1));
      const language = deck.pop() as Language;
      languages.push(language);
      if (random() < 0.2) languages.push(language);
    }
    return languages;
  });
}
