import { pick, type Random } from '../core/random.js';

const SUBJECTS = [
  'The baker',
  'A neighbour',
  'The choir',
  'Our gardener',
  'The librarian',
  'A tired cook',
  'The tailor',
  'An old friend',
  'The night porter',
  'A young painter',
];
const DEEDS = [
  'hummed a tune',
  'made some tea',
  'told a long story',
  'read the paper',
  'wrote a letter',
  'baked a plum cake',
  'laughed quietly',
  'mended a coat',
  'fed the cat',
  'tasted the soup',
];
const TAILS = [
  'again',
  'today',
  'at dawn',
  'as usual',
  'after lunch',
  'with great care',
  'before supper',
  'while it rained',
  'during the holidays',
  'as the kettle boiled',
  'although nobody asked',
  'because guests were coming',
  'and then took a short nap',
];

/** A sentence of about `length` characters, with no numbers, names or places in it. */
export function fillerText(random: Random, length: number): string {
  let text = `${pick(random, SUBJECTS)} ${pick(random, DEEDS)}`;
  for (;;) {
    const room = length - text.length - 1;
    const fitting = TAILS.filter((tail) => tail.length < room + 3 && !text.includes(tail));
    if (fitting.length === 0) return `${text}.`;
    text += ` ${pick(random, fitting)}`;
  }
}
