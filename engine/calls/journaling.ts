// Writes each paid reply and each grade to the run's journal. Under --resume, it also answers from there.
// promptfoo's own cache would not do: it can be off, custom providers do not use it, and it is written late.
import { factsIn } from '../../analysis/read/row-facts.js';
import { groupBy } from '../../core/groups.js';
import { digest } from '../../core/identity.js';
import { graderFault } from '../../promptfoo/graders.js';
import type { CallContext, HostGrade, HostProvider, HostResult, HostTest } from '../../promptfoo/host-suite.js';
import { fingerprint, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import type { Response } from '../../promptfoo/response.js';
import { safeMessage } from '../../promptfoo/secrets.js';
import { appendToJournal, type JournalLine, readJournal } from '../journal/journal-file.js';
import { callState } from './call-state.js';
import { droppedFields, fieldMentions, readersOf } from './dropped-fields.js';
import { gradeToKeep, responseToKeep } from './kept-fields.js';
import { presetGrade } from './preset-grade.js';
import { releasedLine } from './released-journal.js';
import type { CallWrapper } from './wrap-calls.js';

export interface Journaling {
  wrapper: CallWrapper;
  /** Call it with each result. */
  keepGrade(result: HostResult): void;
}

interface Call {
  /** The fields that each of its lines starts with. */
  address: { key: string; axis: string };
  entry: ProviderEntry;
  provider: HostProvider;
  prompt: string;
  context: CallContext;
}

interface Saved {
  response: Response;
  grade: HostGrade | undefined;
  /** It is from the journal of an earlier release. */
  isReleased: boolean;
}

const ASKED_AGAIN =
  'Some saved replies are paid for again. Your transforms or assertions may read their HTTP details or raw bodies, which a journal does not keep.';

/** For a line that does not list what was left out of it. */
const USUALLY_DROPPED = ['raw', 'http'];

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

function replyLine({ address, entry, prompt }: Call, response: Response): JournalLine {
  const error = response.error && safeMessage(String(response.error), entry.id, entry.config);
  const kept = responseToKeep({ ...response, error });
  return { ...address, prompt: digest(prompt), response: kept, dropped: droppedFields(response, kept) };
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
  tell(note: string): void;
}

export function journaling({ path, resumes, env, folder, onReplay, tell }: JournalUse): Journaling {
  const written = resumes ? readJournal(path) : [];
  const byKey = groupBy(written, ({ key }) => key);
  // Each command writes a header as it starts. A reply after the last one is fresh, even if its worker had to start again.
  const lastHeader = written.findLastIndex(({ attentionJournal }) => attentionJournal);
  const stale = new Set(written.slice(0, lastHeader));
  /** The calls whose grades are still to be written, by their copies of their tests. */
  const ungraded = new WeakMap<HostTest, JournalLine>();
  const mentions = fieldMentions(folder);
  let providers = 0;
  let hasAskedAgain = false;

  /** What the journal holds of a call, if that can stand in for asking it again. */
  function savedFor({ address, entry, provider, prompt, context }: Call): Saved | undefined {
    const lines = byKey.get(address.key) ?? [];
    const released =
      resumes && lines.length === 0 ? releasedLine(byKey, entry, [env, provider.env], prompt, context) : undefined;
    const line = released ?? lines.findLast(({ response }) => response);
    if (!line?.response || callState(entry, prompt, context, line.response) !== 'reply') return undefined;
    const grade = lines.at(-1)?.grade;
    const readers = readersOf(context.test ?? {}, provider, { isGraded: Boolean(grade) });
    if (mentions(readers, line.dropped ?? USUALLY_DROPPED)) {
      if (!hasAskedAgain) tell(ASKED_AGAIN);
      hasAskedAgain = true;
      return undefined;
    }
    return { response: replayOf(line, prompt, stale.has(line)), grade, isReleased: Boolean(released) };
  }

  const wrapper: CallWrapper = (ask, entry, provider) => {
    const place = providers++;
    return async (prompt, context = {}, options) => {
      const { test = {} } = context;
      const facts = factsIn(test.metadata);
      const address = { key: keyOf(place, context), axis: String(facts?.axis) };
      const call = { address, entry, provider, prompt, context };
      const saved = savedFor(call);
      const response = saved?.response ?? (await ask(prompt, context, options));
      if (saved) {
        onReplay(response);
        // An earlier release's line is written again under today's key. Nobody knows what it left out.
        if (saved.isReleased) writeLine(path, { ...replyLine(call, response), dropped: undefined });
      } else {
        if (callState(entry, prompt, context, response) !== 'reply') return response;
        writeLine(path, replyLine(call, response));
      }
      if (saved?.grade) presetGrade(test, saved.grade);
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
