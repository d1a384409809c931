import type { ApiProvider } from 'promptfoo';
import { setupsOf } from '../analysis/read/columns.js';
import { fromPromptfoo, type PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { sum } from '../core/groups.js';
import { type Row, textOfRow } from '../core/row.js';
import type { Suite } from '../core/suite.js';
import { countTokens } from '../core/tokens.js';
import { outputText, usageOf } from '../promptfoo/response.js';
import type { Runner, Trial } from './policies/span-search.js';
import type { Host } from './run-rows.js';
import type { Target } from './span-target.js';

/** As the provider counted them, or roughly if it did not. A cached reply counts too, so a search resumes on the same path. */
function tokensOf({ response, prompt }: PromptfooResult): number {
  const text = outputText(response?.output);
  return usageOf(response ?? {}).total || (text === '' ? 0 : countTokens(`${prompt?.raw}${text}`));
}

/** Asks one provider a search's rows, through promptfoo. */
export function providerRunner(
  host: Host,
  provider: ApiProvider,
  target: Target,
  suites: readonly Suite[],
): Runner & { rowOf(trial: Trial): Row } {
  const setups = setupsOf([provider]);
  const rows = new Map<string, Row>();
  const rowOf = (trial: Trial): Row => {
    const key = `${trial.load} ${trial.sample}`;
    if (!rows.has(key)) rows.set(key, target.rowAt(trial));
    return rows.get(key) as Row;
  };
  return {
    rowOf,
    size: (trial) => countTokens(textOfRow(rowOf(trial))),
    run: async (trials) => {
      const raw = (await host.evaluate([provider], trials.map(rowOf))) as PromptfooResult[];
      const results = raw.flatMap((result) => fromPromptfoo(result, 'The search', { suites, setups }) ?? []);
      return { results, tokens: sum(raw, tokensOf) };
    },
  };
}
