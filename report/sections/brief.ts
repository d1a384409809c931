// A report on one screen: the verdict, the next command, and where the rest is. Whatever is left out is counted.

import type { Profile } from '../../analysis/profile.js';
import type { Findings, Report } from '../../analysis/report-data.js';
import { groupBy, sum } from '../../core/groups.js';
import { ABSENT, hasContent, type Section } from '../../core/table.js';
import { excerpt, listed, plural } from '../../core/text.js';
import { explainCommand, reportCommand, type Sources } from '../wording/commands.js';
import { errorWarnings, repeatsOfCautions } from '../wording/entry-warnings.js';
import { SIMULATED, shownLabel } from '../wording/labels.js';
import { adviceOn } from './advice.js';
import { brokenOn, headlineSection, limitSentences, stressedAxes } from './limits.js';
import { markedCall, searchSection } from './load-sections.js';
import { overallSection } from './score-sections.js';

/** With more verdicts than this, each is a line of a table and not a paragraph. */
const MOST_PARAGRAPHS = 4;
const MOST_ROWS = 8;
const MOST_BROKEN = 3;
const MOST_NOTES = 4;
const MOST_NAMED = 3;
const LONGEST_NAME = 40;
const LONGEST_REPLY = 48;

/** The first lines, and then how many more there are. */
export function firstLines(lines: readonly string[], most: number, noun: string): string[] {
  const more = lines.length - most;
  return more > 1 ? [...lines.slice(0, most), `And ${more} more ${noun}s.`] : [...lines];
}

function firstRows(section: Section, most: number): Section {
  const { head = [], rows = [] } = section.table ?? {};
  const more = rows.length - most;
  return more > 1 ? { ...section, table: { head, rows: rows.slice(0, most) }, notes: [`And ${more} more.`] } : section;
}

/** The tests that broke at the lightest load, taken from each verdict in turn. */
function brokenSamples(verdicts: readonly { profile: Profile; axis: string }[]): Section {
  const hasModels = new Set(verdicts.map(({ profile }) => profile)).size > 1;
  const hasAxes = new Set(verdicts.map(({ axis }) => axis)).size > 1;
  const all = verdicts.flatMap(({ profile, axis }) =>
    brokenOn(profile, axis).map((broken, rank) => ({ profile, broken, rank })),
  );
  const rows = all
    .sort((a, b) => a.rank - b.rank)
    .map(({ profile, broken: { axis, test, load, call, after } }) => [
      ...(hasModels ? [excerpt(shownLabel(profile), LONGEST_NAME)] : []),
      ...(hasAxes ? [axis] : []),
      excerpt(test, LONGEST_NAME),
      load.toLocaleString('en'),
      excerpt(markedCall(call, LONGEST_REPLY) || after, LONGEST_REPLY) || ABSENT,
    ]);
  const head = [...(hasModels ? ['Model'] : []), ...(hasAxes ? ['Axis'] : []), 'Test', 'Load', 'Reply'];
  return firstRows({ title: 'Tests that broke', table: { head, rows } }, MOST_BROKEN);
}

function applicationSections(report: Report): Section[] {
  const verdicts = stressedAxes(report);
  if (verdicts.length > MOST_PARAGRAPHS) return [firstRows(headlineSection(report), 2 * MOST_ROWS)];
  const advice = verdicts.map(({ profile, axis }) => ({
    lead: verdicts.length > 1 ? `${shownLabel(profile)}, ${axis}: ` : '',
    ...adviceOn(profile, axis, report.explained),
  }));
  const paragraphs = (part: 'why' | 'change'): string[] =>
    advice.flatMap((each) => (each[part].length > 0 ? each.lead + each[part].join(' ') : []));
  return [
    { title: 'Verdict', notes: verdicts.map(({ profile, axis }) => limitSentences(profile, axis).join(' ')) },
    ...(report.explained
      ? [
          { title: 'Why', notes: paragraphs('why') },
          { title: 'What to change', notes: paragraphs('change') },
        ]
      : report.about.public
        ? []
        : [brokenSamples(verdicts)]),
  ];
}

/** The findings on the benchmarks alone. A user's own tests have their verdicts. */
export function benchmarkFindings(report: Report): Omit<Findings, 'cautions'> {
  const { leaders, breaks } = report.findings;
  const ownLeads = report.suites.flatMap(({ name, ownTests }) => (ownTests ? `On ${name},` : []));
  const verdictLeads = stressedAxes(report).map(({ profile, axis }) => `${shownLabel(profile)}, ${axis}:`);
  const without = (sentences: readonly string[], leads: readonly string[]): string[] =>
    sentences.filter((sentence) => !leads.some((lead) => sentence.startsWith(lead)));
  return { leaders: without(leaders, ownLeads), breaks: without(breaks, verdictLeads) };
}

function benchmarkSections(report: Report): Section[] {
  const { findings, suites, providers } = report;
  if (!suites.some(({ protocol, ownTests }) => protocol !== undefined && !ownTests)) return [];
  const { leaders, breaks } = benchmarkFindings(report);
  const { title, notes = [] } = searchSection(report);
  const cautions = firstLines(findings.cautions, MOST_NOTES, 'caution');
  return [
    { title: 'Findings', notes: [...cautions, ...leaders, ...(breaks.length > MOST_PARAGRAPHS ? [] : breaks)] },
    ...(providers.length > 1 ? [firstRows(overallSection(report), MOST_ROWS)] : []),
    { title, notes: firstLines(notes, MOST_ROWS, 'result') },
  ];
}

/** `fullTables` says how to get them, since that differs from one command to the next. */
export function nextSection(report: Report, sources: Sources, fullTables: string): Section {
  const needsExplain = stressedAxes(report).some(
    ({ profile, axis }) => adviceOn(profile, axis, report.explained).needsExplain,
  );
  const page = reportCommand(sources, ...(report.about.public ? ['--public'] : []), '--out', 'report.html');
  return {
    title: 'Next',
    notes: [
      ...(needsExplain ? [`To find what broke them, and what to change: ${explainCommand(sources)}`] : []),
      `For the whole report: ${page}`,
      `For its tables here: ${fullTables}`,
    ],
  };
}

/** One line for each error message, however many entries met it. An entry's commonest error comes first. */
function errorNotes(providers: readonly Profile[]): string[] {
  const errors = providers.flatMap((profile) =>
    profile.errorMessages.map((error, rank) => ({ profile, rank, ...error })),
  );
  const byMessage = groupBy(
    errors.sort((a, b) => a.rank - b.rank),
    ({ message }) => message,
  );
  return [...byMessage].map(([message, some]) => {
    const names = listed(
      some.map(({ profile }) => shownLabel(profile)),
      MOST_NAMED,
    );
    const calls = plural(
      sum(some, ({ profile }) => profile.calls),
      'call',
    );
    return `${names}: ${sum(some, ({ count }) => count)} of ${calls} failed, and are in no score. ${message}`;
  });
}

/** Errors come first, because they are what the reader has to mend. */
function notesSection({ providers, suites, warnings }: Report, hasCautions: boolean): Section {
  const said = [
    // Each simulated entry is marked as that wherever it is named.
    SIMULATED,
    ...providers.filter(({ errorMessages }) => errorMessages.length > 0).flatMap(errorWarnings),
    ...(hasCautions ? repeatsOfCautions(providers, suites) : []),
  ];
  const others = warnings.filter((warning) => !said.includes(warning));
  return {
    title: 'Notes',
    notes: [...firstLines(errorNotes(providers), MOST_NOTES, 'error'), ...firstLines(others, MOST_NOTES, 'note')],
  };
}

export function briefSections(report: Report): Section[] {
  const benchmarks = benchmarkSections(report);
  return [...applicationSections(report), ...benchmarks, notesSection(report, benchmarks.length > 0)].filter(
    hasContent,
  );
}
