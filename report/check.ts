import { type Entry, entriesOf } from '../analysis/entries.js';
import { gate } from '../analysis/gate/gate.js';
import type { GateOptions } from '../analysis/gate/gate-options.js';
import { EXIT, type Status, type Verdict } from '../analysis/gate/verdict.js';
import { isWholeShard, missingFrom } from '../analysis/missing-rows.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import type { Section } from '../core/table.js';
import { buildReport } from './build-report.js';
import { summarySections } from './sections/sections.js';
import { formatFinding } from './wording/gate.js';

export interface Checked {
  sections: Section[];
  exitCode: number;
}

const MARKS: Record<Status, string> = { pass: 'PASS', fail: 'FAIL', unjudged: 'CANNOT JUDGE', note: 'NOTE' };

function verdictSection({ status, findings }: Verdict): Section {
  return {
    title: `Gate: ${MARKS[status]}`,
    notes: findings.map((finding) => `${MARKS[finding.status]} ${formatFinding(finding)}`),
  };
}

/** The summary of a run, and the gate's verdict if it has options. The hook, `check` and `stress` all print this. */
export async function check(
  results: readonly Result[],
  options: GateOptions | undefined,
  readers: Readers,
): Promise<Checked> {
  const entries = entriesOf(results);
  const sections = summarySections(buildReport(entries, readers.suites));
  if (!options) {
    const isWhole = ({ results: calls, run }: Entry): boolean =>
      calls.every(({ grade }) => grade) &&
      (isWholeShard(run.results) || missingFrom(run.results, readers.suites).length === 0);
    return { sections, exitCode: entries.every(isWhole) ? EXIT.pass : EXIT.unjudged };
  }
  const verdict = gate(
    entries,
    options.against && entriesOf(await readResults(options.against, readers)),
    options,
    readers.suites,
  );
  return { sections: [...sections, verdictSection(verdict)], exitCode: EXIT[verdict.status] };
}
