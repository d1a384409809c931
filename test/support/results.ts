import { entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { fromPromptfoo } from '../../analysis/read/promptfoo-result.js';
import { readResults } from '../../analysis/read/read-results.js';
import { gradeReply } from '../../assertions/call.js';
import { gradeDistraction, gradeGeometry, gradeTracking } from '../../index.js';
import { readersFor } from '../../kaggle/run-file.js';
import { play } from '../../providers/baseline/play.js';
import { buildReport } from '../../report/build-report.js';
import { render } from '../../report/formats/render.js';
import { formatFinding } from '../../report/wording/gate.js';
import { distraction } from '../../suites/distraction.js';
import { geometry } from '../../suites/geometry.js';
import { SUITES } from '../../suites/list.js';
import { tracking } from '../../suites/tracking.js';

export const READERS = readersFor(SUITES);
export const resultsIn = (paths, options = {}) => readResults(paths, { ...READERS, ...options });
export const reportOn = (all) => buildReport(all, SUITES);

/** All that a format can show: in text and Markdown, the one screen and then the full tables. */
export async function renderAll(shown, format) {
  const brief = await render(shown, format);
  const hasTables = format === 'text' || format === 'markdown';
  return hasTables ? brief + (await render(shown, format, { isFull: true, sources: { files: [] } })) : brief;
}

/** The gate's status, and all that it says. */
export function judge(now, old, options = {}) {
  const { status, findings } = gate(now, old, gateOptions('check', options), SUITES);
  return [status, findings.map(formatFinding).join('\n')];
}

/** Grades a reply with the suite whose key this is. */
export const gradeByKey = (received, key, prompt) =>
  gradeReply(key.queries?.[0].point ? tracking : key.queries ? geometry : distraction, received, key, prompt);

export function grade(row, output, providerResponse = {}) {
  const assertion = { geometry: gradeGeometry, distraction: gradeDistraction, tracking: gradeTracking }[
    row.metadata.suite
  ];
  return assertion(output, { config: row.assert[0].config, vars: row.vars, test: row, providerResponse });
}

/** A result in promptfoo's shape, which test/e2e checks against the real thing. */
export function resultOf(label, row, testIdx, response, graded) {
  const base = {
    provider: { id: 'id', label },
    prompt: { label: 'attention' },
    promptIdx: 0,
    testIdx,
    testCase: row,
    response,
  };
  if (response.error) return { ...base, error: response.error, failureReason: 2 };
  const componentResults = [{ ...graded, assertion: row.assert[0] }];
  return { ...base, failureReason: graded.pass ? 0 : 1, gradingResult: { componentResults } };
}

/** The results of one provider. `reply` is a baseline's config, or a function that may give `{ error }`. */
export function run(label, rows, reply, extra = {}) {
  return rows.map((row, testIdx) => {
    const given = typeof reply === 'function' ? reply(row) : play(row.vars.prompt, reply);
    const response = typeof given === 'string' ? { output: given } : given;
    const graded = response.error ? undefined : grade(row, response.output, response);
    return { ...resultOf(label, row, testIdx, response, graded), ...extra };
  });
}

/** The entries of some runs, each taken to be a file of its own. */
export const entries = (...runs) =>
  entriesOf(runs.flatMap((raw, at) => raw.map((each) => fromPromptfoo(each, `file ${at}`, READERS))));

export const asFile = (results) => ({ evalId: 'eval', results: { version: 3, results } });
