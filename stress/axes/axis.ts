// A stress axis is one way to bury a test: what is added, where it goes, and what it cannot reach.
// To add one, write a file in this folder and name it in list.ts. Planning, spending, `show`, reports and gates follow.
import type { HostPrompt, HostProvider, HostSuite, Vars } from '../../promptfoo/host-suite.js';
import type { ProviderEntry } from '../../promptfoo/provider-setup.js';
import type { PoolOptions } from '../sources/pools.js';
import type { SourceTest } from '../sources/source-tests.js';

/** One thing that is added, such as a document or an exchange. Its value must be plain data, because a row stores it. */
export interface Item<Value = unknown> {
  /** Names its source: the file and the record. */
  id: string;
  value: Value;
  tokens: number;
}

/** All that was done to a test in one row. */
export interface Case<Value = unknown> {
  test: string;
  axis: string;
  /** The var that `--var` named. */
  var: string;
  items: readonly Item<Value>[];
  position?: string | undefined;
}

/** What a provider is sent. There is no prompt until promptfoo has rendered it. */
export interface Request {
  vars: Vars;
  prompt?: string;
}

export interface StressRun {
  suite: HostSuite;
  sources: readonly SourceTest[];
  options: PoolOptions;
  /** The config's folder. */
  folder: string;
}

/** A test that an axis can stress, with the prompts and providers that it will run on. */
export interface RoutedTest {
  source: SourceTest;
  /** Its vars with their files loaded. A var that only a run can show, such as a script's, is undefined. */
  knownVars: Vars;
  prompts: HostPrompt[];
  providers: HostProvider[];
}

/**
 * The items that a test may be given in one draw, in order. A load takes them from the start, so a heavier load only
 * adds to a lighter one. It is called with the known vars to plan, and again with the real ones for each call.
 */
export type Candidates<Value> = (draw: number, vars: Vars) => Iterable<Item<Value>>;

/** Why an axis cannot reach something, as words to follow "because". Nothing if it can. */
type Obstacle = string | undefined;

export interface StressAxis<Value = unknown> {
  name: string;
  /** What a load counts, as in "4,000 added tokens". */
  unit: string;
  /** An item's part of a load. Without this, it is the item's tokens. */
  sizeOf?(item: Item<Value>): number;
  /** Each is a row at every load. It may be empty. */
  positions: readonly string[];
  /** Whether `apply` changes the vars, before promptfoo renders the prompt, or the prompt, afterwards. */
  changes: 'vars' | 'prompt';

  /** Throws an InputError if the run's options cannot work on this axis at all. */
  check?(run: StressRun): Promise<void>;
  whyNotTest?(source: SourceTest, run: StressRun): Obstacle;
  whyNotPrompt?(prompt: HostPrompt, run: StressRun): Promise<Obstacle>;
  whyNotProvider?(provider: ProviderEntry, prompts: readonly HostPrompt[], run: StressRun): Obstacle;

  /** Called once with all the axis's tests, so that they can share a pool. */
  candidates(run: StressRun, tests: readonly RoutedTest[]): (test: RoutedTest) => Candidates<Value>;
  /** Pure, because `show` calls it again to rebuild a stored row. An error that it throws fails only that call. */
  apply(request: Request, testCase: Case<Value>): Request;

  /** What was added, as a report shows it. Without this, it is the items' values. */
  describe?(testCase: Case<Value>): string;
  /** What the user should know before the run, given each test's items at the heaviest load. */
  notes?(tests: readonly { source: SourceTest; items: readonly Item<Value>[] }[]): string[];
}
