// A suite of your own: find one locker's code in a list that grows.
import { defineSuite } from 'promptfoo-attention';

const fourDigits = (random) => String(1000 + Math.floor(9000 * random()));
const levels = (...loads) => loads.map((load) => ({ load }));

export const { tests, grade } = defineSuite({
  url: import.meta.url,
  name: 'lookup',
  // Raise this when the wording or the scoring changes, so that old results are not pooled with new ones.
  protocol: '1',
  axes: { lockers: { unit: 'lockers', least: 1, most: 100_000, search: { start: 4, top: 4096 } } },

  tasks: () => [
    { name: 'lockers_short', axis: 'lockers', standard: true, levels: levels(2, 8) },
    { name: 'lockers_long', axis: 'lockers', standard: true, levels: levels(32, 128) },
  ],

  // A sample keeps its code and its place at every load, so that only the length of the list changes.
  sample({ random }) {
    const [code, place] = [fourDigits(random('code')), random('place')()];
    return ({ load }) => {
      const others = random('other codes');
      const asked = 1 + Math.floor(place * load);
      const lines = Array.from({ length: load }, (_, at) => {
        return `Locker ${at + 1} has the code ${at + 1 === asked ? code : fourDigits(others)}.`;
      });
      const question = `What is the code of locker ${asked}? End with a line like this: Answer: CODE`;
      return { input: `${lines.join('\n')}\n\n${question}`, key: { code } };
    };
  },

  grade({ text }, { code }, prompt = '') {
    const answer = [...text.matchAll(/answer\W{1,9}(\d{4})\b/gi)].at(-1)?.[1];
    const slip = prompt.includes(`code ${answer}.`) ? 'other-locker' : 'invented';
    return { score: answer === code ? 1 : 0, answer, slip };
  },

  // A flawless reply from the prompt alone. With it, `audit` checks every key.
  solve(prompt) {
    const [, asked] = /code of locker (\d+)/.exec(prompt);
    return `Answer: ${new RegExp(`Locker ${asked} has the code (\\d+)`).exec(prompt)[1]}`;
  },
});
