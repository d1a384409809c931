// The gate's findings in words. Each says what was found and, if the run cannot be judged, what to do about it.
import { failureCause } from '../../analysis/broken-tests.js';
import { formatCutOffFall } from '../../analysis/cut-off-falls.js';
import type { Entry } from '../../analysis/entries.js';
import type { Drop, Fall, Finding, FindingFacts, Power } from '../../analysis/gate/verdict.js';
import { overflowCause } from '../../analysis/limit.js';
import type { AxisOutline } from '../../analysis/outline.js';
import type { Result } from '../../analysis/read/result.js';
import { isOwnTest } from '../../analysis/read/row-facts.js';
import type { SearchOutcome } from '../../analysis/search-outcome.js';
import { groupBy } from '../../core/groups.js';
import { nearest } from '../../core/nearest.js';
import { fixed, listed, plural } from '../../core/text.js';
import { capAdvice } from '../../promptfoo/families.js';
import { shownLabel } from './labels.js';
import { baselineName, formatLimits, formatPickedRerun, formatReplays, onTheseTests, runName } from './runs.js';
import { formatLeftOut, formatLoad, formatSearch, formatSpan, formatUnable } from './spans.js';

/** The most tasks or slips that a finding names. */
const NAMED = 3;
const LACKING = { min: 'score for', minSpan: 'span search on', maxDrop: 'rows on' };

const lead = (entry: Entry, part: string): string => `${shownLabel(entry)}, ${part}:`;
const runLead = (entry: Entry, isEarlier: boolean): string =>
  `${runName(entry)}: the ${isEarlier ? 'earlier ' : ''}run`;
const formatP = (p: number): string => (p < 1 ? ` (${p < 0.001 ? 'p < 0.001' : `p = ${fixed(p, 3)}`})` : '');
const formatChange = (drop: number): string =>
  drop === 0 ? 'no change' : `${drop > 0 ? 'down' : 'up'} ${fixed(Math.abs(drop), 3)}`;
const underOrNot = ({ status }: Finding): string => (status === 'fail' ? 'under' : 'not under');

const cacheAdvice = ({ status }: Finding): string =>
  status === 'note' ? '' : ' Run it again with --no-cache, or add --allow-cached if nothing has changed since.';

function errorAdvice(failed: readonly Result[]): string {
  const overflow = failed.find(({ outcome }) => outcome === 'overflow');
  if (overflow) {
    const { cause, advice } = overflowCause(overflow);
    return cause === 'context overflow' ? `Some prompts did not fit the context window. ${advice}.` : `${advice}.`;
  }
  const [{ row, origin, source }] = failed as [Result];
  // An earlier release stored a transform that threw as an error, and a snapshot has no text to tell the two apart.
  if (origin?.isSettled && isOwnTest(row))
    return `${source} is a snapshot, and those calls cannot be rescored by pass or fail. Write it again from a whole run.`;
  return 'Mend what the notes name, and run it again.';
}

function formatPower({ rows, detectable }: Power): string {
  return detectable > 1
    ? `${rows} rows are too few to detect any drop reliably.`
    : `The smallest drop that ${rows} rows could detect is ${fixed(detectable, 3)}.`;
}

function formatFall({ cutOff, tasks, slips }: Fall): string {
  if (cutOff) return formatCutOffFall(cutOff);
  const where = listed(tasks.slice(0, NAMED).map(({ task, drop }) => `${task} (${fixed(drop, 2)})`));
  const risen = listed(slips.slice(0, NAMED).map(({ slip, from, to }) => `${slip} (${from} to ${to})`));
  return `It fell most on ${where}.${risen && ` More answers were ${risen}.`}`;
}

/** A sentence on the calls that failed for a reason other than their assertions. Empty if there are none. */
function formatCauses(failed: readonly Result[]): string {
  const byCause = groupBy(failed, failureCause);
  const words = { 'cut off': 'cut off', declined: 'declined', 'transform threw': 'such that your transform threw' };
  const causes = Object.entries(words).flatMap(([cause, text]) => {
    const count = byCause.get(cause as keyof typeof words)?.length;
    return count ? `${count} ${count === 1 ? 'was' : 'were'} ${text}` : [];
  });
  const [cutOff] = byCause.get('cut off') ?? [];
  const advice = cutOff ? ` ${capAdvice(cutOff.providerId)}, unless those replies loop.` : '';
  return causes.length > 0 ? ` Of the ${failed.length} replies that failed there, ${listed(causes)}.${advice}` : '';
}

function dropLead({ entry, axis, drop, from, to, ownTests }: Drop): string {
  const scope = ownTests ? ` ${onTheseTests(ownTests.count)}` : '';
  return `${lead(entry, axis.name)} the drop of ${fixed(drop)}, from ${from} to ${formatLoad(to, axis)}${scope},`;
}

function stoppedShort(entry: Entry, axis: AxisOutline, outcome: SearchOutcome, against: string): string {
  const advice = outcome.limit ? '' : '. Raise the --budget of the search.';
  return `${shownLabel(entry)}, ${formatSearch(axis, outcome)}${advice} That is too little to set against ${against}.`;
}

const SENTENCES: { [Kind in keyof FindingFacts]: (finding: Finding<Kind>) => string } = {
  'unknown name': ({ option, name, known }) =>
    `${option} names "${name}", which is no ${option === 'min' ? 'suite, axis, task or metric' : option === 'maxDrop' ? 'axis or metric' : 'axis'} of this run or of a benchmark. Did you mean "${nearest(name, known)}"? If not, run its rows.`,
  'missing rows': ({ entry, isEarlier, gap, status }) =>
    `${runLead(entry, isEarlier)} lacks ${gap}. ${status === 'note' ? 'The rest is judged.' : 'Finish the run and name all its files, or judge what is there with --allow-partial.'}`,
  'uncounted rows': ({ entry, isEarlier }) =>
    `${runLead(entry, isEarlier)} is from a release whose rows do not say how many there should be, so it may lack whole tasks.`,
  'failed calls': ({ entry, isEarlier, suite, failed, calls, limit }) =>
    `${lead(entry, suite)} ${failed.length} of ${plural(calls, 'call')} failed${isEarlier ? ' in the earlier run' : ''}, and the limit is ${+(100 * limit).toFixed(2)}% (--max-errors). ${errorAdvice(failed)}`,
  replays: (finding) => formatReplays(finding.entry, finding.replays) + cacheAdvice(finding),
  'hidden replays': (finding) =>
    `${runName(finding.entry)}: promptfoo's cache was on, and this provider does not say which replies came from it.${cacheAdvice(finding)}`,
  'nothing to judge by': () =>
    'With no floor and no earlier run, only errors, missing rows and cached replies were checked.',

  'nothing to hold to': ({ entry, option, part }) =>
    `${shownLabel(entry)} has no ${LACKING[option]} ${part}. Run those rows, or drop that floor.`,
  'lost levels': ({ entry, part, levels }) =>
    `${lead(entry, part)} every call failed on ${listed(levels)}, so the score lacks whole levels. Run those again.`,
  'chosen rows': ({ entry, part }) =>
    `${lead(entry, part)} this run chose its rows as it went, so its score cannot be held to a floor. Run stress with no --find-limit or --max-drop.`,
  'score floor': (finding) =>
    `${lead(finding.entry, finding.part)} ${fixed(finding.score, 3)} is ${underOrNot(finding)} the floor of ${finding.floor}.`,
  'span floor': (finding) =>
    `${lead(finding.entry, `${finding.axis.name} span`)} ${formatSpan(finding.span, finding.axis)} is ${underOrNot(finding)} the floor of ${finding.floor}.`,
  'search under floor': ({ entry, axis, outcome, floor }) =>
    stoppedShort(entry, axis, outcome, `the floor of ${floor}`),
  'no passing test': ({ entry, axis, control }) =>
    `${lead(entry, axis.name)} no test passes at ${baselineName(axis.unit, control)}, so there is no drop to judge. Make the tests pass first.`,
  'few passing tests': ({ entry, axis, control, passing, failing }) =>
    `${lead(entry, axis.name)} ${failing} of ${passing + failing} tests fail at ${baselineName(axis.unit, control)}, so a drop on the rest would say little. Make them pass, or leave them out with "metadata: { attention: false }".`,
  'cut-off baseline': ({ entry, suite, cutOff, replies }) =>
    `${lead(entry, suite)} ${cutOff} of the earlier run's ${replies} replies were cut off, so almost any run would seem better. Take a new baseline.`,
  'unseen drop': ({ entry, axis, loads, curve }) => {
    const why = formatLeftOut(axis, curve) ?? (loads.length === 1 ? 'Run a second load' : 'Run the failed calls again');
    return `${lead(entry, axis.name)} there is no drop from ${loads[0]} to ${formatLoad(loads.at(-1) ?? 0, axis)} to judge. ${why}.`;
  },
  'untried tests': ({ entry, axis, load, untried }) =>
    `${lead(entry, axis.name)} the run did not ask ${plural(untried, 'test')} at ${formatLoad(load, axis)}, so it has no drop to judge. Run "stress --max-drop", which asks them all.`,
  unable: ({ entry, axis, control }) =>
    `${lead(entry, axis.name)} it has little to lose. ${formatUnable(axis, control)}.`,
  drop: (finding) =>
    finding.status === 'fail'
      ? `${dropLead(finding)} is over the limit of ${finding.limit}.${formatCauses(finding.ownTests?.failed ?? [])}`
      : `${dropLead(finding)} is not over the limit of ${finding.limit}.`,
  'unsettled drop': (finding) => {
    const { drop, limit, ruledOut, samples, mostSamples, ownTests } = finding;
    const doubt =
      drop > limit
        ? `is over the limit of ${limit}, but could be noise`
        : `is within the limit of ${limit}, but so few rows cannot rule out ${fixed(ruledOut)}`;
    const remedy = samples
      ? `Run it again with ${plural(samples, 'sample')} (${ownTests ? '--samples' : 'samples:'} ${samples}).`
      : `Not even ${mostSamples} samples would settle it. Choose a limit further from the drop.`;
    return `${dropLead(finding)} ${doubt}. ${remedy}`;
  },

  'picked rerun': ({ rerun, first }) => formatPickedRerun(rerun, first),
  'provider gone': ({ entry, present }) =>
    `${shownLabel(entry)} is in the earlier run, but this one has only ${listed(present.map(({ label }) => label))}. Give it the same label in both.`,
  'provider new': ({ entry }) => `${shownLabel(entry)} is not in the earlier run, so it is not compared.`,
  'in one run': ({ entry, part }) => `${lead(entry, part)} in only one of the runs, so not compared.`,
  'two protocols': ({ entry, suite, now, earlier }) =>
    `${lead(entry, suite)} this run is protocol ${now} and the earlier one is protocol ${earlier}. Run that again.`,
  'no shared rows': ({ entry, suite }) =>
    suite
      ? `${lead(entry, suite)} the two runs share no rows. Use the same tests, seed and options in both.`
      : `${shownLabel(entry)}: the two runs share no rows. Use the same tasks in both.`,
  'few clusters': ({ entry, part, clusters, needed, status }) =>
    `${lead(entry, part)} the shared rows form ${plural(clusters, 'cluster')}, and the test needs ${needed}. Raise samples.${status === 'note' ? ' It was not tested by itself.' : ''}`,
  'earlier search short': ({ entry, axis }) =>
    `${lead(entry, `${axis.name} span`)} the earlier search has too few rows. Raise its --budget.`,
  'search short': ({ entry, axis, outcome, earlier }) =>
    stoppedShort(entry, axis, outcome, `the earlier span, ${formatSpan(earlier, axis)}`),
  'score change': ({ entry, part, drop, p, fall, power }) =>
    `${lead(entry, part)} ${formatChange(drop)}${formatP(p)}. ${fall ? formatFall(fall) : formatPower(power as Power)}`,
  'drop ruled out': ({ entry, part, drop, bound, rows }) =>
    `${lead(entry, part)} ${formatChange(drop)}. Its ${plural(rows, 'row')} rule out a drop of ${fixed(bound)}.`,
  'unsettled change': ({ entry, part, drop, bound, hasAllRows }) =>
    hasAllRows
      ? `${lead(entry, part)} ${formatChange(drop)} on all of its rows, which could still be noise. Raise samples, here and in the earlier run.`
      : `${lead(entry, part)} ${formatChange(drop)} so far. The run stopped before it could rule out a drop of ${fixed(bound)}.`,
  'limit change': ({ entry, axis, earlier, now, status }) => {
    const limits = `${lead(entry, axis.name)} it ${formatLimits(now)}. The earlier run ${formatLimits(earlier)}.`;
    if (status === 'unjudged') return `${limits} This run has not shown that it still holds as much.`;
    return status === 'fail' ? `${limits} So the limit has fallen.` : limits;
  },
  'span change': ({ entry, axis, earlier, span, p }) =>
    `${lead(entry, `${axis.name} span`)} from ${formatSpan(earlier, axis)} to ${formatSpan(span, axis)}${formatP(p)}.`,
  power: ({ entry, suite, power }) => `${lead(entry, suite)} ${formatPower(power)}`,
};

export const formatFinding = <Kind extends keyof FindingFacts>(finding: Finding<Kind>): string =>
  SENTENCES[finding.kind](finding);
