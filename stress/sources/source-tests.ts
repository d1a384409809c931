// The user's tests as promptfoo would run them. promptfoo calls beforeAll before it expands scenarios, lists of
// values and file patterns, so that is done here.
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { digest } from '../../core/identity.js';
import { readDataFile, readText } from '../../core/io/data-file.js';
import { type EvalSettings, isSwitchedOn } from '../../promptfoo/eval-settings.js';
import { flatAssertions } from '../../promptfoo/graders.js';
import type { HostAssertion, HostPrompt, HostProvider, HostSuite, HostTest, Vars } from '../../promptfoo/host-suite.js';
import { questionVar } from './var-names.js';

export interface SourceTest {
  /** The test as it will be given back to promptfoo, with one value for each var. promptfoo adds the defaults later. */
  test: HostTest;
  /** `vars`, `options` and `assertions` include those of the config's `defaultTest`. */
  vars: Vars;
  options: Record<string, unknown>;
  assertions: HostAssertion[];
  label: string;
  /** A hash of its vars and its own assertions. It stays the same when other tests come and go. */
  identity: string;
  /** Its number in row ids, taken from that hash. */
  sample: number;
}

/** A test that an axis can stress, with the prompts and providers that it will run on. */
export interface RoutedTest {
  source: SourceTest;
  /** Its vars with their files loaded. A var that only a run can show, such as a script's, is undefined. */
  knownVars: Vars;
  prompts: HostPrompt[];
  providers: HostProvider[];
}

const SAMPLE_NUMBERS = 1_000_000;
const LONGEST_LABEL = 80;

function scenarioTests({ scenarios = [] }: HostSuite): HostTest[] {
  const pairs = scenarios.flatMap(({ config, tests = [{}] }) => config.map((data) => ({ data, tests })));
  return pairs.flatMap(({ data, tests }, at) =>
    tests.map((test) => ({
      ...data,
      ...test,
      vars: { ...data.vars, ...test.vars },
      options: { ...data.options, ...test.options },
      assert: [...(data.assert ?? []), ...(test.assert ?? [])],
      metadata: { conversationId: `__scenario_${at}__`, ...data.metadata, ...test.metadata },
    })),
  );
}

export const pathIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value.startsWith('file://') ? value.slice('file://'.length) : undefined;

function valuesOf(value: unknown, folder: string): unknown[] {
  const path = pathIn(value);
  const files = path && isDynamicPattern(path) ? globSync(path, { cwd: folder, absolute: true }).sort() : [];
  if (files.length > 0) return files.map((file) => `file://${file}`);
  return Array.isArray(value) && typeof value[0] === 'string' ? value : [value];
}

function combinations(vars: Vars, folder: string): Vars[] {
  let all: Vars[] = [{}];
  for (const [name, value] of Object.entries(vars)) {
    const values = valuesOf(value, folder);
    all = all.flatMap((some) => values.map((each) => ({ ...some, [name]: each })));
  }
  return all;
}

/** A path is relative in one promptfoo and absolute in the next, and differs between machines. */
const portable = (value: unknown): unknown => (pathIn(value) ? basename(value as string) : value);

/** Labels are printed, and any var but the question could be private. */
function labelOf({ description }: HostTest, vars: Vars, stressed: string): string {
  const question = vars[questionVar(vars, stressed) ?? ''];
  const file = pathIn(vars[stressed]) && vars[stressed];
  // promptfoo describes a row of a CSV file by its number alone.
  const words = description?.replace(/^Row #\d+$/, '') || portable(question ?? file ?? '');
  return String(words).replace(/\s+/g, ' ').trim().slice(0, LONGEST_LABEL);
}

/** `stressed` is the var that holds a test's documents. */
export function sourceTests(suite: HostSuite, stressed: string, settings: EvalSettings): SourceTest[] {
  const { tests = [], scenarios = [], defaultTest = {} } = suite;
  const written = [...(tests.length + scenarios.length > 0 ? tests : [{}]), ...scenarioTests(suite)];
  const identities = new Map<string, number>();
  const samples = new Set<number>();
  const labels = new Map<string, number>();
  const nth = (counts: Map<string, number>, key: string): number =>
    counts.set(key, (counts.get(key) ?? 0) + 1).get(key) as number;

  return written.flatMap((test) => {
    const options = { ...defaultTest.options, ...test.options };
    const merged = { ...defaultTest.vars, ...test.vars };
    const keepsLists = options.disableVarExpansion || isSwitchedOn('PROMPTFOO_DISABLE_VAR_EXPANSION', settings);
    const testAssertions = flatAssertions(test.assert);
    const assertions = [
      ...(options.disableDefaultAsserts ? [] : flatAssertions(defaultTest.assert)),
      ...testAssertions,
    ];

    return (keepsLists ? [merged] : combinations(merged, settings.folder)).map((vars): SourceTest => {
      const named = Object.keys(vars).sort();
      const contents = digest([
        named.map((name) => [name, portable(vars[name])]),
        testAssertions.map(({ type, value }) => [type, portable(value)]),
      ]);
      const identity = digest([contents, nth(identities, contents)]);
      let sample = Number.parseInt(identity, 16) % SAMPLE_NUMBERS;
      while (samples.has(sample)) sample = (sample + 1) % SAMPLE_NUMBERS;
      samples.add(sample);
      const words = labelOf(test, { ...test.vars, ...vars }, stressed) || `test ${samples.size}`;
      const count = nth(labels, words);
      return {
        test: { ...test, vars },
        vars,
        options,
        assertions,
        label: count > 1 ? `${words} (${count})` : words,
        identity,
        sample,
      };
    });
  });
}

export const isMedia = (value: unknown): boolean =>
  /^data:|^file:\/\/.*\.(png|jpe?g|gif|webp|bmp|tiff?|svg|mp[34]|wav|ogg|webm|mov|m4a|flac)$/i.test(String(value));

/**
 * A var's value, with a text file loaded as promptfoo would load it. Undefined for media, and for code or a PDF, whose
 * value is known only during a run.
 */
export function loadedValue(value: unknown, folder: string): unknown {
  if (typeof value === 'string' && isMedia(value)) return undefined;
  const path = pathIn(value);
  if (path === undefined) return typeof value === 'string' && value.startsWith('package:') ? undefined : value;
  if (/\.([cm]?[jt]s|py|rb|pdf)(:\w+)?$/i.test(path)) return undefined;
  const file = resolve(folder, path);
  return /\.ya?ml$/.test(path) ? JSON.stringify(readDataFile(file)) : readText(file).trim();
}

/** Gives each test's known vars. Many tests may name one file, so each is read once. */
export function varLoader(folder: string): (source: SourceTest) => Vars {
  const files = new Map<unknown, unknown>();
  const known = (value: unknown): unknown =>
    (files.has(value) ? files : files.set(value, loadedValue(value, folder))).get(value);
  return ({ vars }) => Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, known(value)]));
}

const fileDigests = new WeakMap<SourceTest, string>();

/** A digest of the files that a test's vars and assertions name, which its identity knows only by name. */
export function filesDigest(source: SourceTest, folder: string): string {
  const contentsOf = (value: unknown): string[] => {
    const path = resolve(folder, pathIn(value)?.replace(/(?<=\.\w+):[\w.]+$/, '') ?? '');
    return pathIn(value) && statSync(path, { throwIfNoEntry: false })?.isFile()
      ? [hash('sha1', readFileSync(path))]
      : [];
  };
  const values = [...Object.values(source.vars), ...source.assertions.flatMap(({ value }) => value)];
  if (!fileDigests.has(source)) fileDigests.set(source, digest(values.flatMap(contentsOf)));
  return fileDigests.get(source) as string;
}
