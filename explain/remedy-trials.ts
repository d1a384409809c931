// Joins one column of a stored run to the trial of remedies: which suit it, and the fresh rows that they are tried on.
import type { RemedyFigures, TriedRemedy } from '../analysis/read/explained.js';
import { mean } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import { countTokens } from '../core/tokens.js';
import { looksLikeChat } from '../promptfoo/chats.js';
import type { HostPrompt } from '../promptfoo/host-suite.js';
import { writtenChat } from '../promptfoo/messages/read-chat.js';
import { entryOf, type ProviderEntry, setupOf } from '../promptfoo/provider-setup.js';
import { isHosted } from '../promptfoo/templates.js';
import type { Request } from '../stress/axes/axis.js';
import type { PromptChange, StressTrial } from '../stress/plan.js';
import { questionVar } from '../stress/sources/var-names.js';
import type { Column } from './columns.js';
import { asking, type Inquiry } from './inquiry.js';
import { REMEDIES } from './remedies/list.js';
import type { Remedy } from './remedies/remedy.js';
import { wordingOf } from './remedies/wording.js';
import type { StoredTest } from './stored-run.js';
import { type Candidate, type RemedyQuestion, smallerSet, tryRemedies } from './trial-of-remedies.js';

export interface OwnPrompt {
  name: string;
  prompt: HostPrompt;
}

interface Arm extends Candidate {
  advice: string;
  isOwn: boolean;
  change?: PromptChange;
  tokens: number;
}

export interface RemedyTrial {
  inquiry: Inquiry<StressTrial>;
  /** The most that it will send. */
  tokens: number;
  /** `template` is the whole of a remedy that can be said as a prompt. */
  result(): (TriedRemedy & { template: string | undefined })[];
}

/** A stress run has at most 100 draws, so those from here on are fresh. */
const FIRST_FRESH_DRAW = 1000;

/** Rehearses a trial, and gives what would be sent. */
export type Rehearse = (trial: StressTrial) => Promise<Request | undefined>;

export interface RemedyOptions {
  documents: string;
  ownPrompts: readonly OwnPrompt[];
  usesBuiltIn: boolean;
  freshRows: number;
  /** The rows come from these tests. */
  tests: readonly StoredTest[];
}

/** As a template where the prompt is one that says all of the chat, so that what is measured is the file that is written. */
function changeFor(
  remedy: Remedy,
  { hostPrompt, hostProvider }: Column,
  { vars }: Request,
  rendered: string,
  documents: string,
): PromptChange | undefined {
  const { raw } = hostPrompt;
  const isWhole = raw.trimStart().startsWith('- role:')
    ? false
    : writtenChat(raw) !== undefined || !(looksLikeChat(raw) || looksLikeChat(rendered) || writtenChat(rendered));
  const rewritten = (text: string, question: unknown, isTemplate: boolean): string | undefined => {
    const wording = wordingOf(text, hostProvider.id());
    return (
      wording &&
      remedy.rewrite(wording, {
        question: question === undefined ? undefined : String(question),
        documents,
        isTemplate,
      })
    );
  };
  if (isWhole && !hostPrompt.function && !isHosted(hostPrompt) && !remedy.needsHistory) {
    const name = questionVar(vars, documents);
    const template = rewritten(raw.replace(/\{\{\s*([\w$]+)\s*\}\}/g, '{{$1}}'), name && `{{${name}}}`, true);
    return template === undefined ? undefined : { prompt: { ...hostPrompt, raw: template } };
  }
  const rewrite = (prompt: string, given: Request['vars']): string =>
    rewritten(prompt, given[questionVar(given, documents) ?? ''], false) ?? prompt;
  return rewrite(rendered, vars) === rendered ? undefined : { rewrite };
}

export async function remedyTrial(column: Column, options: RemedyOptions, rehearse: Rehearse): Promise<RemedyTrial> {
  const { documents, ownPrompts, usesBuiltIn, freshRows, tests } = options;

  /** Rows go through the tests in turn, and through the positions that the run had. No two have the same items. */
  function rowAt(row: number, load: number): StressTrial {
    const round = Math.floor(row / tests.length);
    const planned = column
      .trialsOf(tests[row % tests.length] as StoredTest)
      .filter(({ load: own, position }) => own === load && (!position || column.positions.includes(position)));
    const trial = planned[(round + (row % tests.length)) % planned.length] as StressTrial;
    return { ...trial, draw: FIRST_FRESH_DRAW + (trial.test.axis.sharesItems ? row : round) };
  }

  const sample = rowAt(0, column.load);
  const plain = await rehearse(sample);
  const sizeOf = (request: Request | undefined): number => countTokens(request?.prompt ?? '');
  const arms: Arm[] = [];
  const add = async (arm: Pick<Arm, 'name' | 'advice' | 'isOwn' | 'change'>): Promise<void> => {
    const tokens = sizeOf(await rehearse({ ...sample, change: arm.change })) - sizeOf(plain);
    arms.push({ ...arm, isFinalist: arm.isOwn, isLighterLoad: false, tokens });
  };
  const readsPrompt = !setupOf(entryOf(column.hostProvider) as ProviderEntry).dropsPrompt;
  for (const remedy of REMEDIES.filter(({ axes }) => usesBuiltIn && readsPrompt && axes.includes(column.axis))) {
    const change = plain && changeFor(remedy, column, plain, plain.prompt ?? '', documents);
    if (change) await add({ name: remedy.name, advice: remedy.advice, isOwn: false, change });
  }
  for (const { name, prompt } of ownPrompts) {
    const change = { prompt };
    const [unloaded] = column.trialsOf(tests[0] as StoredTest) as [StressTrial];
    const [light, heavy] = [await rehearse({ ...unloaded, change }), await rehearse({ ...sample, change })];
    if (!heavy)
      throw new InputError(
        `The prompt in ${name} cannot be rendered with your tests' vars. Try it with promptfoo eval -p.`,
      );
    if (
      !heavy.earlier?.length &&
      light?.prompt === heavy.prompt &&
      (await rehearse(unloaded))?.prompt !== plain?.prompt
    )
      throw new InputError(`The prompt in ${name} never shows the documents. Put {{${documents}}} in it.`);
    await add({ name, advice: 'Use this prompt.', isOwn: true, change });
  }
  const addedAt = (load: number): number => mean(range(tests.length), (row) => rowAt(row, load).addedTokens);
  if (usesBuiltIn && column.held > 0) {
    const advice = `Keep to ${column.held.toLocaleString('en')} ${column.unit}, which held.`;
    const tokens = Math.round(addedAt(column.held) - addedAt(column.load));
    arms.push({ name: 'fewer', advice, isOwn: false, isFinalist: true, isLighterLoad: true, tokens });
  }

  function trialOf(question: RemedyQuestion): StressTrial {
    const arm = arms.find(({ name }) => name === question.remedy);
    const trial =
      'row' in question
        ? rowAt(question.row, arm?.isLighterLoad ? column.held : column.load)
        : (column.trialsOf(
            column.tests.find(({ name }) => name === question.unloaded) as StoredTest,
          )[0] as StressTrial);
    return { ...trial, change: arm?.change };
  }

  const found = new Map<string, RemedyFigures>();
  const finalists = arms.filter(({ isFinalist }) => isFinalist).length;
  const calls = smallerSet(freshRows) * (1 + arms.length - finalists) + freshRows * (2 + finalists);
  const subject = {
    provider: column.label,
    prompt: column.promptName,
    axis: column.axis,
    load: column.load,
    unit: column.unit,
  };
  return {
    inquiry: asking(
      tryRemedies(
        arms,
        column.tests.map(({ name }) => name),
        freshRows,
        found,
      ),
      trialOf,
    ),
    tokens:
      arms.length > 0
        ? calls * (sizeOf(plain) + countTokens(JSON.stringify(plain?.tools ?? '')) + mean(arms, ({ tokens }) => tokens))
        : 0,
    result: () =>
      arms.flatMap(({ name, advice, isOwn, tokens, change }) => {
        const figures = found.get(name);
        const template = isOwn ? undefined : change?.prompt?.raw;
        return figures ? { ...figures, ...subject, advice, isOwn, tokens, file: null, template } : [];
      }),
  };
}
