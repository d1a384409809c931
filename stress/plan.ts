// Which rows a stress run has. Their added text is chosen again for each call, so that none of it is held.
import { groupBy } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import { isListed } from '../promptfoo/lists.js';
import { exchangeTokens } from './arrange.js';
import { audienceOf } from './audience.js';
import { barring } from './barred.js';
import type { HostPrompt, HostProvider, HostSuite } from './host-suite.js';
import { formatLeftOut } from './notes.js';
import type { Settings, StressAxis, StressPosition } from './options.js';
import { choose, type Pool, poolsFor } from './pools.js';
import { documentFault, type LeftOut, type Reach, reachOf, testFault } from './reach.js';
import { loadedValue, type SourceTest, sourceTests } from './source-tests.js';

/** One test on one axis. */
export interface Subject {
  source: SourceTest;
  axis: StressAxis;
  prompts: HostPrompt[];
  providers: HostProvider[];
  /** Its documents, as far as they are known before a run. */
  own: string[];
  choose(load: number, draw: number, own: readonly string[]): ReturnType<typeof choose>;
}

export interface StressSlot {
  subject: Subject;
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

function slotsOf(subject: Subject, { loads, positions, samples }: Settings): StressSlot[] {
  const places = subject.axis === 'documents' ? positions : [undefined];
  const loaded = loads.flatMap((load) =>
    range(samples).flatMap((draw) => places.map((position) => ({ subject, load, draw, position }))),
  );
  // Load 0 is asked once for each sample, or no number of samples would narrow a drop that is measured from it.
  return [...range(samples).map((draw) => ({ subject, load: 0, draw, position: undefined })), ...loaded];
}

type Route = Pick<Subject, 'prompts' | 'providers'>;

/** Of the prompts and providers that added text can reach, those that a test runs on. */
function routeOf({ test }: SourceTest, reach: Reach, { defaultTest }: HostSuite): Route {
  const { prompts = defaultTest?.prompts, providers = defaultTest?.providers } = test;
  return {
    prompts: reach.prompts.filter(({ label, id }) => isListed(prompts, label, id)),
    providers: reach.providers.filter((provider) => isListed(providers, provider.label, provider.id())),
  };
}

function subjectOf(
  source: SourceTest,
  axis: StressAxis,
  route: Route,
  pools: readonly Pool[],
  own: string[],
  folder: string,
): Subject {
  const barredFor = barring(source, folder);
  const sizeOf = axis === 'turns' ? exchangeTokens : ({ tokens }: { tokens: number }): number => tokens;
  return {
    source,
    axis,
    own,
    ...route,
    choose: (load, draw, documents) =>
      choose(pools, { identity: source.identity, draw, load, isBarred: barredFor(documents), sizeOf }),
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
  const subjects: Subject[] = [];
  let toppedUp = 0;

  for (const axis of axes) {
    const reach = await reachOf(suite, axis, settings, sources, stored);
    leftOut.push(...reach.leftOut);
    const tests = sources.map((source) => {
      const route = routeOf(source, reach, suite);
      const audience = audienceOf(source, name, route.prompts, route.providers, suite);
      return { source, route, audience, documents: documents.get(source) ?? [] };
    });
    // transformVars may redact a document, and runs only after this plan is made.
    const lenders = tests.filter(({ source }) => !source.options.transformVars);
    const poolsOf = pools(axis, lenders);
    for (const { source, route, audience, documents: own } of reach.prompts.length > 0 && reach.providers.length > 0
      ? tests
      : []) {
      const fault = faultOn(source, axis);
      const subject = fault ? undefined : subjectOf(source, axis, route, poolsOf(audience), own, folder);
      const heaviest = range(samples).map((draw) => subject?.choose(loads.at(-1) as number, draw, subject.own));
      const isRun = subject && subject.prompts.length > 0 && subject.providers.length > 0;
      if (isRun && heaviest.every(Boolean)) {
        subjects.push(subject);
        toppedUp += Number(axis === 'documents' && heaviest.some((chosen) => chosen?.from === 'news'));
      } else {
        const why = isRun
          ? 'too little is left to add without its own document and what its assertions look for'
          : 'none of its prompts or providers is left';
        leftOut.push({ kind: 'test', name: source.label, axis, why: fault ?? why });
      }
    }
    if (!subjects.some((subject) => subject.axis === axis))
      throw new InputError(
        [`Nothing can be stressed on ${axis}.`, ...formatLeftOut(leftOut.filter((each) => each.axis === axis))].join(
          '\n',
        ),
      );
  }
  // Test by test, so that a run that stops early has whole curves and shows every axis to be unfinished.
  const bySource = groupBy(subjects, ({ source }) => source);
  const slots = sources
    .flatMap((source) => bySource.get(source) ?? [])
    .flatMap((subject) => slotsOf(subject, settings));
  return { slots, untouched: sources.filter((source) => !bySource.has(source)), leftOut, toppedUp };
}
