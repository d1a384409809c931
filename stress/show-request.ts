// What `show` prints for a stress row: the request that was sent, rebuilt from the row's case.
import type { PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { factsIn } from '../analysis/read/row-facts.js';
import { groupBy } from '../core/groups.js';
import { plural, printable } from '../core/text.js';
import { shownNameOf } from '../promptfoo/provider-setup.js';
import { valueAt } from '../promptfoo/records.js';
import { outputText } from '../promptfoo/response.js';
import type { Request, StressAxis } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';
import { textsIn } from './sources/document-shapes.js';
import { CASE_FIELD, readCase, rebuildRequest, type StoredCase } from './stored-case.js';

const NO_CASE = 'This row was stored without its case, so this is the prompt as promptfoo stored it.';
const NOT_EXACT =
  'promptfoo hid or changed a part of this prompt when it stored it, so it is not exactly what was sent.';

const RESUMED =
  'The reply is from before the run was resumed, when the prompt differed from this one, as by a date in it.';

const holds = (prompt: string, value: unknown): boolean =>
  textsIn(value).every((text) =>
    [String(text), JSON.stringify(text).slice(1, -1)].some((form) => prompt.includes(form)),
  );

/** The vars that the prompt does not hold, as text. A var can also go straight into a request, as in an HTTP body. */
export const varsBeside = (prompt: string, vars: Request['vars']): [name: string, text: string][] =>
  Object.entries(vars)
    .filter(([, value]) => !holds(prompt, value))
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value, null, 2)]);

interface SentRequest {
  prompt: string;
  /** Why it may not be quite what was sent. */
  notes: string[];
  /** The rest of the request, if the row was stored with its case. */
  rebuilt?: Request & { axis: StressAxis; stored: StoredCase };
}

export function sentRequest({ testCase, prompt: asStored, response, provider }: PromptfooResult): SentRequest {
  const stored = readCase(valueAt(testCase, CASE_FIELD));
  const axis = STRESS_AXES.find(({ name }) => name === stored?.axis);
  const raw = String(asStored?.raw ?? '');
  if (!stored || !axis)
    return { notes: [NO_CASE], prompt: typeof response?.prompt === 'string' ? response.prompt : raw };
  const { isExact, ...request } = rebuildRequest(axis, stored, raw, String(provider?.id));
  const notes = [...(isExact ? [] : [NOT_EXACT]), ...(response?.metadata?.attentionSentOtherText ? [RESUMED] : [])];
  return { notes, prompt: request.prompt, rebuilt: { ...request, axis, stored } };
}

export function requestOf(result: PromptfooResult): string {
  const { notes, prompt, rebuilt } = sentRequest(result);
  const { vars = {}, tools, earlier = [] } = rebuilt ?? {};
  const { items = [], setting } = rebuilt?.stored ?? {};
  return [
    ...notes,
    ...earlier.map((message, at) => `MESSAGE ${at + 1}, sent first in the same session\n${message}`),
    `PROMPT\n${prompt}`,
    ...varsBeside(prompt, vars).map(([name, text]) => `VAR ${name}\n${text}`),
    ...(tools ? [`TOOLS\n${tools.map((tool) => JSON.stringify(tool)).join('\n')}`] : []),
    ...(setting ? [`SET\n${setting}`] : []),
    ...(items.length > 0 ? [`ADDED: ${plural(items.length, 'item')}\n${items.map(({ id }) => id).join('\n')}`] : []),
  ].join('\n\n');
}

function replyOf({ provider = {}, response, success, error }: PromptfooResult): string {
  const text = response?.output === undefined ? String(error ?? '').split('\n')[0] : outputText(response.output);
  return `REPLY of ${shownNameOf(provider)}: ${success ? 'passed' : 'failed'}\n${text}`;
}

/** `results` are all those of one row. Each distinct request is shown once, with the replies to it. */
export function formatStressRow(results: readonly PromptfooResult[]): string {
  const { testCase } = results[0] as PromptfooResult;
  const requests = [...groupBy(results, requestOf)].flatMap(([request, same]) => [request, ...same.map(replyOf)]);
  const assertions = testCase?.assert?.map((assertion) =>
    JSON.stringify(assertion, ['type', 'value', 'threshold', 'assert']),
  );
  const parts = [`Row ${factsIn(testCase?.metadata)?.id}`, ...requests, `ASSERTIONS\n${assertions?.join('\n')}`];
  return printable(`${parts.join('\n\n')}\n`, true);
}
