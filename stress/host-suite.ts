// The parts of a test suite that promptfoo has loaded, as its beforeAll hook gets it.
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { LoadedProvider } from '../promptfoo/provider-setup.js';
import { valueAt } from '../promptfoo/records.js';
import type { Response } from '../promptfoo/response.js';

export type Vars = Record<string, unknown>;

export interface HostAssertion {
  type?: string;
  value?: unknown;
  provider?: unknown;
  assert?: HostAssertion[];
}

export interface HostTest {
  description?: string | undefined;
  vars?: Vars | undefined;
  assert?: HostAssertion[] | undefined;
  metadata?: Record<string, unknown> | undefined;
  options?: Record<string, unknown> | undefined;
  prompts?: string[] | undefined;
  providers?: string[] | undefined;
  provider?: unknown;
  providerOutput?: unknown;
}

export interface HostPrompt {
  id?: string;
  label: string;
  raw: string;
  function?: ((context: { vars: Vars; provider?: unknown }) => unknown) | undefined;
}

export interface CallContext {
  vars?: Vars;
  test?: HostTest;
  prompt?: { label?: string; config?: unknown };
  repeatIndex?: number;
  bustCache?: boolean;
}

export interface HostProvider extends LoadedProvider {
  callApi(prompt: string, context?: CallContext, options?: unknown): Promise<Response>;
}

export interface HostSuite {
  prompts: HostPrompt[];
  providers: HostProvider[];
  tests?: HostTest[] | undefined;
  scenarios?: { config: HostTest[]; tests?: HostTest[] }[] | undefined;
  defaultTest?: HostTest | undefined;
  providerPromptMap?: Record<string, string[]> | undefined;
  basePath?: string;
}

/** The folder that the config's paths start from. promptfoo 0.121 tells it only to some providers. */
export function configFolder({ basePath, providers }: HostSuite): string {
  const options = { config: { type: 'string', short: 'c', multiple: true } } as const;
  const [named] = parseArgs({ options, strict: false }).values.config ?? [];
  const told = providers.map(({ config }) => valueAt(config, 'basePath')).find((path) => typeof path === 'string');
  return resolve(basePath ?? told ?? (typeof named === 'string' ? dirname(named) : ''));
}
