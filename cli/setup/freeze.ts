// Writes generated rows to a file that promptfoo can run as its tests, and estimates the size of a run.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { dump } from 'js-yaml';
import { groupBy, maxOf, sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { LARGEST_MB, readDataFile } from '../../core/io/data-file.js';
import { openOutput, type Target } from '../../core/io/output.js';
import { progress } from '../../core/progress.js';
import { type Row, textOfRow } from '../../core/row.js';
import { plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import type { HostConfig } from '../../promptfoo/config.js';
import { promptCounter } from '../../promptfoo/config-prompts.js';
import { isRow, rowsIn } from '../../promptfoo/config-rows.js';
import { enterConfig } from '../../promptfoo/environment.js';
import { evalSettings } from '../../promptfoo/eval-settings.js';

/** Rows yet to be built, and the files that they come from. */
export interface ChosenRows {
  inputs: unknown[];
  build(): Promise<Row[]>;
  host: HostConfig;
}

/** The rows of a config. `flags` are any row options from the command line, which cannot be combined with a config. */
export async function configRows(path: string, flags: object): Promise<ChosenRows> {
  const [given] = Object.keys(flags);
  if (given)
    throw new InputError(
      `--config takes the place of the row options. Set ${given} in ${path}, or leave out --config.`,
    );
  const inputs = [resolve(path)];
  const config = await enterConfig(path);
  return { inputs: [...inputs, ...config.tests], build: () => rowsIn(config), host: config };
}

/**
 * Whether a file is safe to overwrite: the user has added no tests to it. One too large to read is assumed unedited.
 */
function holdsOnlyRows(path: string): boolean {
  return statSync(path).size > LARGEST_MB * 1e6 || [readDataFile(path)].flat().every(isRow);
}

/** Checks that the target can be written, and returns a function that writes rows to it as promptfoo tests. */
export async function rowsFile(target: Omit<Target, 'kind'>): Promise<(rows: readonly Row[]) => Promise<void>> {
  if (!/\.(jsonl|ya?ml)$/i.test(target.path))
    throw new InputError(`Cannot tell the format of ${target.path}. End its name in .yaml or .jsonl.`);
  const output = await openOutput({ ...target, kind: 'rows', isOwn: holdsOnlyRows });
  const textOf = (row: Row): string =>
    /\.jsonl$/i.test(target.path) ? `${JSON.stringify(row)}\n` : dump([row], { lineWidth: -1, noRefs: true });
  return (rows) => {
    const advance = progress('rows written', rows.length);
    const texts = rows.map((row) => {
      advance();
      return textOf(row);
    });
    return output.write(texts);
  };
}

/** The size of a run, for one provider. */
export function formatCost(rows: readonly Row[], config: HostConfig | undefined): string {
  const promptsOf = config ? promptCounter(config) : (): number => 1;
  const { repeat } = evalSettings(config ?? {});
  const times = repeat * maxOf(rows, (row) => promptsOf(row));
  const suites = [...groupBy(rows, ({ metadata }) => metadata.suite)].map(([suite, suiteRows]) => ({
    name: suite,
    rows: suiteRows.length,
    tokens: sum(suiteRows, (row) => repeat * promptsOf(row) * countTokens(textOfRow(row))),
  }));
  const total = { name: 'total', rows: rows.length, tokens: sum(suites, ({ tokens }) => tokens) };
  const lines = [...suites, ...(suites.length > 1 ? [total] : [])].map(
    (each) =>
      `${each.name}: ${plural(each.rows, 'row')}, about ${plural(Number(each.tokens.toPrecision(2)), 'prompt token')}`,
  );
  return `${lines.join('\n')}\nThat is for each provider${times > 1 ? `, with each row asked ${times} times` : ''}. Replies come on top, and can be several times as long as the prompts.`;
}
