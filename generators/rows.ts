import { progress } from '../core/progress.js';
import { checkOptions } from './check-options.js';
import { buildPassage, type PassageKey, requireArticles } from './distraction/passage.js';
import { LADDER_BLOCKS } from './distraction/tasks.js';
import { sampleScenarios } from './geometry/scenario.js';
import { namePool } from './geometry/tasks.js';
import {
  type AttentionOptions,
  attentionOptions,
  type DistractionOptions,
  distractionOptions,
  type GeometryOptions,
  geometryOptions,
} from './options.js';
import { plan, type Slot } from './plan.js';
import { type GeometryKey, type Row, toRow } from './row.js';
import { type Settings, settingsOf } from './settings.js';
import { SUITES, type Suite } from './task.js';

/** Builds the rows of slots that share a core. */
function rowBuilder({ task, sample }: Slot, settings: Settings): (slot: Slot) => Row {
  const { axis, standard } = task;
  const { seed } = settings;
  if (axis === 'distraction') {
    return (slot) => {
      const { load, blocks = LADDER_BLOCKS } = slot;
      const { prompt, key } = buildPassage({ ...settings.distraction, seed, sample, blocks, load });
      return toRow(slot, settings, prompt, key);
    };
  }
  const scenarioAt = sampleScenarios({ ...settings.geometry, seed, axis, sample, namePool: namePool(axis, standard) });
  return (slot) => {
    const { prompt, keys } = scenarioAt(slot.load);
    return toRow(slot, settings, prompt, { queries: keys });
  };
}

/** The rows of a plan, in its order. Cores are built one at a time, so only the rows stay in memory. */
export function buildRows(slots: readonly Slot[], settings: Settings): Row[] {
  const byCore = new Map<string, number[]>();
  let mostMessages = 0;
  for (const [index, { task, sample, load }] of slots.entries()) {
    const core = `${task.axis} ${task.standard} ${sample}`;
    if (!byCore.get(core)?.push(index)) byCore.set(core, [index]);
    if (task.axis === 'distraction') mostMessages = Math.max(mostMessages, load);
  }
  requireArticles(settings.distraction.news, mostMessages);
  const rows = new Array<Row>(slots.length);
  const advance = progress('rows built', slots.length);
  for (const indexes of byCore.values()) {
    const build = rowBuilder(slots[indexes[0] as number] as Slot, settings);
    for (const index of indexes) rows[index] = build(slots[index] as Slot);
    advance(indexes.length);
  }
  return rows;
}

const rowsOf = (options: AttentionOptions, suites: readonly Suite[]): Row[] =>
  buildRows(plan(options, suites), settingsOf(options));

/** The nine geometry tasks as promptfoo rows: 180 by default. */
export function geometryTests(options?: GeometryOptions): Row<GeometryKey>[] {
  return rowsOf(checkOptions('geometryTests', geometryOptions, options), ['geometry']) as Row<GeometryKey>[];
}

/** The eighteen distraction tasks as promptfoo rows: 18 by default. */
export function distractionTests(options?: DistractionOptions): Row<PassageKey>[] {
  return rowsOf(checkOptions('distractionTests', distractionOptions, options), ['distraction']) as Row<PassageKey>[];
}

/** Both suites: 198 rows by default. It takes the options of either. */
export function attentionTests(options?: AttentionOptions): Row[] {
  return rowsOf(checkOptions('attentionTests', attentionOptions, options), SUITES);
}
