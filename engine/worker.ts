// The worker's side of a command: promptfoo hooks that run a job inside `promptfoo eval`.
//
// Only promptfoo's command line loads a config in full, so a job runs in its beforeAll hook, on the loaded suite. When
// the job ends, the hook returns the rows for that eval to store. If the job had only one round, those rows are the round
// itself, and promptfoo asks them as in any eval. Otherwise they replay the rounds (see rounds.ts and replay.ts).
import { InputError } from '../core/input-error.js';
import type { HostResult, HostSuite } from '../promptfoo/host-suite.js';
import { isWorker, type JobOrder, SCHEDULER_SWITCH } from './messages.js';
import { replayedResult, restorePrompt } from './replay.js';
import { noteRoundResult } from './rounds.js';
import { type Job, NotApproved, nextMessage, type OpenSession, openSession, send } from './session.js';
import { isWorkerHook, workerHook } from './worker-hooks.js';

export interface WorkerHooks {
  beforeAll(context: { suite: HostSuite }): Promise<{ suite: HostSuite }>;
  afterEach(context: { result: HostResult }): { result: HostResult };
  afterAll(context: { suite: HostSuite; evalId: string; results: readonly unknown[] }): Promise<void>;
}

export type Jobs = Record<string, () => Promise<Job<never, unknown>>>;

function endWithCommand(): void {
  const end = (): never => process.exit(2);
  if (!process.connected) end();
  process.once('disconnect', end);
}

export function workerHooks(jobs: Jobs): WorkerHooks {
  let order: JobOrder | undefined;
  let session: OpenSession | undefined;
  /** The user's hooks, while they are kept off promptfoo's list. */
  let heldBack: string[] = [];
  /** The results of the worker's own eval, and not those of its rounds. */
  let rowsMade = 0;
  /** A replay must store every row, even if the rounds have used up the config's limit on the time of an eval. */
  let rowsToReplay = 0;

  async function runJob(suite: HostSuite, hooks: string[], { job, options, settings }: JobOrder): Promise<HostSuite> {
    const userHooks = hooks.filter((hook) => !isWorkerHook(hook));
    session = openSession(suite, settings, userHooks);
    try {
      const answer = await (await (jobs[job] as Jobs[string])())(session, options as never);
      const { suite: final, isReplay } = session.finalEval();
      if (isReplay) {
        // They have seen each of these rows in its round.
        heldBack = userHooks;
        rowsToReplay = final.tests?.length ?? 0;
        hooks.splice(0, hooks.length, workerHook('afterAll'), workerHook('afterEach'));
      }
      await send({ answer, rows: final.tests?.length ?? 0 });
      return final;
    } catch (error) {
      if (error instanceof InputError) await send({ refusal: error.message });
      else if (!(error instanceof NotApproved)) throw error;
      // An eval of no rows still ends with afterAll, where the user's hooks may stop what their beforeAll started.
      return { ...suite, tests: [], scenarios: [] };
    } finally {
      rowsMade = 0;
      process.channel?.unref();
    }
  }

  return {
    // promptfoo puts a command line's hooks before the config's. So the first call only adds a second one, at the end.
    async beforeAll({ suite }) {
      if (!isWorker() || session) return { suite };
      const hooks = suite.extensions as string[];
      if (order) return { suite: await runJob(suite, hooks, order) };
      endWithCommand();
      order = await nextMessage<JobOrder>();
      process.env[SCHEDULER_SWITCH] = order.scheduler;
      hooks.push(workerHook('beforeAll'), workerHook('afterEach'));
      return { suite };
    },

    afterEach({ result }) {
      rowsMade++;
      // This brings back any scores and metadata that the user's afterEach added in the round.
      const replayed = replayedResult(result.testCase);
      if (replayed) {
        restorePrompt(result, replayed);
        return { result: { ...replayed, response: result.response } };
      }
      session?.noteResult(result);
      noteRoundResult(result);
      return { result };
    },

    async afterAll({ suite, evalId, results }) {
      if (!isWorker()) return;
      await send({ evalId, hasLostRows: results.length < rowsMade || rowsMade < rowsToReplay });
      suite.extensions?.push(...heldBack.splice(0));
    },
  };
}
