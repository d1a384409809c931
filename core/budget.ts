// What a run may spend: a count of tokens, or a sum in US dollars.

import { parseCount } from './options.js';
import { plural } from './text.js';

export type Budget = number | { dollars: number };

export interface Spent {
  tokens: number;
  dollars: number;
}

const MOST_DOLLARS = 100_000;

/** A shell takes `$5` for a variable, unless it is in single quotes. */
export const BUDGET_RULE = "a count of tokens, such as 500k, or dollars in single quotes, such as '$5'";

/** From text such as "$5", "0.50 USD" or "$1,000". Undefined if it is not a sum above 0. */
export function dollarsIn(text: string): { dollars: number } | undefined {
  const [, before, after] = /^(?:\$|usd) ?([\d.,]+)$|^([\d.,]+) ?(?:\$|usd)$/i.exec(text.trim()) ?? [];
  const dollars = parseCount(before ?? after ?? '');
  return dollars > 0 && dollars <= MOST_DOLLARS ? { dollars } : undefined;
}

export const isInDollars = (budget: Budget | undefined): budget is { dollars: number } => typeof budget === 'object';

/** One of `parts` equal shares of what is left. */
export const leftOf = (budget: Budget, spent: Spent, parts = 1): Budget =>
  isInDollars(budget) ? { dollars: (budget.dollars - spent.dollars) / parts } : (budget - spent.tokens) / parts;

/** Small sums keep two significant digits. */
export const formatSum = (dollars: number): string =>
  `$${dollars.toLocaleString('en', dollars < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;

export const formatBudget = (budget: Budget): string =>
  isInDollars(budget) ? formatSum(budget.dollars) : plural(budget, 'token');

/** Dollars are given only under a budget in dollars, since otherwise graders are not priced. */
export const formatSpent = ({ tokens, dollars }: Spent, budget: Budget | undefined): string =>
  plural(tokens, 'token') + (isInDollars(budget) ? ` and ${formatSum(dollars)}` : '');
