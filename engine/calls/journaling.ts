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
import { droppedFields, fieldMentions, readersOf } from './dropped-fields.js';
import { presetGrade } from './preset-grade.js';
import { releasedLine } from './released-journal.js';
import type { CallWrapper } from './wrap-calls.js';

export interface Journaling {
  wrapper: CallWrapper;
  /** Call it with each result. */
  keepGrade(result: HostResult): void;
}

/** The fields of a response that a grade, a report or one of promptfoo's assertions reads. */
const NEEDED = /^(output|error|isRefusal|cached|cost|tokenUsage|latencyMs|logProbs|guardrails|audio|video|images)$/;
/** What promptfoo records of an exchange itself, which can hold keys, cookies and prompts. */
const EXCHANGE = /^http$|header|cookie|session|request|prompt/i;

/** For a line that does not list what was left out of it. */
const USUALLY_DROPPED = ['raw', 'http'];

const withoutExchange = (metadata: object | undefined): Record<string, unknown> | undefined =>
  metadata && pickFields(metadata, (name) => !EXCHANGE.test(name));

function responseToKeep(response: Response): Response {
  const needed = pickFields(response, (name) => NEEDED.test(name));
  // A session's id is a secret, but a resumed run must still see that there was one.
  return {
    ...needed,
    sessionId: response.sessionId && 'hidden',
    finishReason: stopReason(response),
    metadata: withoutExchange(response.metadata),
  };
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
 * A call is known by its row, its prompt and the place of its provider. The run's inputs were checked before it was
 * resumed, so whatever else differs is no change to the application: a new key, a session, or the time in a prompt.
 */
function keyOf(provider: number, { test, prompt, repeatIndex = 0, attentionInput }: CallContext): string {
  const template = fingerprint({ id: '', label: prompt?.label, config: prompt?.config });
  return digest([provider, factsIn(test?.metadata)?.id, template]) + digest([repeatIndex, attentionInput]);
}

/** The marks are for a report, whose gate takes no resumed reply unasked, and for `show`. */
function replayOf(line: JournalLine, prompt: string, isStale: boolean): Response {
  const response = structuredClone(line.response as Response);
  const metadata = { ...response.metadata };
  if (isStale) metadata.attentionResumed = true;
  if (line.prompt && line.prompt !== digest(prompt)) metadata.attentionSentOtherText = true;
  return { ...response, metadata, ...(isStale && { cached: true }) };
}

function writeLine(path: string, line: JournalLine): void {
  try {
    appendToJournal(path, line);
  } catch (error) {
    // A reply that is not plain data cannot be written, so a resumed run asks for it again.
    if (!(error instanceof TypeError)) throw error;
  }
}

export interface JournalUse {
  path: string;
  resumes: boolean;
  /** The config's `env`. */
  env: object;
  /** The config's folder. */
  folder: string;
  /** Called with each reply that the journal gives. */
  onReplay(response: Response): void;
}

export function journaling({ path, resumes, env, folder, onReplay }: JournalUse): Journaling {
  const written = resumes ? readJournal(path) : [];
  const byKey = groupBy(written, ({ key }) => key);
  // Each command writes a header as it starts. A reply after the last one is fresh, even if its worker had to start again.
  const lastHeader = written.findLastIndex(({ attentionJournal }) => attentionJournal);
  const stale = new Set(written.slice(0, lastHeader));
  /** The calls whose grades are still to be written, by their copies of their tests. */
  const ungraded = new WeakMap<HostTest, JournalLine>();
  const mentions = fieldMentions(folder);
  let providers = 0;

  const wrapper: CallWrapper = (call, entry, provider) => {
    const place = providers++;
    return async (prompt, context = {}, options) => {
      const { test = {} } = context;
      const facts = factsIn(test.metadata);
      const address = { key: keyOf(place, context), axis: String(facts?.axis) };
      const lines = byKey.get(address.key) ?? [];
      const released =
        resumes && lines.length === 0 ? releasedLine(byKey, entry, [env, provider.env], prompt, context) : undefined;
      const line = released ?? lines.findLast(({ response }) => response);
      const isReply = (response: Response): boolean => callState(entry, prompt, context, response) === 'reply';
      const savedGrade = lines.at(-1)?.grade;
      const isUsable =
        line?.response &&
        isReply(line.response) &&
        !mentions(readersOf(test, provider, { isGraded: Boolean(savedGrade) }), line.dropped ?? USUALLY_DROPPED);
      const known = isUsable ? replayOf(line, prompt, stale.has(line)) : undefined;
      const response = known ?? (await call(prompt, context, options));
      if (!known && !isReply(response)) return response;

      if (known) onReplay(known);
      const error = response.error && safeMessage(String(response.error), entry.id, entry.config);
      if (!known || released) {
        const kept = responseToKeep({ ...response, error });
        const dropped = known ? undefined : droppedFields(response, kept);
        writeLine(path, { ...address, prompt: digest(prompt), response: kept, dropped });
      }
      if (known && savedGrade) presetGrade(test, savedGrade);
      // Our own assertions are free, so only the grades of a user's own are worth keeping.
      else if (facts?.scoring) ungraded.set(test, address);
      return response.cached ? { ...response, metadata: { ...response.metadata, attentionStale: true } } : response;
    };
  };

  const keepGrade: Journaling['keepGrade'] = ({ testCase, gradingResult }) => {
    const address = ungraded.get(testCase);
    if (address && gradingResult && !graderFault(gradingResult.componentResults))
      writeLine(path, { ...address, grade: gradeToKeep(gradingResult) });
  };
  return { wrapper, keepGrade };
}
