import { dump } from 'js-yaml';
import { InputError } from '../generators/input-error.js';
import type { AttentionOptions } from '../generators/options.js';
import type { Row } from '../generators/row.js';
import { attentionTests } from '../generators/rows.js';
import { roughTokens } from '../generators/tokens.js';
import { rowsIn } from '../host/config-rows.js';
import { enterConfig } from '../host/environment.js';
import { plural } from '../report/formats/figures.js';
import { groupBy, sum } from '../report/stats/groups.js';

/** The rows of a config, if one is named, or else of the options. */
export async function chosenRows(config: string | undefined, options: AttentionOptions): Promise<Row[]> {
  if (config === undefined) return attentionTests(options);
  const [given] = Object.keys(options);
  if (given)
    throw new InputError(
      `--config takes the place of the row options. Set ${given} in ${config}, or leave out --config.`,
    );
  return rowsIn(await enterConfig(config));
}

/** How to write rows to a file with this name, so that promptfoo can run it as its tests. */
export function freezer(path: string): (rows: readonly Row[]) => string[] {
  if (/\.jsonl$/i.test(path)) return (rows) => rows.map((row) => `${JSON.stringify(row)}\n`);
  if (/\.ya?ml$/i.test(path)) return (rows) => rows.map((row) => dump([row], { lineWidth: -1, noRefs: true }));
  throw new InputError(`Cannot tell the format of ${path}. End its name in .yaml or .jsonl.`);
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
