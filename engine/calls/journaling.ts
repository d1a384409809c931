// Writes each paid reply and each grade to the run's journal. Under --resume, it also answers from there.
// promptfoo's own cache would not do: it can be off, custom providers do not use it, and it is written late.
import { factsIn } from '../../analysis/read/row-facts.js';
import { groupBy } from '../../core/groups.js';
import { digest } from '../../core/identity.js';
import { graderFault } from '../../promptfoo/graders.js';
import type { CallContext, HostGrade, HostResult, HostTest } from '../../promptfoo/host-suite.js';
import { fingerprint } from '../../promptfoo/provider-setup.js';
import { pickFields } from '../../promptfoo/records.js';
import { type Response, stopReason } from '../../promptfoo/response.js';
import { safeMessage } from '../../promptfoo/secrets.js';
import { appendToJournal, type JournalLine, readJournal } from '../journal/journal-file.js';
import { callState } from './call-state.js';
import { presetGrade } from './preset-grade.js';
import { releasedLine } from './released-journal.js';
import type { CallWrapper } from './wrap-calls.js';

export interface Journaling {
  wrapper: CallWrapper;
  /** Call it with each result. True if its grade was made now, and did not come from the journal. */
  keepGrade(result: HostResult): boolean;
}

/** The fields of a response that a grade, a report or one of promptfoo's assertions reads. */
const NEEDED = /^(output|error|isRefusal|cached|cost|tokenUsage|latencyMs|logProbs|guardrails|audio|video|images)$/;
/** What promptfoo records of an exchange itself, which can hold keys, cookies and prompts. */
const EXCHANGE = /^http$|header|cookie|session|request|prompt/i;

const withoutExchange = (metadata: object | undefined): Record<string, unknown> | undefined =>
  metadata && pickFields(metadata, (name) => !EXCHANGE.test(name));

function responseToKeep(response: Response): Response {
  const needed = pickFields(response, (name) => NEEDED.test(name));
  return { ...needed, finishReason: stopReason(response), metadata: withoutExchange(response.metadata) };
}

/** An assertion's provider and config can hold keys. */
function gradeToKeep({ assertion, componentResults, metadata, ...verdict }: HostGrade): HostGrade {
  return {
    ...verdict,
    assertion: assertion && pickFields(assertion, (name) => /^(type|value|metric|weight|threshold)$/.test(name)),
    componentResults: componentResults?.map(gradeToKeep),
    metadata: withoutExchange(metadata),
  };
}

/**
 * A row's id and its prompt stand for its request. Vars are left out, since a hook may put a new session in them each
 * time. But text that a run adds to a var counts, through `attentionInput`.
 */
function keyOf(identity: string, prompt: string, context: CallContext): string {
  const { test, prompt: template, repeatIndex = 0, attentionInput } = context;
  const settings = fingerprint({ id: '', label: template?.label, config: template?.config });
  return digest([identity, factsIn(test?.metadata)?.id, settings, repeatIndex, attentionInput]) + digest(prompt);
}

/** `env` is the config's. */
export function journaling(path: string, resumes: boolean, env: object): Journaling {
  const written = resumes ? readJournal(path) : [];
  const earlier = groupBy(written, ({ key }) => key);
  // Each command writes a header as it starts. A reply after the last one is fresh, even if its worker had to start again.
  const stale = new Set(
    written.slice(
      0,
      written.findLastIndex(({ attentionJournal }) => attentionJournal),
    ),
  );
  /** The calls whose grades are still to be written, by their copies of their tests. */
  const ungraded = new WeakMap<HostTest, string>();
  const graded = new WeakSet<HostTest>();
  const write = (line: JournalLine): void => {
    try {
      appendToJournal(path, line);
    } catch (error) {
      // A reply that is not plain data cannot be written, so a resumed run asks for it again.
      if (!(error instanceof TypeError)) throw error;
    }
  };
  // Two providers can have the same id, label and config, and each must get its own replies.
  const identities: string[] = [];

  const wrapper: CallWrapper = (call, entry, provider) => {
    const settings = fingerprint(entry);
    const identity = settings + identities.filter((other) => other === settings).length;
    identities.push(settings);

    return async (prompt, context = {}, options) => {
      const { test = {} } = context;
      const key = keyOf(identity, prompt, context);
      const lines = earlier.get(key) ?? [];
      const released = earlier.size > 0 && lines.length === 0;
      const line = released
        ? releasedLine(earlier, entry, [env, provider.env], prompt, context)
        : lines.findLast(({ response }) => response);
      const known =
        line?.response && callState(entry, prompt, context, line.response) === 'reply' ? line.response : undefined;
      const isStale = line !== undefined && stale.has(line);
      const grade = known && lines.at(-1)?.grade;
      if (grade) {
        presetGrade(test, grade);
        graded.add(test);
      }

      const response = known
        ? { ...structuredClone(known), ...(isStale && { cached: true }) }
        : await call(prompt, context, options);
      if (known || callState(entry, prompt, context, response) === 'reply') {
        const error = response.error && safeMessage(String(response.error), entry.id, entry.config);
        if (!known || released) write({ key, response: responseToKeep({ ...response, error }) });
        // Our own assertions are free, so only a user's own are worth keeping.
        if (!grade && factsIn(test.metadata)?.scoring) ungraded.set(test, key);
      }
      return response.cached ? { ...response, metadata: { ...response.metadata, attentionStale: true } } : response;
    };
  };

  const keepGrade: Journaling['keepGrade'] = ({ testCase, gradingResult }) => {
    const key = ungraded.get(testCase);
    if (key && gradingResult && !graderFault(gradingResult.componentResults))
      write({ key, grade: gradeToKeep(gradingResult) });
    return !graded.has(testCase);
  };
  return { wrapper, keepGrade };
}
