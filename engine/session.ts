// What a job has to work with inside the worker: the loaded suite, a line to its command, and the one runner.
import { once } from 'node:events';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import { hideGraderSecrets } from '../promptfoo/grader-secrets.js';
import type { HostResult, HostSuite } from '../promptfoo/host-suite.js';
import { openMeter } from './calls/budget.js';
import { gradeInTurn } from './calls/grade-in-turn.js';
import { journaling } from './calls/journaling.js';
import { withRetry } from './calls/retry.js';
import { inSession } from './calls/sessions.js';
import { type CallWrapper, wrapCalls } from './calls/wrap-calls.js';
import type { Runner } from './drive.js';
import type { Plan, PlanReply, WorkerMessage } from './messages.js';
import { replaySuite } from './replay.js';
import { roundRunner, roundSuite, type TrialRows } from './runner.js';

export interface Session {
  /** The user's config as promptfoo has loaded it, after their own beforeAll hooks. */
  suite: HostSuite;
  settings: EvalSettings;
  tell(note: string): void;
  status(line: string): void;
  soFar(answer: unknown): void;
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

export function openSession(suite: HostSuite, settings: EvalSettings, userHooks: readonly string[]): OpenSession {
  let noteResult: OpenSession['noteResult'] = () => undefined;
  let onlyRound: HostSuite | undefined;
  let askedSuite = suite;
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
    wrapCalls(suite.providers, [...wrappers, journal.wrapper, inSession, meter.wrapper, withRetry]);
    noteResult = (result) => {
      hideGraderSecrets(result);
      journal.keepGrade(result);
      meter.count(result.gradingResult?.tokensUsed);
      if (plan.calls) void send({ callEnded: true });
    };
  };

  const runner = <Trial>(rows: TrialRows<Trial>): Runner<Trial> => ({
    ...roundRunner(rows, userHooks, settings, {
      before: gradeInTurn,
      after(results) {
        if (rows.isDiagnostic) return;
        askedSuite = rows.suite;
        asked.push(...results);
      },
    }),
    runOnlyRound(trials) {
      onlyRound = roundSuite(rows, trials);
      gradeInTurn(onlyRound);
    },
  });

  return {
    suite,
    settings,
    tell: (note) => void send({ note }),
    status: (status) => void send({ status }),
    soFar: (soFar) => void send({ soFar }),
    start,
    runner,
    noteResult: (result) => noteResult(result),
    finalEval: () => ({ suite: onlyRound ?? replaySuite(askedSuite, asked), isReplay: !onlyRound }),
  };
}
