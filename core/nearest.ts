import { distance } from 'fastest-levenshtein';

/** The choice that a mistyped word most likely meant. One that contains it, or is in it, wins. */
export function nearest(word: string, choices: readonly string[]): string {
  const typed = word.slice(0, 100).toLowerCase();
  const cost = (choice: string): number => {
    const meant = choice.toLowerCase();
    const overlaps = typed.length > 2 && (typed.includes(meant) || meant.includes(typed));
    return distance(typed, meant) - (overlaps ? 1000 : 0);
  };
  return choices.reduce((best, choice) => (cost(choice) < cost(best) ? choice : best));
}
