// The record that `audit` keeps: each guarantee as a bounded measure, its worst value, and the rows that broke it.

/** A check that a row failed. */
export interface Fault {
  row: string;
  text: string;
}

/** A measured quantity, and the bound that it is guaranteed to stay within. */
export interface Measure {
  name: string;
  /** Whether `bound` is a lower bound ('least') or an upper bound ('most'). */
  keeps: 'least' | 'most';
  bound: number;
  unit?: 'share' | 'count' | 'small';
}

export const atLeast = (name: string, bound: number, unit?: Measure['unit']): Measure => ({
  name,
  keeps: 'least',
  bound,
  unit,
});
export const atMost = (name: string, bound: number, unit?: Measure['unit']): Measure => ({
  name,
  keeps: 'most',
  bound,
  unit,
});
/** A count that must be 0. */
export const none = (name: string): Measure => atMost(name, 0, 'count');

/** The worst value seen for each measure, and the rows that broke a bound. */
export interface Ledger {
  worst: Map<Measure, { value: number; checks: number }>;
  faults: Fault[];
  record(measure: Measure, value: number, row: string, detail?: string): void;
}

export function formatMeasured({ unit }: Measure, value: number): string {
  if (unit === 'share') return `${+(100 * value).toFixed(1)}%`;
  if (unit === 'small') return value.toExponential(0);
  return unit === 'count' ? String(value) : value.toFixed(2);
}

export function formatPromise(measure: Measure): string {
  if (measure.keeps === 'most' && measure.bound === 0) return '0';
  return `${formatMeasured(measure, measure.bound)} or ${measure.keeps === 'least' ? 'more' : 'less'}`;
}

export function openLedger(): Ledger {
  const ledger: Ledger = {
    worst: new Map(),
    faults: [],
    record(measure, value, row, detail) {
      const { value: before = value, checks = 0 } = ledger.worst.get(measure) ?? {};
      const least = measure.keeps === 'least';
      ledger.worst.set(measure, { value: (least ? Math.min : Math.max)(before, value), checks: checks + 1 });
      // Written so that NaN fails.
      if (least ? value >= measure.bound : value <= measure.bound) return;
      const text = `${measure.name}: ${formatMeasured(measure, value)}, but must be ${formatPromise(measure)}${detail ? ` (${detail})` : ''}`;
      ledger.faults.push({ row, text });
    },
  };
  return ledger;
}
