import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { fileError } from '../generators/data-file.js';
import { InputError } from '../generators/input-error.js';
import { defaultConfig, type HostConfig, isScript, readHostConfig } from './host-config.js';
import { OUTPUT_CAP, type ProviderEntry, safeProvider } from './safe-provider.js';

const SIDE_CONFIG = 'promptfooconfig.attention.yaml';
const RE_EXPORT = "export * from 'promptfoo-attention';\n";

const BASELINES: readonly ProviderEntry[] = ['solver', 'forgetful'].map((kind) => ({
  id: 'package:promptfoo-attention:Baseline',
  label: `${kind} (simulated)`,
  config: { kind },
}));

function configText(providers: readonly ProviderEntry[], env: HostConfig['env'], module: string): string {
  return `description: Attention benchmark

# Low scores are findings, not failures. The hook at the end fails the run on errors.
${dump({ env: { ...env, PROMPTFOO_PASS_RATE_THRESHOLD: '0' } })}
prompts:
  - label: attention
    raw: '{{prompt}}'

# A reply that is cut off scores 0, so keep the output cap high.
${dump({ providers }, { noRefs: true })}
tests:
  - path: file://${module}:attentionTests
    config:
      seed: 0

extensions:
  - file://${module}:afterAll
`;
}

/** An existing config's settings. One that is a script is left unrun. */
async function offered(path: string | undefined, tell: (note: string) => void): Promise<Partial<HostConfig>> {
  try {
    if (path && isScript(path)) tell(`${path} is a script, so its providers were not read.`);
    return path && !isScript(path) ? await readHostConfig(path) : {};
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    tell(`Its providers were not read. ${error.message}`);
    return {};
  }
}

function create(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    throw fileError('write', path, error);
  }
}

const holds = (path: string, text: string): boolean => existsSync(path) && readFileSync(path, 'utf8').includes(text);

/** Writes a config and the re-export file into the current folder, and never touches a file that is there. */
export async function init(providerIds: readonly string[], tell: (note: string) => void): Promise<void> {
  const existing = defaultConfig();
  const ours = [SIDE_CONFIG, existing].find(
    (path) => path && existsSync(path) && (path === SIDE_CONFIG || holds(path, ':attentionTests')),
  );
  if (ours)
    throw new InputError(
      `${ours} is already here, so nothing was changed. Edit its providers, or delete it and run init again.`,
    );
  const module = ['attention.mjs', 'promptfoo-attention.mjs'].find(
    (path) => !existsSync(path) || holds(path, RE_EXPORT.trim()),
  );
  if (!module)
    throw new InputError(
      'attention.mjs and promptfoo-attention.mjs are both taken, so nothing was changed. Rename one of them.',
    );

  const host = await offered(existing, tell);
  const theirs = (host.providers ?? []).flatMap((provider) => safeProvider(provider) ?? []);
  const named = providerIds.flatMap((id) => {
    const own = theirs.filter((provider) => provider.id === id || provider.label === id);
    return own.length > 0 ? own : (safeProvider(id) ?? []);
  });
  const providers = [named, theirs, BASELINES].find(({ length }) => length > 0) as ProviderEntry[];
  const path = existing ? SIDE_CONFIG : 'promptfooconfig.yaml';
  if (!existsSync(module)) create(module, RE_EXPORT);
  create(path, configText(providers, host.env, module));

  const names = providers.map(({ id, label }) => label ?? id).join(', ');
  tell(`Wrote ${path}, which loads the benchmark through ${module}.`);
  if (providers === BASELINES) tell(`It runs two offline baselines: ${names}. Add your model to its providers.`);
  else
    tell(
      `Providers${providers === theirs ? ` from ${existing}` : ''}: ${names}. Each model may write up to ${OUTPUT_CAP} tokens a row.`,
    );
  tell('To see the size of a run first: npx promptfoo-attention generate');
  tell(`Next: npx promptfoo eval${existing ? ` -c ${path}` : ''} -o results.json`);
}
