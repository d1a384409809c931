// A stress axis is one way to bury a test: what is added, where it goes, and what it cannot reach.
// To add one, write a file in this folder and name it in list.ts. Planning, spending, `show`, reports and gates follow.

import type { Random } from '../../core/random.js';
import type { EvalSettings } from '../../promptfoo/eval-settings.js';
import type { CallApi, HostPrompt, HostProvider, HostSuite, Vars } from '../../promptfoo/host-suite.js';
import type { ProviderEntry } from '../../promptfoo/provider-setup.js';
import type { ToolLoader } from '../../promptfoo/tools/own-tools.js';
import type { FirstReplies, FirstReply } from '../sources/own-exchanges.js';
import type { PoolOptions } from '../sources/pools.js';
import type { RoutedTest, SourceTest } from '../sources/source-tests.js';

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
  /** For an axis that adds nothing, what it set, such as "topK=10". */
  setting?: string | undefined;
}

/** What a provider is sent. There is no prompt until promptfoo has rendered it. */
export interface Request {
  vars: Vars;
  prompt?: string;
  providerId?: string;
  /** The list of tools, in the application's own shape, if it has one. */
  tools?: readonly unknown[] | undefined;
  /** Messages to send one by one before the prompt, in the same session. */
  earlier?: string[];
}

export interface AxisOptions extends PoolOptions {
  sweep: { name: string; values: number[] } | undefined;
}

export interface StressRun {
  suite: HostSuite;
  sources: readonly SourceTest[];
  options: AxisOptions;
  /** The config's folder. */
  folder: string;
  evalSettings: EvalSettings;
  loadTools: ToolLoader;
  /** Empty while the run is planned. See `firstReplies` on an axis. */
  firstReplies: FirstReplies;
  /** Adds a sentence to what the user is told before the run. */
  note(sentence: string): void;
}

/** Whether an axis suits an application. `why` follows "because" if it does, and is whole sentences of advice if not. */
export interface Fit {
  fits: boolean;
  why: string;
  /** The advice is given only if no axis fits. */
  isObvious?: boolean;
  /** The var that it found. */
  var?: string;
}

/** The loads of an axis that adds nothing itself, and has the application take in more. */
export interface Levels {
  unit: string;
  /** The first is the control, which stands in for load 0. */
  loads: readonly number[];
  /** A load that should leave the application with nothing to answer from, if there is a safe one. */
  withheld: number | undefined;
  varsAt(load: number): Vars;
  /** The call of a provider that has been set to a load. Nothing if the provider itself is not changed. */
  callAt(provider: HostProvider, load: number): CallApi | undefined;
  /** Whether the setting is known to reach a provider's model, so that no probe is needed. */
  isSeenBy(provider: HostProvider): boolean;
}

/** How an axis is probed. Without this, one that acts on a rendered prompt sends a greeting in its place. See stress/probe-policy.ts. */
export interface Withholding {
  /** What is withheld, as words to follow "without". */
  what(run: StressRun): string;
  /** The request with the test's own material taken out. It must still be valid. `name` is that of `--var`. */
  withhold(request: Request, name: string): Request;
  /** Whether what the axis adds is known to reach a provider's model. Without this, that is so for any model's API. */
  isSeenBy?(provider: HostProvider): boolean;
  /** Whether a test wants a fact that stands in that material, so that passing without it shows an answer from memory. */
  wantsOwnFact(test: RoutedTest, run: StressRun): boolean;
  /** What to change if a provider does not read it. */
  advice(run: StressRun): string;
}

/** What is known only once a call is being made. An axis that changes vars acts too early to see the prompt or the tools. */
export interface CallFacts extends Pick<Request, 'prompt' | 'tools'> {
  /** The call's provider and prompt, as `columnOf` names them. */
  column: string;
}

/**
 * The items that a test may be given in one draw, in order. A load takes them from the start, so a heavier load only
 * adds to a lighter one. It is called with the known vars to plan, and again for each call with the real ones.
 */
export type Candidates<Value> = (draw: number, vars: Vars, call?: CallFacts) => Iterable<Item<Value>>;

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
  /** Those of them that suit a test. Called after `pairChecker`. */
  positionsFor?(test: RoutedTest): readonly string[];
  /** How a load can count whole items instead: "20docs" is 20 "added documents". */
  counted?: {
    suffix: string;
    unit: string;
    /** With these default loads, a bare number counts items too, and only "8k" counts tokens. */
    usualLoads?: readonly number[];
    isOnlyUnit?: boolean;
  };
  /** The options that ask for this axis where none is named. */
  askedBy?: readonly (keyof AxisOptions)[];
  /** What `apply` changes: the vars, before promptfoo renders the prompt, or afterwards the prompt, or it and the tools. */
  changes: 'vars' | 'prompt' | 'tools';
  /** All tests get the same items in a draw. Their rows are then asked side by side, for a provider's prefix cache. */
  sharesItems?: boolean;

  /** Without this, the axis runs only when it is named. */
  fit?(run: StressRun): Promise<Fit>;
  /** For an axis with a kind of pool of its own: whether `--with` names one. If so, axes that add text are not chosen. */
  claimsPool?(path: string, run: StressRun): boolean;
  /** Throws an InputError if the run's options cannot work on this axis at all. */
  check?(run: StressRun): Promise<void>;
  whyNotTest?(test: RoutedTest, run: StressRun): Obstacle;
  /** For a prompt that suits some tests and not others. Called once, so that tests can share its work. */
  pairChecker?(run: StressRun): Promise<(test: RoutedTest, prompt: HostPrompt) => Promise<Obstacle>>;
  whyNotPrompt?(prompt: HostPrompt, run: StressRun): Promise<Obstacle>;
  whyNotProvider?(
    provider: ProviderEntry,
    prompts: readonly HostPrompt[],
    run: StressRun,
  ): Obstacle | Promise<Obstacle>;

  /** Why a test is left out when these are all the items that it can be given. */
  whyTooFew?(items: readonly Item<Value>[]): string;

  levels?(run: StressRun): Promise<Levels>;
  withholding?: Withholding;
  /** For an axis that needs the application's own replies at load 0. Those are asked before the run, after the probes. */
  firstReplies?: {
    areNeeded(test: RoutedTest, run: StressRun): boolean;
    whyNot(reply: FirstReply, provider: ProviderEntry, test: RoutedTest): Obstacle;
  };
  /** Whether `apply` will give `earlier` messages, so that each item is a call of its own. */
  sendsItemsApart?(test: RoutedTest, prompt: HostPrompt, provider: HostProvider): boolean;

  /** Called once with all the axis's tests, so that they can share a pool. */
  candidates(run: StressRun, tests: readonly RoutedTest[]): (test: RoutedTest) => Candidates<Value>;
  /** Pure, because `show` calls it again to rebuild a stored row. An error that it throws fails only that call. */
  apply(request: Request, testCase: Case<Value>): Request;

  /** What was added, as a report shows it. Without this, it is the items' values. */
  describe?(testCase: Case<Value>): string;
  /** For `explain`: an item as a reader would want to see it. Without this, it is the texts in its value. */
  textOf?(value: Value): string;
  /** The test's own material, if that is its tools and not its prompt. */
  ownText?(tools: readonly unknown[]): string;
  /** An item of the same length that says nothing. Without this, the prose in its value is replaced. */
  neutral?(value: Value, random: Random): Value;
  /** The item that a wrong argument of a call was taken from, in words, if any holds its value. */
  sourceOf?(value: string, items: readonly Item<Value>[]): string | undefined;
  /** What the user should know before the run, given each test's items at the heaviest load. */
  notes?(tests: readonly { source: SourceTest; items: readonly Item<Value>[] }[], run: StressRun): string[];
}
