// The `init` command: writes a promptfoo config that runs the benchmark, reusing the providers of an existing config.
import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { dump } from 'js-yaml';
import { InputError } from '../../core/input-error.js';
import { openOutput } from '../../core/io/output.js';
import type { LoadedSuite } from '../../core/suite.js';
import { defaultConfig, type HostConfig, readConfig, SIDE_CONFIG } from '../../promptfoo/config.js';
import { fairProvider } from '../../promptfoo/fair-provider.js';
import { familyOf } from '../../promptfoo/families.js';
import { entryOf, type ProviderEntry, shownNameOf } from '../../promptfoo/provider-setup.js';
import { isScript } from '../../promptfoo/script.js';
import { DEFAULT_SUITES } from '../../suites/list.js';

const RE_EXPORT = "export * from 'promptfoo-attention';\n";

const BASELINES: readonly ProviderEntry[] = ['solver', 'forgetful'].map((kind) => ({
  id: 'package:promptfoo-attention:Baseline',
  label: `${kind} (simulated)`,
  config: { kind },
}));

/**
 * The run settings to copy from an existing config: pacing, caching and where API keys are. Filters, outputs and
 * repeats apply only to the project's tests.
 */
const KEPT_OPTIONS = ['maxConcurrency', 'delay', 'timeoutMs', 'cache', 'envPath'];

function runOptions(host: Partial<HostConfig>, providers: readonly ProviderEntry[]): string {
  const kept = (options: object = {}): object =>
    Object.fromEntries(Object.entries(options).filter(([name]) => KEPT_OPTIONS.includes(name)));
  // A provider with a context window setting is a local server, where concurrent calls would queue and time out.
  const local = providers.every(({ id }) => familyOf(id).window) && !host.commandLineOptions?.maxConcurrency;
  const sections = Object.entries({
    evaluateOptions: { ...(local && { maxConcurrency: 1 }), ...kept(host.evaluateOptions) },
    commandLineOptions: kept(host.commandLineOptions),
  }).filter(([, options]) => Object.keys(options).length > 0);
  return sections.map((section) => `${dump(Object.fromEntries([section]))}\n`).join('');
}

/** The `path` of each test generator. A user's suite gets a relative path, so that the project can be moved. */
function generators(suites: readonly LoadedSuite[] | undefined, module: string): string[] {
  const pathOf = (tests: string): string =>
    tests.startsWith('file://')
      ? relative('', tests.slice('file://'.length)).replaceAll('\\', '/')
      : `${module}:${tests}`;
  return (suites?.map(({ tests }) => tests) ?? ['attentionTests']).map((tests) => `file://${pathOf(tests)}`);
}

function configText(
  providers: readonly ProviderEntry[],
  host: Partial<HostConfig>,
  module: string,
  suites: readonly LoadedSuite[] | undefined,
): string {
  const tests = generators(suites, module).map((path, at) => {
    const covered = suites ? suites.slice(at, at + 1) : DEFAULT_SUITES;
    return { path, config: Object.assign({ seed: 0 }, ...covered.map(({ suggested }) => suggested)) };
  });
  // Only suites that are not marked `released` can have chat rows, which the beforeAll hook checks.
  const hooks = suites?.some(({ released }) => !released) ? ['beforeAll', 'afterAll'] : ['afterAll'];
  return `description: Attention benchmark

# Low scores are findings, not failures. The hook at the end fails the run on errors.
${dump({ env: { ...host.env, PROMPTFOO_PASS_RATE_THRESHOLD: '0' } })}
prompts:
  - label: attention
    raw: '{{prompt}}'

# A reply that is cut off scores 0, so keep the output cap high.
${dump({ providers }, { noRefs: true })}
${runOptions(host, providers)}${dump({ tests }, { lineWidth: -1 })}
extensions:
${hooks.map((hook) => `  - file://${module}:${hook}`).join('\n')}
`;
}

/** The settings of an existing config. A config that is a script is not run, so it gives none. */
async function offered(path: string | undefined, tell: (note: string) => void): Promise<Partial<HostConfig>> {
  try {
    if (path && isScript(path)) tell(`${path} is a script, so its providers were not read.`);
    return path && !isScript(path) ? await readConfig(path) : {};
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    tell(`Its providers were not read. ${error.message}`);
    return {};
  }
}

async function create(path: string, text: string): Promise<void> {
  await (await openOutput({ path, kind: 'placeholder' })).write(text);
}

const holds = (path: string, text: string): boolean => existsSync(path) && readFileSync(path, 'utf8').includes(text);

/** Writes a config and the re-export file into the current folder, and never touches a file that is there. */
export async function init(
  providerIds: readonly string[],
  suites: readonly LoadedSuite[] | undefined,
  tell: (note: string) => void,
): Promise<void> {
  const existing = defaultConfig();
  const ours = [SIDE_CONFIG, existing].find(
    (path) =>
      path &&
      existsSync(path) &&
      (path === SIDE_CONFIG || holds(path, ':attentionTests') || holds(path, 'description: Attention benchmark')),
  );
  if (ours)
    throw new InputError(
      `${ours} is already here, so nothing was changed. It runs the benchmark: add your models to its providers.`,
    );
  const module = ['attention.mjs', 'promptfoo-attention.mjs'].find(
    (path) => !existsSync(path) || holds(path, RE_EXPORT.trim()),
  );
  if (!module)
    throw new InputError(
      'attention.mjs and promptfoo-attention.mjs are both taken, so nothing was changed. Rename one of them.',
    );

  const host = await offered(existing, tell);
  const theirs = (host.providers ?? []).flatMap((provider) => entryOf(provider) ?? []);
  const named = providerIds.flatMap((id) => {
    const matches = theirs.filter((provider) => provider.id === id || provider.label === id);
    return matches.length > 0 ? matches : (entryOf(id) ?? []);
  });
  const chosen = [named, theirs, BASELINES].find(({ length }) => length > 0) as ProviderEntry[];
  if (chosen === BASELINES && suites?.some(({ tests }) => tests.startsWith('file://')))
    throw new InputError('The baselines cannot answer a suite of your own. Name a model with --provider.');
  const fair = chosen.map(fairProvider);
  const path = existing ? SIDE_CONFIG : 'promptfooconfig.yaml';
  if (!existsSync(module)) await create(module, RE_EXPORT);
  await create(
    path,
    configText(
      fair.map(({ provider }) => provider),
      host,
      module,
      suites,
    ),
  );

  const names = chosen.map(shownNameOf).join(', ');
  tell(`Wrote ${path}, which loads the benchmark through ${module}.`);
  if (chosen === BASELINES) tell(`It runs two offline baselines: ${names}. Add your model to its providers.`);
  else tell(`Providers${chosen === theirs ? ` from ${existing}` : ''}: ${names}.`);
  for (const note of fair.flatMap(({ notes }) => notes)) tell(note);
  tell(`To see the size of a run first: npx promptfoo-attention generate -c ${path}`);
  tell(`Next: npx promptfoo eval${existing ? ` -c ${path}` : ''} -o results.json`);
}
