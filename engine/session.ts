// What a job has to work with inside the worker: the loaded suite, a line to its command, and the one runner.

import { once } from 'node:events';
import { isInDollars } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import { hideGraderSecrets } from '../promptfoo/grader-secrets.js';
import type { HostResult, HostSuite } from '../promptfoo/host-suite.js';
import { OVER_BUDGET } from '../promptfoo/outcome.js';
import { openMeter } from './calls/budget.js';
import { gradeInTurn } from './calls/grade-in-turn.js';
import { journaling } from './calls/journaling.js';
import { withPricedGraders } from './calls/priced-graders.js';
import { withRetry } from './calls/retry.js';
import { inSession } from './calls/sessions.js';
import { type CallWrapper, wrapCalls } from './calls/wrap-calls.js';
import { type Conclusion, concluded } from './conclusion.js';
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
  /** Says why the rounds stopped, which is stored with their rows. */
  conclude(conclusion: Conclusion): void;
  /** What providers have reported so far. Graders count only under a budget in dollars. */
  dollars(): number;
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
  let meter = openMeter(0);
  let countsCost = false;
  /** What graders have cost since the last result. */
  let graderDollars = 0;
  let onlyRound: HostSuite | undefined;
  let askedSuite = suite;
  let asked: HostResult[] = [];
  const tell: Session['tell'] = (note) => void send({ note });

  const start: Session['start'] = async (plan, wrappers = []) => {
    const [{ approved }] = await Promise.all([nextMessage<PlanReply>(), send({ plan })]);
    if (!approved) throw new NotApproved();
    meter = openMeter(approved.budget);
    countsCost = isInDollars(approved.budget);
    // A budget is for the whole run, so what a resumed run has already paid counts too.
    const journal = journaling({
      path: approved.journal,
      resumes: approved.resumes,
      env: settings.env,
      folder: settings.folder,
      onReplay: meter.count,
      tell,
    });
    wrapCalls(suite.providers, [...wrappers, journal.wrapper, inSession, meter.wrapper, withRetry]);
    noteResult = (result) => {
      const { gradingResult: grade } = result;
      hideGraderSecrets(result);
      // A grade from the journal brings what graders were paid for it. A fresh one takes that to the journal.
      const paidBefore = Number(grade?.metadata?.attentionCost ?? 0);
      meter.count({ tokenUsage: grade?.tokensUsed, cost: paidBefore });
      if (grade && graderDollars > 0 && !paidBefore) {
        grade.metadata = { ...grade.metadata, attentionCost: graderDollars };
        graderDollars = 0;
      }
      journal.keepGrade(result);
      if (plan.calls) void send({ callEnded: true });
    };
  };

  const beforeRound = async (round: HostSuite): Promise<HostSuite> => {
    gradeInTurn(round, countsCost);
    if (!countsCost) return round;
    return withPricedGraders(round, settings.folder, (grader, response) => {
      graderDollars += meter.price(grader, response);
    });
  };

  /** A run that has rows to store is stopped instead, so that they are not lost. */
  function refuseUnpriced(name: string): void {
    const message = `A budget in dollars cannot be kept, because ${name} reports no cost. Give the budget in tokens, such as 500k. A provider of your own can return \`cost\`.`;
    if (asked.length === 0) throw new InputError(message);
    tell(message);
  }

  const runner = <Trial>(rows: TrialRows<Trial>): Runner<Trial> => {
    const { size, run } = roundRunner(rows, userHooks, settings, {
      before: beforeRound,
      after(results) {
        const unpriced = meter.unpriced();
        if (unpriced) refuseUnpriced(unpriced);
        if (rows.isDiagnostic) return results;
        const made = results.filter(({ response }) => response?.error !== OVER_BUDGET);
        askedSuite = rows.suite;
        asked = asked.concat(made);
        return made;
      },
    });
    return {
      size,
      async run(trials) {
        const before = meter.dollars();
        return { ...(await run(trials)), dollars: meter.dollars() - before };
      },
      runOnlyRound(trials) {
        onlyRound = roundSuite(rows, trials);
        gradeInTurn(onlyRound);
      },
    };
  };

  return {
    suite,
    settings,
    tell,
    status: (status) => void send({ status }),
    soFar: (soFar) => void send({ soFar }),
    start,
    runner,
    conclude(conclusion) {
      asked = concluded(asked, conclusion);
    },
    dollars: () => meter.dollars(),
    noteResult: (result) => noteResult(result),
    finalEval: () => ({ suite: onlyRound ?? replaySuite(askedSuite, asked), isReplay: !onlyRound }),
  };
}
