// How often the gate fails on two searches of simulated models.

import { type Entry, entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { mean } from '../../core/groups.js';
import { range } from '../../core/random.js';
import { drive } from '../../engine/drive.js';
import { spanSearch } from '../../engine/policies/span-search.js';
import { SUITES } from '../../suites/list.js';
import { percent, printTable } from './figures.js';
import { simulatedRunner, targetFor } from './simulated-model.js';

/** A search at the default precision and budget. */
async function searched(span: number, seed: string): Promise<Entry[]> {
  const runner = simulatedRunner('sustained', (load) => 1 / (1 + (load / span) ** 3), seed);
  const { answer } = await drive(spanSearch({ range: targetFor('sustained').range, precision: 2 }), runner, 400_000);
  return entriesOf(answer.asked);
}

export async function printSpanGateTable(pairs: number): Promise<void> {
  const rows: string[][] = [];
  for (const span of [60, 30]) {
    const statuses: string[] = [];
    for (const seed of range(pairs)) {
      const [old, now] = [await searched(60, `old ${seed}`), await searched(span, `now ${span} ${seed}`)];
      statuses.push(gate(now, old, gateOptions('bench', {}), SUITES).status);
    }
    rows.push([
      `60 to ${span}`,
      ...['fail', 'unjudged'].map((wanted) => percent(mean(statuses, (status) => Number(status === wanted)))),
    ]);
  }
  printTable(`The gate on ${pairs} pairs of span searches`, ['True span', 'Fails', 'Cannot judge'], rows);
}
