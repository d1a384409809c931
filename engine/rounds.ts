// Asks one round from inside a beforeAll hook, through promptfoo's `evaluate()`.
//
// An eval cannot be given more rows once it has started, so each round is a small eval of its own that is not stored.
// `evaluate()` would load a config differently from the command line, so it is given none. It gets the providers that
// are already loaded, and a hook hands it the rest of the loaded suite.
//
// The user's hooks have had their beforeAll, and will get their afterAll, from the eval around the rounds. So they are on
// a round's list of hooks only from its first row to its last.
import type { EvaluateTestSuite } from 'promptfoo';
import { InputError } from '../core/input-error.js';
import { type EvalSettings, usesCache } from '../promptfoo/eval-settings.js';
import {
  type HostPrompt,
  type HostProvider,
  type HostResult,
  type HostSuite,
  type HostTest,
  PROVIDER_ERROR,
} from '../promptfoo/host-suite.js';
import { importPromptfoo } from '../promptfoo/install.js';
import { withLibraryState } from '../promptfoo/library-state.js';
import { valueAt } from '../promptfoo/records.js';
import { makeRestartable } from '../promptfoo/restartable.js';
import { workerHook } from './worker-hooks.js';

interface Round {
  suite: HostSuite;
  /** promptfoo's list of this round's hooks. */
  hooks: string[];
  /** Those that join the list at the first row. */
  rowHooks: string[];
  results: Map<HostTest, HostResult>;
  /** The prompts that promptfoo loaded for the round's own small config. */
  shellPrompts?: HostPrompt[];
}

interface Step {
  test: HostTest;
  provider: HostProvider;
  prompt: HostPrompt;
}

/** promptfoo reaches hooks by their file, so they find the round here. */
let current: Round | undefined;

export function roundHook(step: string, given: { suite?: HostSuite }): { suite: HostSuite } | undefined {
  if (step === 'beforeAll' && current) current.shellPrompts = given.suite?.prompts ?? [];
  if (step === 'beforeEach') current?.hooks.push(...current.rowHooks.splice(0));
  return step === 'beforeAll' && current ? { suite: current.suite } : undefined;
}

/** Called with every result that reaches afterEach. */
export function noteRoundResult(result: HostResult): void {
  current?.results.set(result.testCase, result);
}

/** promptfoo calls no hook for a call that ran out of time. */
function timedOut({ test, provider, prompt }: Step): HostResult {
  return {
    testCase: test,
    provider: { id: provider.id(), label: provider.label },
    prompt: { label: prompt.label, raw: prompt.raw },
    error: 'The call timed out.',
    failureReason: PROVIDER_ERROR,
  };
}

async function evaluateRound(
  suite: HostSuite,
  userHooks: readonly string[],
  settings: EvalSettings,
  shellPrompt: unknown = { raw: '-', label: '-' },
): Promise<Round> {
  const { evaluate } = await importPromptfoo();
  const { folder, env, maxConcurrency, delay, timeoutMs, repeat } = settings;
  const hooks = [workerHook('roundHook')];
  const round: Round = { suite, hooks, rowHooks: [...userHooks, workerHook('afterEach')], results: new Map() };
  // promptfoo's own count takes in rows whose afterEach is still running.
  let done = 0;
  const progressCallback = (_count: number, total: number, _index: number, step: Step): void => {
    if (!round.results.has(step.test)) round.results.set(step.test, timedOut(step));
    if (++done === total) hooks.length = 0;
  };
  const shell = {
    providers: suite.providers,
    prompts: [shellPrompt],
    extensions: hooks,
    basePath: folder,
    env: valueAt(suite, 'env') ?? env,
  };
  // The library has its own copy of promptfoo's state, and with it the switch for the cache.
  const cache = usesCache(settings);
  const options = { maxConcurrency, delay, timeoutMs, repeat, cache, progressCallback, showProgressBar: false };

  suite.providers.forEach(makeRestartable);
  current = round;
  try {
    const state = { basePath: folder, config: { env: shell.env as object, defaultTest: suite.defaultTest } };
    await withLibraryState(state, () => evaluate(shell as unknown as EvaluateTestSuite, options as object));
    return round;
  } finally {
    current = undefined;
  }
}

export async function askRound(
  suite: HostSuite,
  userHooks: readonly string[],
  settings: EvalSettings,
): Promise<HostResult[]> {
  return [...(await evaluateRound(suite, userHooks, settings)).results.values()];
}

/** The prompts in a file of any kind that promptfoo takes. It exports no loader, so this is a round with no rows. */
export async function loadPrompts(path: string, settings: EvalSettings): Promise<HostPrompt[]> {
  const idle = { id: () => 'idle', callApi: async () => ({ output: '' }) };
  const empty = { providers: [idle], prompts: [{ raw: '-', label: '-' }], tests: [], scenarios: [] };
  const { shellPrompts = [] } = await evaluateRound(empty, [], settings, `file://${path}`).catch((error: Error) => {
    throw new InputError(`Cannot load the prompt in ${path}: ${error.message.split('\n')[0]}`);
  });
  return shellPrompts;
}
