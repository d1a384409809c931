import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { dump } from 'js-yaml';
import { openOutput, type Target } from '../core/output.js';
import { progress } from '../core/progress.js';
import { LARGEST_MB, readDataFile } from '../generators/data-file.js';
import { InputError } from '../generators/input-error.js';
import type { AttentionOptions } from '../generators/options.js';
import type { Row } from '../generators/row.js';
import { attentionTests } from '../generators/rows.js';
import { roughTokens } from '../generators/tokens.js';
import { isRow, rowsIn } from '../host/config-rows.js';
import { enterConfig } from '../host/environment.js';
import { plural } from '../report/formats/figures.js';
import { groupBy, sum } from '../report/stats/groups.js';

/** Rows yet to be built, and the files that they come from. */
export interface ChosenRows {
  inputs: unknown[];
  build(): Promise<Row[]>;
}

/** The rows of a config, if one is named, or else of the options. */
export async function chooseRows(path: string | undefined, options: AttentionOptions): Promise<ChosenRows> {
  if (path === undefined)
    return { inputs: [options.news, options.questions], build: async () => attentionTests(options) };
  const [given] = Object.keys(options);
  if (given)
    throw new InputError(
      `--config takes the place of the row options. Set ${given} in ${path}, or leave out --config.`,
    );
  const inputs = [resolve(path)];
  const config = await enterConfig(path);
  return { inputs: [...inputs, ...config.tests], build: () => rowsIn(config) };
}

/** A file of rows that the user has added tests to is no longer ours. One that is too large to read was not edited. */
function holdsOnlyRows(path: string): boolean {
  return statSync(path).size > LARGEST_MB * 1e6 || [readDataFile(path)].flat().every(isRow);
}

/** Checks a file for rows, and returns what writes them so that promptfoo can run it as its tests. */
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
export function sayCost(rows: readonly Row[]): string {
  const suites = [...groupBy(rows, ({ metadata }) => metadata.suite)].map(([suite, own]) => ({
    name: suite as string,
    rows: own.length,
    tokens: sum(own, ({ vars }) => roughTokens(vars.prompt)),
  }));
  const total = { name: 'total', rows: rows.length, tokens: sum(suites, ({ tokens }) => tokens) };
  const lines = [...suites, ...(suites.length > 1 ? [total] : [])].map(
    (each) =>
      `${each.name}: ${plural(each.rows, 'row')}, about ${plural(Number(each.tokens.toPrecision(2)), 'prompt token')}`,
  );
  return `${lines.join('\n')}\nThat is for each provider. Replies come on top, and can be several times as long as the prompts.`;
}
