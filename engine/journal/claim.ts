// Which journal a command writes to, and whether it may answer from it.
//
// Nobody can see that the application behind a URL or a script has changed, so a journal answers only under --resume.
// The journal of `--out run.json` is run.journal. While another run has that one, it is run.2.journal, and so on.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { kindOf } from '../../core/io/file-kinds.js';
import { isInUse, lock, lockOf } from '../../core/io/lock.js';
import { openOutput } from '../../core/io/output.js';
import { listed, plural } from '../../core/text.js';
import { appendToJournal, JOURNAL_VERSION, readJournal } from './journal-file.js';
import { changedInputs, type RunInputs } from './run-inputs.js';

export interface JournalRequest {
  out: string;
  inputs: RunInputs;
  resume: boolean;
  /** Forget any unfinished run. */
  afresh: boolean;
  /** If given, a fresh run replaces only these axes of a finished journal with the same inputs. */
  axes?: readonly string[] | undefined;
  /** The files that the command reads, which it must not overwrite. */
  reads: readonly unknown[];
  force?: boolean | undefined;
}

export interface ClaimedJournal {
  path: string;
  /** What to tell the user, if the run is resumed. */
  note?: string;
  /** Call it once the run is approved. Until then, no journal is changed. */
  start(): Promise<void>;
  /** It was started, and has not been removed. */
  hasStarted(): boolean;
  /** Keeps the replies for --resume, without stopping the next run. */
  markFinished(): void;
  remove(): void;
}

interface EarlierJournal {
  path: string;
  replies: number;
  /** Journals of earlier releases have none. */
  inputs: RunInputs | undefined;
  isUnfinished: boolean;
}

function journalsOf(stem: string): string[] {
  const isOfStem = (name: string): boolean =>
    name.startsWith(basename(stem)) && /^(\.\d+)?\.journal$/.test(name.slice(basename(stem).length));
  return readdirSync(dirname(stem))
    .filter(isOfStem)
    .map((name) => join(dirname(stem), name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile() && kindOf(path) === 'journal')
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
}

function summaryOf(path: string): EarlierJournal {
  const lines = readJournal(path);
  const header = lines.findLast(({ attentionJournal }) => attentionJournal);
  if (Number(header?.attentionJournal) > JOURNAL_VERSION)
    throw new InputError(`${path} is a journal from a newer promptfoo-attention. Upgrade, or choose another --out.`);
  const replies = lines.filter(({ response }) => response).length;
  return { path, replies, inputs: header?.inputs, isUnfinished: replies > 0 && !lines.at(-1)?.finished };
}

function toResume(
  earlier: readonly EarlierJournal[],
  inUse: readonly string[],
  stem: string,
  now: RunInputs,
): EarlierJournal {
  const changesIn = ({ inputs = now }: EarlierJournal): string[] => changedInputs(inputs, now);
  const match = earlier.find((journal) => changesIn(journal).length === 0);
  if (match && lock(match.path)) return match;
  const busy = match?.path ?? inUse[0];
  if (busy)
    throw new InputError(`Another run is writing ${busy}. Wait for it to end, or delete ${lockOf(busy)} if it has.`);
  const [latest] = earlier;
  if (!latest)
    throw new InputError(`There is no ${stem}.journal to resume. Give the --out of that run, or leave out --resume.`);
  throw new InputError(
    `${latest.path} cannot be resumed, because ${listed(changesIn(latest))} changed since it was written. Undo that, or start afresh with --no-cache in place of --resume.`,
  );
}

function firstFreeName(stem: string): string {
  for (let number = 1; ; number++) {
    const path = `${stem}${number > 1 ? `.${number}` : ''}.journal`;
    if (lock(path)) return path;
  }
}

/** The folder of `out` must exist. */
export async function claimJournal({
  out,
  inputs,
  resume,
  afresh,
  axes,
  reads,
  force,
}: JournalRequest): Promise<ClaimedJournal> {
  const stem = out.replace(/\.jsonl?$/i, '');
  const found = journalsOf(stem);
  const inUse = found.filter(isInUse);
  const earlier = found.filter((path) => !inUse.includes(path)).map(summaryOf);
  const unfinished = earlier.filter(({ isUnfinished }) => isUnfinished);
  if (unfinished[0] && !resume && !afresh)
    throw new InputError(
      `${unfinished[0].path} holds ${plural(unfinished[0].replies, 'paid call')} of a run that did not finish. Add --resume to go on with it, or --no-cache to start afresh.`,
    );

  const resumed = resume ? toResume(earlier, inUse, stem, inputs) : undefined;
  const path = resumed?.path ?? firstFreeName(stem);
  const file = await openOutput({ path, kind: 'journal', inputs: reads, force });
  const header = { attentionJournal: JOURNAL_VERSION, inputs };
  let hasStarted = false;
  const start = async (): Promise<void> => {
    hasStarted = true;
    if (resumed) return appendToJournal(path, header);
    for (const other of unfinished) if (other.path !== path && lock(other.path)) rmSync(other.path, { force: true });
    const before = earlier.find((journal) => journal.path === path);
    const isAlike = before?.inputs && !before.isUnfinished && changedInputs(before.inputs, inputs).length === 0;
    const kept = axes && isAlike ? readJournal(path).filter(({ axis }) => axis && !axes.includes(axis)) : [];
    // A journal starts with a header, and the lines before its last header are those of earlier runs.
    await file.write(
      (kept.length > 0 ? [header, ...kept, header] : [header]).map((line) => JSON.stringify(line)).join('\n'),
    );
  };
  const unchecked = resumed?.inputs
    ? ''
    : ' It is from an earlier release, so only its providers can be checked for changes.';
  return {
    path: file.path,
    ...(resumed && { note: `Going on from ${path}, which holds ${plural(resumed.replies, 'paid call')}.${unchecked}` }),
    start,
    hasStarted: () => hasStarted && existsSync(path),
    markFinished: () => appendToJournal(path, { finished: true }),
    remove: () => rmSync(path, { force: true }),
  };
}
