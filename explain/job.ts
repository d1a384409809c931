// The explain command's work inside its worker: causes, then regression tests, then remedies.

import type { ExplainedBreak } from '../analysis/read/explained.js';
import type { Result } from '../analysis/read/result.js';
import { type Budget, leftOf, type Spent } from '../core/budget.js';
import { groupBy, sum } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { plural } from '../core/text.js';
import { countTokens } from '../core/tokens.js';
import { aboutTokens } from '../engine/approval.js';
import { drive } from '../engine/drive.js';
import { loadPrompts } from '../engine/rounds.js';
import type { Job, Session } from '../engine/session.js';
import type { HostSuite } from '../promptfoo/host-suite.js';
import { labelNamesakes } from '../promptfoo/namesakes.js';
import { OVER_BUDGET } from '../promptfoo/outcome.js';
import { attachment } from '../stress/attach.js';
import { askFirstReplies } from '../stress/first-replies.js';
import { stressSettings } from '../stress/options.js';
import { planStress, type StressTrial } from '../stress/plan.js';
import { rehearsal } from '../stress/rehearsal.js';
import { stressRows } from '../stress/rows.js';
import { type BreakSearch, breakSearch } from './break-trials.js';
import { columnIn, isProviderOf } from './columns.js';
import { asking, type Inquiry, type Reply, sideBySide } from './inquiry.js';
import { type KeptTest, keeping } from './keep.js';
import { withoutSecrets } from './kept-secrets.js';
import { type OwnPrompt, type Rehearse, type RemedyTrial, remedyTrial } from './remedy-trials.js';
import { replyOf } from './replies.js';
import type { StoredRun } from './stored-run.js';

export interface ExplainOrder {
  run: StoredRun;
  budget: Budget | undefined;
  usesBuiltIn: boolean;
  /** The user's own prompts, by the names that they were given as, with their absolute paths. */
  ownPrompts: [name: string, path: string][];
  freshRows: number;
  /** Only some of the tests were asked about. */
  isNarrowed: boolean;
  keeps: boolean;
}

/** What is known so far. The command has the latest, to write out if it is stopped. */
export interface ExplainAnswer extends Spent {
  breaks: ExplainedBreak[];
  remedies: ReturnType<RemedyTrial['result']>;
  kept: KeptTest[];
}

/** For the announcement: a cause takes about this many calls, and this many times its broken row's tokens. */
const CALLS_A_CAUSE = 35;
const LOADS_A_CAUSE = 15;

async function ownPromptsOf({ ownPrompts }: ExplainOrder, { settings }: Session): Promise<OwnPrompt[]> {
  const all: OwnPrompt[] = [];
  for (const [name, path] of ownPrompts) {
    const prompts = await loadPrompts(path, settings);
    all.push(...prompts.map((prompt, at) => ({ name: prompts.length > 1 ? `${name}#${at + 1}` : name, prompt })));
  }
  return all;
}

/** Gives every trial of an inquiry an id of its own, which is the same when the run is resumed. */
function numbered(name: string, inquiry: Inquiry<StressTrial>): Inquiry<StressTrial> {
  let attempt = 0;
  return asking(inquiry, (trial) => {
    const about = digest([name, trial.change?.prompt?.raw, trial.test.source.test]);
    return { ...trial, probe: { kind: 'explain' as const, attempt: attempt++, provider: about } };
  });
}

export const explainJob: Job<ExplainOrder, ExplainAnswer> = async (session, order) => {
  const { run: stored, budget, usesBuiltIn, freshRows } = order;
  const given = session.suite;
  // A run that asked in rounds has numbered the providers that share a name.
  if (stored.providers.some((name) => / #\d+$/.test(name))) labelNamesakes(given);
  const ofRun: HostSuite = {
    ...given,
    providers: given.providers.filter((each) => stored.providers.some((name) => isProviderOf(name, each))),
  };
  const asked = { ...stressSettings('explain', stored.options), scales: stored.scales };
  const plan = await planStress(ofRun, asked, [], session.settings, ({ sample }) =>
    stored.samples.includes(sample),
  ).catch((error) => {
    throw Object.assign(error, {
      message: `The run cannot be planned again. Has its config changed?\n${error.message}`,
    });
  });
  const columns = stored.columns.map((column) => columnIn(column, plan, ofRun));
  const rows = stressRows(plan.settings, given);
  const { prompt, wrapper } = attachment(rows.byId, plan.run);
  const suite = { ...given, prompts: given.prompts.map(prompt), scenarios: undefined };
  const rehearse: Rehearse = async (trial) =>
    (await rehearsal(trial, { suite, wrapper, testOf: rows.testOf }, session.settings)).sent;

  const searches = columns.flatMap((column) => column.breaks.map((broken) => breakSearch(column, broken)));
  const ownPrompts = await ownPromptsOf(order, session);
  const remedies: RemedyTrial[] = [];
  for (const column of usesBuiltIn || ownPrompts.length > 0 ? columns : []) {
    const tests = order.isNarrowed ? column.breaks : column.tests;
    remedies.push(
      await remedyTrial(column, { documents: plan.settings.var, ownPrompts, usesBuiltIn, freshRows, tests }, rehearse),
    );
  }

  const ownSizes = new Map<object, number>();
  for (const { column, stored: broken } of searches) {
    const [unloaded] = column.trialsOf(broken) as [StressTrial];
    const sent = await rehearse(unloaded);
    ownSizes.set(unloaded.test.source, countTokens(`${sent?.prompt}${JSON.stringify(sent?.tools ?? '')}`));
  }
  const usualSize = sum([...ownSizes.values()], Number) / ownSizes.size;
  const size = ({ test, addedTokens }: StressTrial): number => (ownSizes.get(test.source) ?? usualSize) + addedTokens;
  const causeTokens = sum(searches, ({ finding, trialOf }) => {
    const whole = trialOf(finding.smallest);
    return CALLS_A_CAUSE * size(whole) - (CALLS_A_CAUSE - LOADS_A_CAUSE) * whole.addedTokens;
  });
  const remedyTokens = sum(remedies, ({ tokens }) => tokens);
  const notes = [
    `Explaining ${plural(searches.length, 'break')}: about ${plural(CALLS_A_CAUSE * searches.length, 'call')} and ${aboutTokens(causeTokens)}.`,
    ...(remedyTokens > 0 ? [`Remedies add up to ${aboutTokens(remedyTokens)}.`] : []),
    'Replies and graders come on top.',
  ];
  const tokens = Math.min(causeTokens + remedyTokens, typeof budget === 'number' ? budget : Number.POSITIVE_INFINITY);
  await session.start(
    { notes: [notes.join(' ')], tokens, budget, advice: 'choose tests with --test, or add --no-remedies' },
    [wrapper],
  );

  const kept: KeptTest[] = [];
  let spent = 0;
  const answer = (): ExplainAnswer => ({
    breaks: searches.map(({ result }) => result()),
    remedies: remedies.flatMap(({ result }) => result()),
    kept: kept.map((each) => ({
      ...each,
      test: withoutSecrets(each.test, { ...process.env, ...session.settings.env }),
    })),
    tokens: spent,
    dollars: session.dollars(),
  });
  const runner = session.runner({ suite, testOf: rows.testOf, size, isDiagnostic: true });
  const byDesign = new Set(
    columns.flatMap(({ tests }) =>
      tests.filter(({ isCutOffByDesign }) => isCutOffByDesign).map(({ sample }) => sample),
    ),
  );
  const repliesIn = (results: Result[]): ((trial: StressTrial) => Reply | undefined) => {
    const byId = groupBy(results, ({ row }) => row.id);
    return (trial) => {
      const [result] = byId.get(rows.idOf(trial)) ?? [];
      return !result || result.error === OVER_BUDGET
        ? undefined
        : replyOf(result, { isCutOffByDesign: byDesign.has(result.row.sample) });
    };
  };
  async function ask(stage: string, inquiries: readonly (readonly [string, Inquiry<StressTrial>])[]): Promise<void> {
    const policy = sideBySide(
      inquiries.map(([name, inquiry]) => numbered(`${stage} ${name}`, inquiry)),
      session.settings.maxConcurrency,
      repliesIn,
    );
    const before = spent;
    const left = leftOf(budget ?? Number.POSITIVE_INFINITY, { tokens: before, dollars: session.dollars() });
    const driven = await drive(policy, runner, left, (_, soFar) => {
      spent = before + soFar;
      session.status(`${stage}: ${plural(spent, 'token')} so far`);
      session.soFar(answer());
    });
    spent = before + driven.tokens;
  }

  const nameOf = ({ column, stored: broken }: BreakSearch): string => `${column.label} ${broken.row}`;
  await ask(
    'Causes',
    searches.map((search) => [nameOf(search), search.inquiry]),
  );

  const checks: [string, Inquiry<StressTrial>][] = [];
  for (const search of searches.filter(
    ({ finding }) => order.keeps && finding.cause !== 'flaky' && finding.cause !== 'unsettled',
  )) {
    const made = await keeping(search, given, session.settings.folder, rehearse);
    kept.push(made.kept);
    checks.push([nameOf(search), made.inquiry]);
  }
  await ask('Regression tests', checks);

  const hasRoom =
    budget === undefined || searches.every(({ finding }) => finding.cause !== 'unsettled' || finding.doubt);
  if (remedyTokens > 0 && hasRoom) spent += (await askFirstReplies(plan.trials, plan.run, runner, rows.idOf)).tokens;
  await ask(
    'Remedies',
    remedies.map(({ inquiry }, at) => [`${columns[at]?.label} ${columns[at]?.axis}`, inquiry]),
  );
  return answer();
};
