import { gradeDistraction, gradeGeometry } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { entriesOf } from '../../report/entries.js';
import { fromPromptfoo } from '../../report/input/promptfoo-result.js';

export function grade(row, output, providerResponse = {}) {
  const assertion = row.metadata.suite === 'geometry' ? gradeGeometry : gradeDistraction;
  return assertion(output, { config: row.assert[0].config, vars: row.vars, test: row, providerResponse });
}

/** Results in promptfoo's shape, which test/e2e checks against the real thing. `reply` may give `{ error }`. */
export function run(label, rows, reply, extra = {}) {
  return rows.map((row, testIdx) => {
    const given = typeof reply === 'function' ? reply(row) : play(row.vars.prompt, reply);
    const response = typeof given === 'string' ? { output: given } : given;
    const base = {
      provider: { id: 'id', label },
      prompt: { label: 'attention' },
      promptIdx: 0,
      testIdx,
      testCase: row,
      response,
    };
    if (response.error) return { ...base, error: response.error, failureReason: 2, ...extra };
    const graded = { ...grade(row, response.output, response), assertion: row.assert[0] };
    return { ...base, failureReason: graded.pass ? 0 : 1, gradingResult: { componentResults: [graded] }, ...extra };
  });
}

/** The entries of some runs, each taken to be a file of its own. */
export const entries = (...runs) =>
  entriesOf(runs.flatMap((raw, at) => raw.map((each) => fromPromptfoo(each, `file ${at}`))));

export const asFile = (results) => ({ evalId: 'eval', results: { version: 3, results } });
