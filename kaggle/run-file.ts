// Reads the run files that Kaggle produces for exported tasks, and grades their replies again for a report.
import * as z from 'zod';
import type { Readers } from '../analysis/read/read-results.js';
import { callFacts, type Result } from '../analysis/read/result.js';
import { rowFacts } from '../analysis/read/row-facts.js';
import { gradeCall } from '../assertions/call.js';
import { groupBy } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import type { Suite } from '../core/suite.js';
import { CAP_SLACK } from '../promptfoo/outcome.js';
import { ROW_FORMAT } from './task-file.js';

// Protocol buffers' JSON leaves out empty lists and zeros, and writes 64-bit numbers as strings.
const amount = z.coerce.number().optional();
const requestSchema = z.object({
  contents: z
    .array(
      z.object({
        role: z.string().default(''),
        parts: z.array(z.object({ text: z.string().default('') })).default([]),
      }),
    )
    .default([]),
  metrics: z
    .object({
      inputTokens: amount,
      outputTokens: amount,
      inputTokensCostNanodollars: amount,
      outputTokensCostNanodollars: amount,
    })
    .default({}),
});
const runSchema = z.object({
  taskVersion: z.object({ name: z.string().default('unnamed'), definition: z.string().default('') }).prefault({}),
  modelVersion: z.object({ slug: z.string().optional() }).default({}),
  startTime: z.string().optional(),
  errorMessage: z.string().optional(),
  conversations: z
    .array(z.object({ id: z.string().default(''), requests: z.array(requestSchema).default([]) }))
    .default([]),
  get subruns() {
    return z.array(runSchema).optional();
  },
});
const rowSchema = z.object({
  attention: z.number(),
  metadata: z.record(z.string(), z.unknown()).transform(rowFacts),
  key: z.record(z.string(), z.unknown()),
  cap: z.number().optional(),
});

type Run = z.output<typeof runSchema>;
type Request = z.output<typeof requestSchema>;

function isKaggleRun(value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    ['taskVersion', 'modelVersion', 'conversations'].some((key) => key in value)
  );
}

/** A run file lists every row of its task, so a row with no reply is an error and none is missing. */
const WHOLE = { missing: [] };

const withSubruns = (run: Run): Run[] => [run, ...(run.subruns ?? []).flatMap(withSubruns)];

function textOf(request: Request | undefined, role: string): string {
  const content = request?.contents.findLast((each) => each.role.toUpperCase().endsWith(role));
  return content?.parts.map(({ text }) => text).join('') ?? '';
}

/** Whether a request got a reply. An empty one counts if the model spent its whole output cap on thinking. */
function isReply(request: Request, cap = Number.POSITIVE_INFINITY): boolean {
  return textOf(request, 'ASSISTANT').trim() !== '' || (request.metrics.outputTokens ?? 0) >= cap - CAP_SLACK;
}

function resultsOf(run: Run, model: string, source: string, suites: readonly Suite[]): Result[] {
  // A chat is named after its row, and a row that was tried again has several.
  const tries = groupBy(
    withSubruns(run).flatMap(({ conversations }) =>
      conversations.flatMap(({ id, requests }) => requests.map((request) => ({ id, request }))),
    ),
    ({ id }) => id.replace(/-[0-9a-f]{8}$/, ''),
  );
  return Array.from(run.taskVersion.definition.matchAll(/^ +r'(\{"attention":.*\})',\r?$/gm), (line): Result => {
    const { attention, metadata: row, key, cap } = rowSchema.parse(JSON.parse(line[1] as string));
    const suite = suites.find(({ name }) => name === row.suite);
    if (!suite)
      throw new InputError(
        `${source} is a run of the ${row.suite} suite, and holds no grades. Name that suite's file with --suite.`,
      );
    if (attention > ROW_FORMAT || row.protocol !== suite.protocol) {
      throw new InputError(
        `${source} was exported by a newer promptfoo-attention (protocol ${row.protocol}). Upgrade to read it.`,
      );
    }
    const chat = tries.get(row.id)?.findLast(({ request }) => isReply(request, cap));
    const prompt = textOf(chat?.request, 'USER');
    const output = textOf(chat?.request, 'ASSISTANT');
    const { inputTokens, outputTokens, ...costs } = chat?.request.metrics ?? {};
    const nanodollars = Object.values(costs).filter((cost) => cost !== undefined);
    const cost = nanodollars.length > 0 ? nanodollars.reduce((a, b) => a + b) / 1e9 : undefined;
    const failure = run.errorMessage?.trim().split('\n').at(-1);
    const problem = `The Kaggle run holds no reply to this row.${failure ? ` It ended with: ${failure}` : ''}`;
    const response = { output, cost, tokenUsage: { prompt: inputTokens, completion: outputTokens } };
    const call = { providerId: 'kaggle-task:', setup: { cap }, row: prompt, response };
    return {
      source,
      origin: WHOLE,
      callId: digest([model, run.startTime, chat?.id, row.id]),
      provider: model,
      prompt: 'kaggle',
      column: 0,
      line: 0,
      simulated: false,
      row,
      ...callFacts(call, chat ? gradeCall(suite, call, key) : { outcome: 'error', problem }),
    };
  });
}

/** Grades the replies in a downloaded run file again. The score that Kaggle stored is not used. */
function fromKaggleRun(value: unknown, source: string, suites: readonly Suite[]): Result[] {
  try {
    const top = runSchema.parse(value);
    const results = withSubruns(top).flatMap((run) =>
      resultsOf(run, run.modelVersion.slug ?? top.modelVersion.slug ?? 'unnamed', source, suites),
    );
    if (results.length > 0) return results;
    throw new InputError(
      `${source} is a run of another Kaggle benchmark, the task "${top.taskVersion.name}". Only runs of tasks from "promptfoo-attention kaggle export" can be read.`,
    );
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${source} is a damaged Kaggle run file. Download it again with "kaggle b t download".`);
  }
}

/** What a report needs to read promptfoo's results and Kaggle's runs of these suites. */
export function readersFor(suites: readonly Suite[]): Readers {
  return {
    suites,
    readOther: (value, source) => (isKaggleRun(value) ? fromKaggleRun(value, source, suites) : undefined),
  };
}
