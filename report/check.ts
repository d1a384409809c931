import { type Entry, entriesOf } from '../analysis/entries.js';
import { gate } from '../analysis/gate/gate.js';
import type { GateOptions } from '../analysis/gate/gate-options.js';
import { EXIT, type Finding, type Status, type Verdict } from '../analysis/gate/verdict.js';
import { isWholeShard, missingFrom } from '../analysis/missing-rows.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import type { Section } from '../core/table.js';
import { listed } from '../core/text.js';
import { buildReport } from './build-report.js';
import { briefSections, nextSection } from './sections/brief.js';
import { reportSections } from './sections/sections.js';
import type { Sources } from './wording/commands.js';
import { formatFinding } from './wording/gate.js';

export interface Checked {
  sections: Section[];
  exitCode: number;
}

const MARKS: Record<Status, string> = { pass: 'PASS', fail: 'FAIL', unjudged: 'CANNOT JUDGE', note: 'NOTE' };

const WORST_FIRST: readonly Status[] = ['unjudged', 'fail', 'pass', 'note'];
const MOST_FINDINGS = 8;

/** If the findings do not fit a screen, those that stop a build come first, and the rest are counted. */
function gateSection({ status, findings }: Verdict, isFull: boolean): Section {
  const title = `Gate: ${MARKS[status]}`;
  const lineOf = (finding: Finding): string => `${MARKS[finding.status]} ${formatFinding(finding)}`;
  if (isFull || findings.length <= MOST_FINDINGS + 1) return { title, notes: findings.map(lineOf) };
  const byStatus = WORST_FIRST.map((each) => findings.filter((finding) => finding.status === each));
  // The first of each kind that stops a build is always shown.
  const shown = [...new Set([...byStatus.slice(0, 2).flatMap((some) => some.slice(0, 1)), ...byStatus.flat()])].slice(
    0,
    MOST_FINDINGS,
  );
  const rest = byStatus
    .map((some) => some.filter((finding) => !shown.includes(finding)))
    .flatMap(([first, ...others]) => (first ? `${others.length + 1} ${MARKS[first.status]}` : []));
  return { title, notes: [...shown.map(lineOf), `Not shown: ${listed(rest)}.`] };
}

export interface Printing {
  sources: Sources;
  /** How to get every table, as words to follow a colon. Undefined prints them. */
  fullTables: string | undefined;
}

/** The summary of a run, and the gate's verdict if it has options. The hook, `check` and `stress` all print this. */
export async function check(
  results: readonly Result[],
  options: GateOptions | undefined,
  readers: Readers,
  { sources, fullTables }: Printing,
): Promise<Checked> {
  const entries = entriesOf(results);
  const report = buildReport(entries, readers.suites);
  const withGate = (...verdict: Section[]): Section[] =>
    fullTables === undefined
      ? [...reportSections(report), ...verdict]
      : [...briefSections(report), ...verdict, nextSection(report, sources, fullTables)];
  if (!options) {
    const isWhole = ({ results: calls, run }: Entry): boolean =>
      calls.every(({ grade }) => grade) &&
      (isWholeShard(run.results) || missingFrom(run.results, readers.suites).length === 0);
    return { sections: withGate(), exitCode: entries.every(isWhole) ? EXIT.pass : EXIT.unjudged };
  }
  const verdict = gate(
    entries,
    options.against && entriesOf(await readResults(options.against, readers)),
    options,
    readers.suites,
  );
  return { sections: withGate(gateSection(verdict, fullTables === undefined)), exitCode: EXIT[verdict.status] };
}
