import type { ApiProvider } from 'promptfoo';
import { LADDER_BLOCKS } from '../generators/distraction/tasks.js';
import type { Row } from '../generators/row.js';
import { buildRows } from '../generators/rows.js';
import type { Settings } from '../generators/settings.js';
import type { Axis } from '../generators/task.js';
import { roughTokens } from '../generators/tokens.js';
import { outputText, usageOf } from '../host/response.js';
import type { Host } from '../host/run-rows.js';
import { setupsOf } from '../report/input/columns.js';
import { fromPromptfoo, type PromptfooResult } from '../report/input/promptfoo-result.js';
import { sum } from '../report/stats/groups.js';
import type { Runner, Trial } from './search.js';

export function searchRow(axis: Axis, { load, sample }: Trial, settings: Settings): Row {
  const task = { name: `${axis}_span`, axis, standard: false };
  return buildRows(
    [{ task, load, sample, ...(axis === 'distraction' ? { blocks: LADDER_BLOCKS } : {}) }],
    settings,
  )[0] as Row;
}

/** As the provider counted them, or roughly if it did not. A cached reply counts too, so a search resumes on the same path. */
function tokensOf({ response, testCase }: PromptfooResult): number {
  const text = outputText(response?.output);
  return usageOf(response ?? {}).total || (text === '' ? 0 : roughTokens(`${testCase?.vars?.prompt}${text}`));
}

/** Asks one provider a search's rows, through promptfoo. */
export function providerRunner(
  host: Host,
  provider: ApiProvider,
  axis: Axis,
  settings: Settings,
): Runner & { rowOf(trial: Trial): Row } {
  const setups = setupsOf([provider]);
  const rows = new Map<string, Row>();
  const rowOf = (trial: Trial): Row => {
    const key = `${trial.load} ${trial.sample}`;
    if (!rows.has(key)) rows.set(key, searchRow(axis, trial, settings));
    return rows.get(key) as Row;
  };
  return {
    rowOf,
    size: (trial) => roughTokens(rowOf(trial).vars.prompt),
    run: async (trials) => {
      const raw = (await host.evaluate([provider], trials.map(rowOf))) as PromptfooResult[];
      const results = raw.flatMap((result) => fromPromptfoo(result, 'The search', { setups }) ?? []);
      return { results, tokens: sum(raw, tokensOf) };
    },
  };
}
