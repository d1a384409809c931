// What promptfoo hands to hooks and providers once it has loaded a config. Only the fields that we use are named.
import type { LoadedProvider } from './provider-setup.js';
import type { Response } from './response.js';

export type Vars = Record<string, unknown>;

export interface HostAssertion {
  type?: string;
  value?: unknown;
  provider?: unknown;
  assert?: HostAssertion[];
}

/** promptfoo's verdict on one reply, or that of one assertion. */
export interface HostGrade {
  pass?: boolean;
  score?: number;
  reason?: string;
  assertion?: HostAssertion | undefined;
  componentResults?: HostGrade[] | undefined;
  tokensUsed?: Response['tokenUsage'];
  metadata?: Record<string, unknown> | undefined;
}

/** During an eval, each call gets a separate copy of its test, which the provider, assertions and hooks all share. */
export interface HostTest {
  description?: string | undefined;
  vars?: Vars | undefined;
  assert?: HostAssertion[] | undefined;
  assertScoringFunction?: unknown;
  threshold?: number | undefined;
  metadata?: Record<string, unknown> | undefined;
  options?: Record<string, unknown> | undefined;
  prompts?: string[] | undefined;
  providers?: string[] | undefined;
  provider?: unknown;
  providerOutput?: unknown;
}

export interface HostPrompt {
  id?: string;
  label: string;
  raw: string;
  config?: unknown;
  function?: ((context: { vars: Vars; provider?: unknown }) => unknown) | undefined;
}

export interface CallContext {
  vars?: Vars;
  test?: HostTest;
  prompt?: { label?: string; config?: unknown };
  repeatIndex?: number;
  bustCache?: boolean;
  /** Not promptfoo's: a digest of the items that a stress run added to this call. */
  attentionInput?: string;
  /** Not promptfoo's: messages to send one by one before this one, in the same session. */
  attentionEarlier?: readonly string[] | undefined;
}

export type CallApi = (
  prompt: string,
  context?: CallContext,
  options?: { abortSignal?: AbortSignal },
) => Promise<Response>;

export interface HostProvider extends LoadedProvider {
  callApi: CallApi;
  env?: object | undefined;
  delay?: number | undefined;
  transform?: unknown;
  /** The prompts that it runs, by label. */
  prompts?: string[] | undefined;
}

export interface HostSuite {
  prompts: HostPrompt[];
  providers: HostProvider[];
  tests?: HostTest[] | undefined;
  scenarios?: { config: HostTest[]; tests?: HostTest[] }[] | undefined;
  defaultTest?: HostTest | undefined;
  nunjucksFilters?: Record<string, (...args: unknown[]) => unknown> | undefined;
  providerPromptMap?: Record<string, string[]> | undefined;
  /** The hooks. promptfoo reads this very list again at every step, so a change to it takes effect at once. */
  extensions?: string[] | undefined;
  /** The config's folder. promptfoo 0.121 leaves it out. */
  basePath?: string;
}

/** One call's result, as the afterEach hook gets it. */
export interface HostResult {
  testCase: HostTest;
  /** The test's vars once their files were loaded. */
  vars?: Vars;
  provider: { id?: string; label?: string | undefined };
  prompt: { label: string; raw: string };
  response?: Response | undefined;
  gradingResult?: HostGrade | null | undefined;
  error?: string | undefined;
  failureReason?: number;
  namedScores?: Record<string, number>;
  metadata?: Record<string, unknown> | undefined;
}

/** The `failureReason` of a call that gave no reply to grade. */
export const PROVIDER_ERROR = 2;
