import * as z from 'zod';
import { type GradedCall, gradeCall, withGrade } from '../../assertions/call.js';
import { CAUSES } from '../../assertions/reading/read.js';
import { SLIP_NAMES } from '../../assertions/slips/slip.js';
import { TIERS } from '../../assertions/tiers.js';
import { digest, PROTOCOL } from '../../generators/identity.js';
import { InputError } from '../../generators/input-error.js';
import type { Key } from '../../generators/row.js';
import { type Call, endingOf, isFailure, OUTCOMES } from '../../host/outcome.js';
import { nameOf, type Setup } from '../../host/provider-setup.js';
import { count, type Response } from '../../host/response.js';
import { callFacts, type Result, rowFactsSchema } from './result.js';

/** The parts of a promptfoo result that are read. Any may be missing from a file. */
export interface PromptfooResult {
  promptIdx?: number;
  testIdx?: number;
  provider?: { id?: string; label?: string };
  prompt?: { label?: string; raw?: string };
  vars?: { prompt?: unknown };
  testCase?: { metadata?: Record<string, unknown>; vars?: { prompt?: unknown }; assert?: Assertion[] };
  response?: Response | null;
  gradingResult?: {
    componentResults?: { assertion?: Assertion; score?: number; reason?: string; metadata?: object }[];
  } | null;
  error?: string | null;
  failureReason?: number;
  latencyMs?: number;
}

interface Assertion {
  value?: unknown;
  config?: object;
}

export interface ReadOptions {
  /** Grade the stored replies again. */
  rescore?: boolean | undefined;
  /** From the run's config, by the provider's name. It stands in where a result has no grade that carries one. */
  setups?: ReadonlyMap<string, Setup> | undefined;
}

const PROVIDER_ERROR = 2;
const STRIPPED_OUTPUT = '[output stripped]';
const STRIPPED_PROMPT = '[prompt stripped]';

const gradeSchema = z.object({
  score: z.number().min(0).max(1),
  reason: z.string(),
  queries: z.array(
    z.object({
      id: z.string(),
      tier: z.enum(TIERS),
      key: z.union([z.array(z.number()), z.number(), z.string()]),
      cause: z.enum(CAUSES).optional(),
      slip: z.enum(SLIP_NAMES).optional(),
    }),
  ),
  // The grades of the first release have none of these.
  outcome: z.enum(OUTCOMES).optional(),
  problem: z.string().optional(),
  setup: z
    .object({ cap: z.number(), window: z.number(), dropsPrompt: z.boolean(), digest: z.string() })
    .partial()
    .optional(),
});

type RecordedGrade = z.output<typeof gradeSchema>;

const isOurs = (assertion?: Assertion): boolean => /:grade(Geometry|Distraction)$/.test(String(assertion?.value));

export const isAttentionTest = (test: PromptfooResult['testCase']): boolean =>
  Array.isArray(test?.assert) && test.assert.some(isOurs);

function stripped(source: string, what: string, setting: string, remedy = ''): InputError {
  return new InputError(
    `${source} has no ${what}, because PROMPTFOO_STRIP_${setting} was set. Unset it and run the eval again${remedy}.`,
  );
}

/** Our assertion's own grade. The row's overall score could include a host config's assertions. */
function gradeIn({ gradingResult, failureReason }: PromptfooResult): RecordedGrade | undefined {
  if (failureReason === PROVIDER_ERROR) return undefined;
  const part = gradingResult?.componentResults?.find(({ assertion }) => isOurs(assertion));
  if (!part?.metadata || !('queries' in part.metadata)) return undefined;
  return gradeSchema.parse({ ...part.metadata, score: part.score, reason: part.reason });
}

function callIn(raw: PromptfooResult, setup: Setup | undefined): Call {
  const response = raw.response ?? {};
  // A call that threw has its error beside the response, where an ordinary miss has its reason.
  const threw = raw.failureReason === PROVIDER_ERROR && (!raw.response || (response.output ?? undefined) !== undefined);
  return {
    providerId: String(raw.provider?.id ?? ''),
    setup: setup ?? {},
    row: String(raw.testCase?.vars?.prompt ?? raw.vars?.prompt ?? ''),
    sent: !raw.response || raw.prompt?.raw === STRIPPED_PROMPT ? undefined : raw.prompt?.raw,
    response: threw ? { ...response, error: response.error || raw.error || undefined } : response,
  };
}

function gradeAgain(call: Call, key: Key | undefined, protocol: string, source: string): GradedCall {
  if (protocol !== PROTOCOL) {
    throw new InputError(
      `${source} holds protocol ${protocol}, and this version grades protocol ${PROTOCOL}. Leave out --rescore.`,
    );
  }
  if (call.response.output === STRIPPED_OUTPUT)
    throw stripped(source, 'replies', 'RESPONSE_OUTPUT', ', or leave out --rescore');
  if (!key)
    throw new InputError(`${source} was stored without its keys, so it cannot be graded again. Leave out --rescore.`);
  return gradeCall(call, key);
}

/** The recorded grade, unless the call's signals show that it is missing or blames the model unfairly. */
function asRecorded(call: Call, key: Key | undefined, grade: RecordedGrade | undefined, source: string): GradedCall {
  if (grade?.outcome) {
    const { outcome, problem } = grade;
    return isFailure(outcome) ? { outcome, problem } : { outcome, grade };
  }
  const ending = endingOf(call);
  if (isFailure(ending.outcome)) return ending;
  const { output, error } = call.response;
  if (!grade && !error && (output ?? undefined) !== undefined)
    throw stripped(source, 'grades', 'GRADING_RESULT', ', or use "report --rescore"');
  const doubtful = !grade || ending.outcome === 'cut off' || ending.nearCap || ending.declined;
  if (doubtful && key && output !== STRIPPED_OUTPUT) return gradeCall(call, key, ending);
  return grade ? withGrade(ending.outcome, grade) : { outcome: 'error', problem: error };
}

function convert(raw: PromptfooResult, source: string, { rescore, setups }: ReadOptions): Result {
  const row = rowFactsSchema.parse(raw.testCase?.metadata);
  const provider = String(nameOf(raw.provider ?? {}));
  const recorded = gradeIn(raw);
  const call = callIn(raw, recorded?.setup ?? setups?.get(provider));
  const key = raw.testCase?.assert?.find(isOurs)?.config as Key | undefined;
  const { output, metadata } = call.response;
  return {
    source,
    // JSON and JSONL copies of one run share no id, so a call is known by what it was and gave.
    callId: digest([provider, raw.prompt?.label, raw.promptIdx, raw.testIdx, row.id, raw.latencyMs, output, raw.error]),
    provider,
    prompt: String(raw.prompt?.label ?? ''),
    column: count(raw.promptIdx),
    line: count(raw.testIdx),
    simulated: metadata?.simulated === true,
    row,
    ...callFacts(call, rescore ? gradeAgain(call, key, row.protocol, source) : asRecorded(call, key, recorded, source)),
  };
}

/** One of promptfoo's results, or nothing if its row is not an attention row. */
export function fromPromptfoo(value: unknown, source: string, options: ReadOptions = {}): Result | undefined {
  const raw = value as PromptfooResult | null;
  const metadata = raw?.testCase?.metadata;
  if (!metadata && isAttentionTest(raw?.testCase)) throw stripped(source, 'row metadata', 'METADATA');
  if (!raw || metadata?.protocol === undefined || !rowFactsSchema.shape.suite.safeParse(metadata.suite).success)
    return undefined;
  try {
    return convert(raw, source, options);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source} holds a damaged result for row ${String(metadata.id)}. Write the file again with promptfoo.`,
    );
  }
}
