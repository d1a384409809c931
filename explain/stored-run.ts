// Reads what `explain` needs of a stress run: the rows that broke, with their cases, and how the run was made.

import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { lightestFailure } from '../analysis/broken-tests.js';
import { entriesOf } from '../analysis/entries.js';
import { loadLimits } from '../analysis/load-limits.js';
import { passed, positionOf } from '../analysis/own-tests.js';
import { storedForms } from '../analysis/read/find-row.js';
import { fromPromptfoo, type PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import { factsIn, isBaseline, isOwnTest } from '../analysis/read/row-facts.js';
import { ascending, groupBy, mean } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { kindOf } from '../core/io/file-kinds.js';
import { inOrder } from '../core/positions.js';
import { listed } from '../core/text.js';
import { flatAssertions } from '../promptfoo/graders.js';
import type { HostAssertion } from '../promptfoo/host-suite.js';
import { nameOf } from '../promptfoo/provider-setup.js';
import { valueAt } from '../promptfoo/records.js';
import { STRESS_AXES } from '../stress/axes/list.js';
import type { Scale } from '../stress/loads.js';
import { CASE_FIELD, readCase, type StoredCase } from '../stress/stored-case.js';
import type { Reply } from './inquiry.js';
import { replyOf } from './replies.js';

export interface StoredTest {
  name: string;
  sample: number;
  /** Its replies are cut off even with no load, and pass, so that is no failure. */
  isCutOffByDesign: boolean;
}

export interface StoredBreak extends StoredTest {
  row: string;
  cluster: string;
  load: number;
  draw: number;
  position: string | undefined;
  testCase: StoredCase;
  assertions: HostAssertion[];
  wrong: Reply;
  /** The reply with no load. */
  right: string;
}

/** One provider under one prompt, on one axis. */
export interface StoredColumn {
  /** As a report names it. */
  label: string;
  provider: string;
  prompt: string;
  promptName: string;
  axis: string;
  unit: string;
  /** The heaviest load that held, and the load at which to try remedies. */
  held: number;
  load: number;
  positions: string[];
  /** The share of calls that failed at each of those, over the whole run. */
  failureRates: Record<string, number>;
  /** All that pass with no load. */
  tests: StoredTest[];
  breaks: StoredBreak[];
}

export interface StoredRun {
  columns: StoredColumn[];
  /** Of every test and provider in the run, so that its filters hold for fresh draws too. */
  samples: number[];
  providers: string[];
  /** The run's options, as they would be typed. */
  options: Record<string, unknown>;
  /** By axis. */
  scales: Record<string, Scale>;
  config: string | undefined;
  /** It was stressed on no axis that adds items. */
  hasOnlySettings: boolean;
}

/** A search asks other loads on each axis, so they cannot be typed as one option. */
function scalesIn(results: readonly Result[]): StoredRun['scales'] {
  const byAxis = [...groupBy(results, ({ row }) => row.axis)].map(([name, calls]) => {
    const countsItems = STRESS_AXES.find((axis) => axis.name === name)?.counted?.unit === calls[0]?.row.unit;
    return [name, { loads: ascending(calls.map(({ row }) => row.load)).filter(Boolean), countsItems }];
  });
  return Object.fromEntries(byAxis);
}

const testOf = (calls: readonly Result[]): StoredTest => ({
  name: calls[0]?.row.sourceTest ?? '',
  sample: calls[0]?.row.sample ?? 0,
  isCutOffByDesign: calls.some((call) => isBaseline(call.row) && passed(call) && call.outcome === 'cut off'),
});

function failureRatesIn(calls: readonly Result[]): StoredColumn['failureRates'] {
  const rates = [...groupBy(calls, positionOf)].flatMap(([position, there]) =>
    position ? [[position, mean(there, (call) => Number(!passed(call)))]] : [],
  );
  return Object.fromEntries(rates);
}

/** A test is chosen by its whole name, or else by a part of it. */
function chooser(wanted: readonly string[], broken: readonly string[]): (name: string) => boolean {
  const chosen = wanted.flatMap((words) => {
    const found = broken.includes(words)
      ? [words]
      : broken.filter((name) => name.toLowerCase().includes(words.toLowerCase()));
    if (found.length > 0) return found;
    const names = listed([...new Set(broken)].map((name) => `"${name}"`));
    throw new InputError(
      `No test that broke has "${words}" in its name. ${names ? `These broke: ${names}.` : 'None broke.'}`,
    );
  });
  return (name) => wanted.length === 0 || chosen.includes(name);
}

export async function readStoredRun(path: string, readers: Readers, wanted: readonly string[]): Promise<StoredRun> {
  const all = (await readResults([path], readers)).filter(({ row }) => isOwnTest(row));
  if (all.length === 0) throw new InputError(`${path} holds no stress run. Run "promptfoo-attention stress" first.`);
  if (kindOf(path) === 'snapshot')
    throw new InputError(`${path} is a snapshot, which holds no requests. Name the run's own results.`);
  const results = all.filter(({ row }) => row.control === undefined);
  const curves = entriesOf(results).flatMap((entry) =>
    [...groupBy(entry.results, ({ row }) => row.axis).values()].map((calls) => ({ entry, ...loadLimits(calls) })),
  );
  const failures = curves.flatMap(({ tests }) => tests.flatMap((calls) => lightestFailure(calls) ?? []));
  const isChosen = chooser(
    wanted,
    failures.map(({ row }) => row.sourceTest ?? ''),
  );
  const raws = new Map<string, PromptfooResult>();
  for await (const [{ callId }, raw] of storedForms(path, failures)) raws.set(callId, raw);

  function breakOf(calls: readonly Result[]): StoredBreak[] {
    const failure = lightestFailure(calls);
    if (!failure || !isChosen(failure.row.sourceTest ?? '')) return [];
    const raw = raws.get(failure.callId);
    const testCase = readCase(valueAt(raw?.testCase, CASE_FIELD));
    if (!raw || !testCase)
      throw new InputError(
        `${path} was stored without what was added to its rows. Run stress again, with no PROMPTFOO_STRIP_ variable set.`,
      );
    const { id: row, cluster, load } = failure.row;
    const test = testOf(calls);
    const baseline = calls.find((call) => isBaseline(call.row) && passed(call)) as Result;
    const stored = {
      row,
      cluster,
      load,
      draw: Number(factsIn(raw.testCase?.metadata)?.draw),
      position: positionOf(failure),
      testCase,
    };
    const wrong = replyOf({ ...failure, testTexts: fromPromptfoo(raw, path, { suites: [] })?.testTexts }, test);
    return [
      {
        ...test,
        ...stored,
        assertions: flatAssertions(raw.testCase?.assert),
        wrong,
        right: replyOf(baseline, test).text,
      },
    ];
  }

  const columns = curves.flatMap(({ entry, limits, tests }): StoredColumn[] => {
    const breaks = tests.flatMap(breakOf).sort((a, b) => a.load - b.load || a.name.localeCompare(b.name, 'en'));
    const raw = raws.get(tests.map(lightestFailure).find(Boolean)?.callId ?? '');
    if (breaks.length === 0 || !raw) return [];
    const names = {
      label: entry.label,
      provider: nameOf(raw.provider ?? {}),
      prompt: raw.prompt?.label ?? '',
      promptName: entry.prompt,
    };
    const load = (wanted.length === 0 ? limits.broke : null) ?? (breaks.at(-1) as StoredBreak).load;
    const held = (limits.held ?? 0) < load ? (limits.held ?? 0) : 0;
    return [
      {
        ...names,
        axis: breaks[0]?.testCase.axis ?? '',
        unit: limits.unit,
        held,
        load,
        positions: inOrder(tests.flat().map(positionOf)),
        failureRates: failureRatesIn(tests.flat()),
        tests: tests.map(testOf),
        breaks,
      },
    ];
  });
  const { origin, var: name } = columns[0]?.breaks[0]?.testCase ?? {};
  const axes = [...new Set(columns.map(({ axis }) => axis))];
  const options = {
    axis: axes.join(),
    seed: results[0]?.row.seed,
  };
  return {
    columns,
    samples: [...new Set(results.map(({ row }) => row.sample))],
    providers: [...new Set(results.map(({ provider }) => provider))],
    options: { ...options, var: name || undefined, with: origin?.with, field: origin?.field },
    scales: scalesIn(results),
    // A copy of the project, such as another checkout, has its own config in the same place.
    config:
      origin?.config && [relative(origin.from ?? '.', origin.config), origin.config].find((each) => existsSync(each)),
    hasOnlySettings: results.length === 0,
  };
}
