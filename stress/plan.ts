// Which rows a stress run has. Their added text is chosen again for each call, so that none of it is held.
import { groupBy } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import { isListed } from '../promptfoo/lists.js';
import { leakChecker } from './answer-leaks.js';
import { type Applicability, applicability, documentFault, type LeftOut, testFault } from './applicability.js';
import { exchangeTokens } from './arrange.js';
import { audienceOf } from './audience.js';
import type { HostPrompt, HostProvider, HostSuite } from './host-suite.js';
import { formatLeftOut } from './notes.js';
import type { Settings, StressAxis, StressPosition } from './options.js';
import { choose, type Pool, poolsFor } from './pools.js';
import { loadedValue, type SourceTest, sourceTests } from './source-tests.js';

/** One test on one axis. */
export interface StressedTest {
  source: SourceTest;
  axis: StressAxis;
  prompts: HostPrompt[];
  providers: HostProvider[];
  /** Its documents, as far as they are known before a run. */
  own: string[];
  choose(load: number, draw: number, own: readonly string[]): ReturnType<typeof choose>;
}

export interface StressSlot {
  stressedTest: StressedTest;
  load: number;
  draw: number;
  position: StressPosition | undefined;
}

export interface StressPlan {
  slots: StressSlot[];
  /** The tests that are on no axis. */
  untouched: SourceTest[];
  leftOut: LeftOut[];
  /** The tests whose documents ran out, and were made up with invented news. */
  toppedUp: number;
}

const MOST_ROWS = 200_000;

function slotsOf(stressedTest: StressedTest, { loads, positions, samples }: Settings): StressSlot[] {
  const places = stressedTest.axis === 'documents' ? positions : [undefined];
  const loaded = loads.flatMap((load) =>
    range(samples).flatMap((draw) => places.map((position) => ({ stressedTest, load, draw, position }))),
  );
  // Load 0 is asked once for each sample, or no number of samples would narrow a drop that is measured from it.
  return [...range(samples).map((draw) => ({ stressedTest, load: 0, draw, position: undefined })), ...loaded];
}

type Route = Pick<StressedTest, 'prompts' | 'providers'>;

/** Of the prompts and providers that added text can reach, those that a test runs on. */
function routeOf({ test }: SourceTest, applicable: Applicability, { defaultTest }: HostSuite): Route {
  const { prompts = defaultTest?.prompts, providers = defaultTest?.providers } = test;
  return {
    prompts: applicable.prompts.filter(({ label, id }) => isListed(prompts, label, id)),
    providers: applicable.providers.filter((provider) => isListed(providers, provider.label, provider.id())),
  };
}

function stressedTestOf(
  source: SourceTest,
  axis: StressAxis,
  route: Route,
  pools: readonly Pool[],
  own: string[],
  folder: string,
): StressedTest {
  const checkerFor = leakChecker(source, folder);
  const sizeOf = axis === 'turns' ? exchangeTokens : ({ tokens }: { tokens: number }): number => tokens;
  return {
    source,
    axis,
    own,
    ...route,
    choose: (load, draw, documents) =>
      choose(pools, { identity: source.identity, draw, load, leaksAnswer: checkerFor(documents), sizeOf }),
  };
}

export async function planStress(suite: HostSuite, settings: Settings, folder: string): Promise<StressPlan> {
  const { var: name, axes, loads, samples, positions } = settings;
  const sources = sourceTests(suite, name, folder);
  const rows = sources.length * axes.length * samples * (1 + loads.length * positions.length);
  if (rows > MOST_ROWS)
    throw new InputError(
      `These options ask for up to ${rows} rows, and the limit is ${MOST_ROWS}. Use fewer loads, positions or samples.`,
    );

  const stored = sources.flatMap(({ options }) => (options.storeOutputAs ? String(options.storeOutputAs) : []));
  const faultOn = (source: SourceTest, axis: StressAxis): string | undefined =>
    testFault(source, suite.defaultTest, stored) ??
    (axis === 'documents' ? documentFault(source, name, folder) : undefined);
  const documents = new Map(
    sources.map((source) => {
      const value = faultOn(source, 'documents') ? undefined : loadedValue(source.vars[name], folder);
      return [source, [value ?? []].flat() as string[]];
    }),
  );
  const pools = poolsFor(settings, folder);
  const leftOut: LeftOut[] = [];
  const stressedTests: StressedTest[] = [];
  let toppedUp = 0;

  for (const axis of axes) {
    const applicable = await applicability(suite, axis, settings, sources, stored);
    leftOut.push(...applicable.leftOut);
    const tests = sources.map((source) => {
      const route = routeOf(source, applicable, suite);
      const audience = audienceOf(source, name, route.prompts, route.providers, suite);
      return { source, route, audience, documents: documents.get(source) ?? [] };
    });
    // transformVars may redact a document, and runs only after this plan is made.
    const lenders = tests.filter(({ source }) => !source.options.transformVars);
    const poolsOf = pools(axis, lenders);
    // With no prompt or no provider left, that is the one reason to give, and not one for each test.
    const candidates = applicable.prompts.length > 0 && applicable.providers.length > 0 ? tests : [];
    for (const { source, route, audience, documents: own } of candidates) {
      const fault = faultOn(source, axis);
      const stressedTest = fault ? undefined : stressedTestOf(source, axis, route, poolsOf(audience), own, folder);
      const heaviest = range(samples).map((draw) =>
        stressedTest?.choose(loads.at(-1) as number, draw, stressedTest.own),
      );
      const isRun = stressedTest && stressedTest.prompts.length > 0 && stressedTest.providers.length > 0;
      if (isRun && heaviest.every(Boolean)) {
        stressedTests.push(stressedTest);
        toppedUp += Number(axis === 'documents' && heaviest.some((chosen) => chosen?.from === 'news'));
      } else {
        const why = isRun
          ? 'too little is left to add without its own document and what its assertions look for'
          : 'none of its prompts or providers is left';
        leftOut.push({ kind: 'test', name: source.label, axis, why: fault ?? why });
      }
    }
    if (!stressedTests.some((stressedTest) => stressedTest.axis === axis))
      throw new InputError(
        [`Nothing can be stressed on ${axis}.`, ...formatLeftOut(leftOut.filter((each) => each.axis === axis))].join(
          '\n',
        ),
      );
  }
  // Test by test, so that a run that stops early has whole curves and shows every axis to be unfinished.
  const bySource = groupBy(stressedTests, ({ source }) => source);
  const slots = sources
    .flatMap((source) => bySource.get(source) ?? [])
    .flatMap((stressedTest) => slotsOf(stressedTest, settings));
  return { slots, untouched: sources.filter((source) => !bySource.has(source)), leftOut, toppedUp };
}
