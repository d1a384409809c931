// What a job has to work with inside the worker: the loaded suite, a line to its command, and the one runner.
import { once } from 'node:events';
import { setupsOf } from '../analysis/read/columns.js';
import { fromPromptfoo } from '../analysis/read/promptfoo-result.js';
import { sum } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import { countTokens } from '../core/tokens.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import { hideGraderSecrets } from '../promptfoo/grader-secrets.js';
import type { HostResult, HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { outputText, usageOf } from '../promptfoo/response.js';
import { openMeter } from './calls/budget.js';
import { gradeInTurn } from './calls/grade-in-turn.js';
import { journaling } from './calls/journaling.js';
import { withRetry } from './calls/retry.js';
import { type CallWrapper, withSpareFacts, wrapCalls } from './calls/wrap-calls.js';
import type { Runner } from './drive.js';
import type { Plan, PlanReply, WorkerMessage } from './messages.js';
import { replaySuite } from './replay.js';
import { askRound } from './rounds.js';

/** How a job's trials become promptfoo tests. */
export interface TrialRows<Trial> {
  /** The prompts, providers and defaults that the tests run with. */
  suite: HostSuite;
  testOf(trial: Trial): HostTest;
  size(trial: Trial): number;
  /** The benchmark suites whose rows these are, if any. */
  suites?: readonly Suite[];
}

export interface Session {
  /** The user's config as promptfoo has loaded it, after their own beforeAll hooks. */
  suite: HostSuite;
  settings: EvalSettings;
  tell(note: string): void;
  status(line: string): void;
  /**
   * Announces the run, and waits for the command to approve it. From then on every call goes through `wrappers`, then the
   * journal, the budget and the retry. If the run is not approved, this throws and the job ends.
   */
  start(plan: Plan, wrappers?: readonly CallWrapper[]): Promise<void>;
  runner<Trial>(rows: TrialRows<Trial>): Runner<Trial>;
}

/** Runs in the worker. Its answer is sent to its command, as JSON. */
export type Job<Options, Answer> = (session: Session, options: Options) => Promise<Answer>;

export interface OpenSession extends Session {
  /** Call it with the result of every call that was made. */
  noteResult(result: HostResult): void;
  /** What the worker's own eval is to run, once the job has ended. */
  finalEval(): { suite: HostSuite; isReplay: boolean };
}

/** Ends a job whose command has not approved its plan. The command knows why. */
export class NotApproved extends Error {}

export const send = (message: WorkerMessage): Promise<unknown> =>
  new Promise((resolve) => process.send?.({ attention: message }, undefined, undefined, resolve));

export const nextMessage = async <T>(): Promise<T> => (await once(process, 'message'))[0];

/**
 * A result's tokens with its graders', as they were reported, or else as we count them. A reply from the journal counts
 * too, so that a resumed search meets its budget at the same point.
 */
function tokensOf({ response = {}, prompt, gradingResult }: HostResult): number {
  const reply = outputText(response.output);
  const call = usageOf(response).total || (reply === '' ? 0 : countTokens(prompt.raw + reply));
  return call + usageOf({ tokenUsage: gradingResult?.tokensUsed }).total;
}

export function openSession(suite: HostSuite, settings: EvalSettings, userHooks: readonly string[]): OpenSession {
  let noteResult: OpenSession['noteResult'] = () => undefined;
  let onlyRound: HostSuite | undefined;
  let roundSuite = suite;
  const asked: HostResult[] = [];

  const start: Session['start'] = async (plan, wrappers = []) => {
    const [{ approved }] = await Promise.all([nextMessage<PlanReply>(), send({ plan })]);
    if (!approved) throw new NotApproved();
    const meter = openMeter(approved.budget);
    // A budget is for the whole run, so what a resumed run has already paid counts too.
    const journal = journaling({
      path: approved.journal,
      resumes: approved.resumes,
      env: settings.env,
      onReplay: meter.count,
    });
    wrapCalls(suite.providers, [...wrappers, journal.wrapper, meter.wrapper, withRetry]);
    noteResult = (result) => {
      hideGraderSecrets(result);
      journal.keepGrade(result);
      meter.count(result.gradingResult?.tokensUsed);
      if (plan.calls) void send({ callEnded: true });
    };
  };

  const runner = <Trial>({ suite: given, testOf, size, suites = [] }: TrialRows<Trial>): Runner<Trial> => {
    const suiteFor = (trials: readonly Trial[]): HostSuite => {
      const round = { ...given, tests: trials.map(testOf).map(withSpareFacts), scenarios: [] };
      gradeInTurn(round);
      return round;
    };
    const reading = { suites, setups: setupsOf(given.providers) };
    return {
      size,
      run: async (trials) => {
        const round = await askRound(suiteFor(trials), userHooks, settings);
        roundSuite = given;
        asked.push(...round);
        const results = round.flatMap((result) => fromPromptfoo(result, 'This run', reading) ?? []);
        return { results, tokens: sum(round, tokensOf) };
      },
      runOnlyRound: (trials) => {
        onlyRound = suiteFor(trials);
      },
    };
  };

  return {
    suite,
    settings,
    tell: (note) => void send({ note }),
    status: (status) => void send({ status }),
    start,
    runner,
    noteResult: (result) => noteResult(result),
    finalEval: () => ({ suite: onlyRound ?? replaySuite(roundSuite, asked), isReplay: !onlyRound }),
  };
}
