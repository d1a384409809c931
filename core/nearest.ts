import { distance } from 'fastest-levenshtein';

/** The choice nearest to a mistyped word by edit distance. A substring match, either way round, beats any other. */
export function nearest(word: string, choices: readonly string[]): string {
  const typed = word.slice(0, 100).toLowerCase();
  const cost = (choice: string): number => {
    const meant = choice.toLowerCase();
    const overlaps = typed.length > 2 && (typed.includes(meant) || meant.includes(typed));
    return distance(typed, meant) - (overlaps ? 1000 : 0);
  };
  return choices.reduce((best, choice) => (cost(choice) < cost(best) ? choice : best));
}
