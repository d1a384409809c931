// Converts one result, as promptfoo stores it, into a `Result`.
import * as z from 'zod';
import { type GradedCall, gradeCall, withGrade } from '../../assertions/call.js';
import { CAUSES, TIERS } from '../../core/grade.js';
import { digest } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { asPosition, POSITION_NAME } from '../../core/positions.js';
import type { Suite } from '../../core/suite.js';
import { PROVIDER_ERROR } from '../../promptfoo/host-suite.js';
import { type Call, endingOf, isFailure, OUTCOMES } from '../../promptfoo/outcome.js';
import { nameOf, type Setup } from '../../promptfoo/provider-setup.js';
import { count, failedStatus, type Response } from '../../promptfoo/response.js';
import { storedCalls } from './noted-calls.js';
import { ownTestCall, ownTestScored, promptfooScored, testTextsIn } from './own-assertions.js';
import { withReleasedParts } from './released-rows.js';
import { callFacts, type Result } from './result.js';
import { factsIn, isAdaptive, type RowFacts, rowFacts } from './row-facts.js';

/** The parts of a promptfoo result that are read. Any may be missing from a file. */
export interface PromptfooResult {
  promptIdx?: number;
  testIdx?: number;
  provider?: { id?: string; label?: string };
  prompt?: { label?: string; raw?: string };
  vars?: { prompt?: unknown };
  testCase?: { metadata?: Record<string, unknown>; vars?: { prompt?: unknown }; assert?: Assertion[] };
  response?: Response | null;
  score?: number;
  success?: boolean;
  gradingResult?: {
    reason?: string;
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
  /** Their graders are used for `rescore`, and where a stored grade is missing or may blame the model unfairly. */
  suites: readonly Suite[];
  /** Grade the stored replies again. */
  rescore?: boolean | undefined;
  /** Provider setups from the run's config, by name. The fallback for a result whose grade records no setup. */
  setups?: ReadonlyMap<string, Setup> | undefined;
  /** The run's config turned promptfoo's cache off. */
  isCacheOff?: boolean | undefined;
}

const BYTES_A_TOKEN = 4;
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
      slip: z.string().optional(),
      slipText: z.string().optional(),
      position: z.string().regex(POSITION_NAME).optional(),
    }),
  ),
  // The grades of the first release have none of these.
  parts: z.record(z.string(), z.number()).optional(),
  spanValue: z.number().optional(),
  outcome: z.enum(OUTCOMES).optional(),
  problem: z.string().optional(),
  setup: z
    .object({
      cap: z.number(),
      window: z.number(),
      dropsPrompt: z.boolean(),
      onlyText: z.boolean(),
      mayBeCached: z.boolean(),
      digest: z.string(),
    })
    .partial()
    .optional(),
});

type RecordedGrade = z.output<typeof gradeSchema>;

/** This package's assertion, or one that `defineSuite` made. */
function isOurs({ value, config = {} }: Assertion = {}): boolean {
  return (
    String(value).startsWith('package:promptfoo-attention:grade') ||
    (/:grade$/.test(String(value)) && 'passScore' in config)
  );
}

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
  return gradeSchema.parse(Object.assign({}, part.metadata, { score: part.score, reason: part.reason }));
}

function callIn(raw: PromptfooResult, setup: Setup | undefined): Call {
  const response = raw.response ?? {};
  const sent = !raw.response || raw.prompt?.raw === STRIPPED_PROMPT ? undefined : raw.prompt?.raw;
  // A call that threw has its message in `raw.error`. A failed assertion puts its reason there too, so check which it
  // is.
  const threw = raw.failureReason === PROVIDER_ERROR && (!raw.response || (response.output ?? undefined) !== undefined);
  return {
    providerId: String(raw.provider?.id ?? ''),
    setup: setup ?? {},
    row: String(
      raw.testCase?.vars?.prompt ?? raw.vars?.prompt ?? (raw.testCase?.metadata?.scoring ? sent : undefined) ?? '',
    ),
    sent,
    response: threw ? { ...response, error: response.error || raw.error || undefined } : response,
  };
}

/** A row's answer key, and the suite that can grade a reply against it. */
interface Grader {
  suite: Suite;
  key: object;
}

function gradeAgain(call: Call, row: RowFacts, { suite, key }: Partial<Grader>, source: string): GradedCall {
  if (!suite)
    throw new InputError(
      `${source} holds rows of the ${row.suite} suite. Name its file with --suite, or leave out --rescore.`,
    );
  if (row.protocol !== suite.protocol) {
    throw new InputError(
      `${source} holds protocol ${row.protocol}, and this version grades protocol ${suite.protocol}. Leave out --rescore.`,
    );
  }
  if (call.response.output === STRIPPED_OUTPUT)
    throw stripped(source, 'replies', 'RESPONSE_OUTPUT', ', or leave out --rescore');
  if (!key)
    throw new InputError(`${source} was stored without its keys, so it cannot be graded again. Leave out --rescore.`);
  return gradeCall(suite, call, key);
}

/** The recorded grade, unless it is missing or the way that the call ended shows that it blames the model unfairly. */
function asRecorded(
  call: Call,
  grade: RecordedGrade | undefined,
  { suite, key }: Partial<Grader>,
  source: string,
): GradedCall {
  // The grades of earlier releases took the body of a failed HTTP response for a reply.
  if (grade?.outcome && !failedStatus(call.response)) {
    const { outcome, problem } = grade;
    return isFailure(outcome) ? { outcome, problem } : { outcome, grade };
  }
  const ending = endingOf(call);
  if (isFailure(ending.outcome)) return ending;
  const { output, error } = call.response;
  if (!grade && !error && (output ?? undefined) !== undefined)
    throw stripped(source, 'grades', 'GRADING_RESULT', ', or use "report --rescore"');
  const doubtful = !grade || ending.outcome === 'cut off' || ending.nearCap || ending.declined;
  if (doubtful && suite && key && output !== STRIPPED_OUTPUT) return gradeCall(suite, call, key, ending);
  return grade ? withGrade(ending.outcome, grade) : promptfooScored({ score: 0 }, call);
}

function convert(
  raw: PromptfooResult,
  facts: Record<string, unknown>,
  source: string,
  { suites, rescore, setups, isCacheOff }: ReadOptions,
): Result {
  // What was added to a user's test is known only at its call, so the reply has it.
  const attentionSize = raw.response?.metadata?.attentionSize;
  const row = rowFacts(attentionSize ? { ...facts, attentionSize } : facts);
  const provider = String(nameOf(raw.provider ?? {}));
  const recorded = gradeIn(raw);
  const asked = callIn(raw, recorded?.setup ?? setups?.get(provider));
  // A call that threw has no record of the turns added to it, so its prompt is padded to at least its load in tokens.
  const filledIn = (): string => (raw.prompt?.raw ?? '').padEnd(raw.response ? 0 : BYTES_A_TOKEN * row.load);
  const call = row.sourceTest === undefined ? asked : ownTestCall(asked, filledIn());
  const grader = {
    suite: suites.find(({ name }) => name === row.suite),
    key: raw.testCase?.assert?.find(isOurs)?.config,
  };
  const graded = (): GradedCall => {
    if (row.sourceTest !== undefined) return ownTestScored(raw, call, row.load, asPosition(facts.position));
    if (facts.scoring === 'promptfoo') return promptfooScored(raw, call);
    if (rescore) return gradeAgain(call, row, grader, source);
    return asRecorded(call, recorded && withReleasedParts(row.suite, recorded), grader, source);
  };
  const { output, metadata } = call.response;
  return {
    source,
    // JSON and JSONL copies of one run share no id, so a call is identified by a digest of its inputs and outputs.
    callId: digest([provider, raw.prompt?.label, raw.promptIdx, raw.testIdx, row.id, raw.latencyMs, output, raw.error]),
    provider,
    prompt: String(raw.prompt?.label ?? ''),
    promptIsText: Boolean(raw.prompt?.raw) && raw.prompt?.label === raw.prompt?.raw,
    column: count(raw.promptIdx),
    listedAt: count(raw.promptIdx),
    line: count(raw.testIdx),
    simulated: metadata?.simulated === true,
    row,
    latencyMs: typeof raw.latencyMs === 'number' ? raw.latencyMs : undefined,
    testTexts: row.sourceTest === undefined ? undefined : testTextsIn(raw, call),
    toolCalls: storedCalls(raw.testCase),
    mayBeCached: !isCacheOff && call.setup.mayBeCached,
    ...callFacts(call, graded()),
    // Span files of earlier releases mark every reply as cached, so a search's old replies have a separate flag.
    ...(isAdaptive(row) && { cached: metadata?.attentionStale === true }),
  };
}

/** One of promptfoo's results, or nothing if its row is not an attention row. */
export function fromPromptfoo(value: unknown, source: string, options: ReadOptions): Result | undefined {
  const raw = value as PromptfooResult | null;
  if (!raw?.testCase?.metadata && isAttentionTest(raw?.testCase)) throw stripped(source, 'row metadata', 'METADATA');
  const metadata = factsIn(raw?.testCase?.metadata);
  if (!raw || !metadata) return undefined;
  try {
    return convert(raw, metadata, source, options);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source} holds a damaged result for row ${String(metadata.id)}. Write the file again with promptfoo.`,
    );
  }
}
