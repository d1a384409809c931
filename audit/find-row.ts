import { fileError } from '../generators/data-file.js';
import { readRowId } from '../generators/identity.js';
import { InputError } from '../generators/input-error.js';
import type { AttentionOptions } from '../generators/options.js';
import { checkLoad } from '../generators/plan.js';
import type { Row } from '../generators/row.js';
import { buildRows } from '../generators/rows.js';
import { settingsOf } from '../generators/settings.js';
import { isStandard } from '../generators/standard.js';
import { AXES } from '../generators/task.js';
import { jsonValues } from '../report/input/json-file.js';
import { promptfooResults } from '../report/input/read-results.js';

/** Options with few values are tried in turn, so that their rows need no flags. */
const GUESSES: Record<'geometry' | 'distraction', AttentionOptions[]> = {
  geometry: [{}, { dim: 2 }, { noise: 'filler' }, { dim: 2, noise: 'filler' }],
  distraction: [{}, { counts: 'varied' }],
};

/** Builds a row again from its id. The hash in the id shows that it is the same row. */
export function rebuildRow(id: string, options: AttentionOptions): Row {
  const address = readRowId(id);
  const axis = AXES.find((each) => address?.task.startsWith(`${each}_`));
  if (!address || !axis) {
    throw new InputError(
      `"${id}" is not a row id. One looks like sustained_short.3.0.0123456789ab, and is the id in a row's metadata.`,
    );
  }
  const { task: name, load, sample, seed } = address;
  checkLoad(axis, load);
  const stated = Number(/_k(\d{1,3})_/.exec(name)?.[1]);
  const blockCounts = axis === 'distraction' ? (stated >= 2 ? [stated] : (options.blocks ?? [4, 2, 6])) : [undefined];
  for (const guess of GUESSES[axis === 'distraction' ? axis : 'geometry']) {
    if (guess.dim && options.pointTypes) continue;
    const slots = blockCounts.map((blocks) => ({
      task: { name, axis, standard: isStandard(name) },
      load,
      sample,
      blocks,
    }));
    const row = buildRows(slots, settingsOf({ seed, ...guess, ...options })).find(({ metadata }) => metadata.id === id);
    if (row) return row;
  }
  throw new InputError(
    `These options do not give row ${id}. Add those of its run, such as --seed or --queries, or use --from RESULTS_FILE.`,
  );
}

export async function storedRow(id: string, path: string): Promise<Row> {
  try {
    for await (const value of jsonValues(path)) {
      const rows = promptfooResults(value, path).map((result) => (result as { testCase?: Row }).testCase);
      const row = rows.find((each) => each?.metadata?.id === id && each.vars?.prompt);
      if (row) return { ...row, assert: row.assert.slice(-1) as Row['assert'] };
    }
  } catch (error) {
    throw fileError('read', path, error);
  }
  throw new InputError(`${path} has no row ${id}. Check the id against the row's metadata.`);
}
