// Finds an application's tools where promptfoo would, and loads the files that hold them.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { readDataFile } from '../../core/io/data-file.js';
import { isHttp, makesChatOfText } from '../families.js';
import type { HostProvider, Vars } from '../host-suite.js';
import { mapLeaves } from '../leaves.js';
import type { ProviderEntry } from '../provider-setup.js';
import { valueAt } from '../records.js';
import { fillTemplate } from '../render.js';
import { importScript, isScript } from '../script.js';
import { requestTemplate, usesVar } from '../templates.js';
import { toolsIn } from './shapes.js';

/** Where a request's tools are written. */
export interface ToolSlot {
  /** The call's own config, which a test's options and its prompt's config make up, or else the provider's. */
  holder: 'call' | 'provider';
  path: string;
  written: unknown;
}

/** In the order in which they win. */
const PATHS = ['passthrough.tools', 'extra_body.tools', 'body.tools', 'tools', 'functions'];

/** promptfoo gives Ollama the provider's tools alone, whatever a test or a prompt has. */
const readsCallConfig = (providerId: string): boolean => !providerId.startsWith('ollama:');

const isList = (written: unknown): boolean =>
  typeof written === 'string' ? written.startsWith('file://') : typeof written === 'object' && written !== null;

export function toolSlot(provider: ProviderEntry, callConfig: unknown): ToolSlot | undefined {
  const request = requestTemplate(provider);
  const sendsTools = !isHttp(provider.id) || usesVar(request, 'tools') || valueAt(provider.config, 'transformRequest');
  const holders = { ...(readsCallConfig(provider.id) && { call: callConfig }), provider: provider.config };
  return PATHS.filter((path) => sendsTools || path === 'body.tools')
    .flatMap((path) =>
      Object.entries(holders).map(([holder, config]) => ({ holder, path, written: valueAt(config, path) }) as ToolSlot),
    )
    .find(({ written }) => isList(written));
}

/** promptfoo loads a file of tools for its own providers, and for a Python provider's config. Other code gets the file's name. */
export const getsFileName = (provider: HostProvider, { holder, written }: ToolSlot): boolean =>
  [written].flat().some((entry) => typeof entry === 'string') &&
  !makesChatOfText(provider.id()) &&
  !(holder === 'provider' && 'initializationPromise' in provider);

/** promptfoo renders a tool's texts as templates, up to twice, so no escape would last. A space breaks each tag up. */
export const withoutTemplates = <T>(data: T): T =>
  mapLeaves(data, (value) => (typeof value === 'string' ? value.replace(/\{(?=[{%#])|#(?=\})/g, '$& ') : value)) as T;

const PRINT_TOOLS = [
  'import json, os, runpy, sys',
  'sys.path.insert(0, os.path.dirname(sys.argv[1]))',
  'print("\\n" + json.dumps(runpy.run_path(sys.argv[1])[sys.argv[2]]()))',
].join('\n');

function toolsFromPython(path: string, name: string): unknown {
  try {
    const python = process.env.PROMPTFOO_PYTHON ?? (process.platform === 'win32' ? 'python' : 'python3');
    const printed = execFileSync(python, ['-c', PRINT_TOOLS, path, name], { encoding: 'utf8', stdio: 'pipe' });
    return JSON.parse(printed.trim().split('\n').at(-1) as string);
  } catch (error) {
    throw new InputError(`Cannot load the tools in ${path}: ${(error as Error).message.trim().split('\n').at(-1)}`);
  }
}

async function readToolFile(address: string, folder: string): Promise<unknown> {
  const [, file = address, name] = /^(.*\.(?:[cm]?[jt]s|py)):(\w+)$/.exec(address) ?? [];
  const path = resolve(folder, file);
  if (!isScript(path) && !path.endsWith('.py')) return readDataFile(path);
  if (name && path.endsWith('.py')) return toolsFromPython(path, name);
  const make = name && (await importScript(path, name));
  if (typeof make === 'function') return make();
  throw new InputError(`Name the function of ${file} that gives its tools, as in file://${file}:getTools.`);
}

export interface ToolLoader {
  /** A slot's list as it was written. Nothing if it has no function among its tools, or a file of them cannot be loaded. */
  (slot: ToolSlot | undefined, vars: Vars): Promise<unknown[] | undefined>;
  /** Why files could not be loaded. That stops no run, since the provider may read them in a way of its own. */
  faults: Set<string>;
}

/** Each file is read once. */
export function toolLoader(folder: string): ToolLoader {
  const files = new Map<string, Promise<unknown>>();
  const faults = new Set<string>();
  const load = async (entry: unknown, vars: Vars): Promise<unknown> => {
    if (typeof entry !== 'string' || !entry.startsWith('file://')) return entry;
    const address = fillTemplate(entry.slice('file://'.length), vars);
    if (!files.has(address)) files.set(address, readToolFile(address, folder).then(withoutTemplates));
    return files.get(address);
  };
  const loadAll = async (slot: ToolSlot | undefined, vars: Vars): Promise<unknown[] | undefined> => {
    try {
      const list = (await Promise.all([slot?.written ?? []].flat().map((entry) => load(entry, vars)))).flat();
      return toolsIn(list).length > 0 ? list : undefined;
    } catch (error) {
      faults.add((error as Error).message);
      return undefined;
    }
  };
  return Object.assign(loadAll, { faults });
}
