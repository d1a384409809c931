import * as z from 'zod';
import type { Grade } from '../../assertions/grade.js';
import { gradeReply } from '../../assertions/promptfoo.js';
import { CAUSES } from '../../assertions/reading/read.js';
import { isCutOff } from '../../assertions/reading/reply.js';
import { SLIP_NAMES } from '../../assertions/slips/slip.js';
import { TIERS } from '../../assertions/tiers.js';
import { digest, PROTOCOL } from '../../generators/identity.js';
import { InputError } from '../../generators/input-error.js';
import type { Key } from '../../generators/row.js';
import { evidenceOf } from './evidence.js';
import { type Result, rowFactsSchema, storedGrade } from './result.js';

/** The parts of a promptfoo result that are read. Any may be missing from a file. */
export interface PromptfooResult {
  promptIdx?: number;
  testIdx?: number;
  provider?: { id?: string; label?: string };
  prompt?: { label?: string };
  vars?: { prompt?: unknown };
  testCase?: { metadata?: Record<string, unknown>; vars?: { prompt?: unknown }; assert?: Assertion[] };
  response?: {
    output?: unknown;
    error?: string;
    finishReason?: string;
    isRefusal?: boolean;
    cached?: boolean;
    cost?: number;
    tokenUsage?: { prompt?: number; completion?: number; total?: number };
    metadata?: { simulated?: boolean };
  } | null;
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
}

const PROVIDER_ERROR = 2;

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
});

const isOurs = (assertion?: Assertion): boolean => /:grade(Geometry|Distraction)$/.test(String(assertion?.value));
const count = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

/** Our assertion's own grade. The row's overall score could include a host config's assertions. */
function gradeIn({ gradingResult, failureReason }: PromptfooResult): Grade | undefined {
  if (failureReason === PROVIDER_ERROR) return undefined;
  const part = gradingResult?.componentResults?.find(({ assertion }) => isOurs(assertion));
  if (!part?.metadata || !('queries' in part.metadata)) return undefined;
  return gradeSchema.parse({ ...part.metadata, score: part.score, reason: part.reason });
}

function gradeAgain(raw: PromptfooResult, prompt: string, protocol: string, source: string): Grade | undefined {
  if (protocol !== PROTOCOL) {
    throw new InputError(
      `${source} holds protocol ${protocol}, and this version grades protocol ${PROTOCOL}. Leave out --rescore.`,
    );
  }
  const { output, error, ...rest } = raw.response ?? {};
  if (error || output === undefined || output === null) return undefined;
  const key = raw.testCase?.assert?.find(isOurs)?.config;
  if (!key)
    throw new InputError(`${source} was stored without its keys, so it cannot be graded again. Leave out --rescore.`);
  return gradeReply({ ...rest, output }, key as Key, prompt);
}

function convert(raw: PromptfooResult, source: string, { rescore }: ReadOptions): Result {
  const row = rowFactsSchema.parse(raw.testCase?.metadata);
  const { response } = raw;
  const prompt = String(raw.testCase?.vars?.prompt ?? raw.vars?.prompt ?? '');
  const grade = rescore ? gradeAgain(raw, prompt, row.protocol, source) : gradeIn(raw);
  const output = response?.output;
  const provider = String(raw.provider?.label || raw.provider?.id || 'unnamed');
  return {
    source,
    // JSON and JSONL copies of one run share no id, so a call is known by what it was and gave.
    callId: digest([provider, raw.prompt?.label, raw.promptIdx, raw.testIdx, row.id, raw.latencyMs, output, raw.error]),
    provider,
    prompt: String(raw.prompt?.label ?? ''),
    column: count(raw.promptIdx),
    line: count(raw.testIdx),
    simulated: response?.metadata?.simulated === true,
    row,
    grade: grade && storedGrade(grade),
    error: grade ? undefined : String(response?.error || raw.error || 'The provider gave no output.').slice(0, 500),
    cutOff: isCutOff(response?.finishReason) || (grade?.queries.some(({ cause }) => cause === 'truncated') ?? false),
    cached: response?.cached === true,
    promptTokens: count(response?.tokenUsage?.prompt),
    replyTokens: count(response?.tokenUsage?.completion),
    cost: typeof response?.cost === 'number' ? response.cost : undefined,
    evidence: grade && evidenceOf.bind(undefined, prompt, output, grade),
  };
}

/** One of promptfoo's results, or nothing if its row is not an attention row. */
export function fromPromptfoo(value: unknown, source: string, options: ReadOptions = {}): Result | undefined {
  const raw = value as PromptfooResult | null;
  const metadata = raw?.testCase?.metadata;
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

/**
 * promptfoo 0.121's --retry-errors spreads each provider over several columns. Where the run's config
 * shows that no two providers share a name, the columns are joined again.
 */
export function joinColumns(results: Result[], config: unknown): Result[] {
  const { providers } = (config ?? {}) as { providers?: unknown };
  const names = new Set(results.map(({ provider }) => provider));
  if (Array.isArray(providers) && providers.length === names.size) for (const result of results) result.column = 0;
  return results;
}
