// The user's own tools and traces, from a JSON, JSONL or YAML file, or a folder of those.
import { statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { fileError, parseData, readText } from '../../core/io/data-file.js';
import { mapLeaves } from '../../promptfoo/leaves.js';
import { isRecord, pickFields, valueAt } from '../../promptfoo/records.js';
import { withoutTemplates } from '../../promptfoo/tools/own-tools.js';
import { findCalls, resultsIn, toolsIn } from '../../promptfoo/tools/shapes.js';
import type { Tool, ToolCall, ToolStep } from '../../promptfoo/tools/tool.js';
import { asSent } from '../sources/distractors.js';
import { filesIn, LARGEST_POOL_MB } from '../sources/pool-files.js';
import { poolName } from '../sources/pools.js';
import type { SourceTest } from '../sources/source-tests.js';

export interface Sourced<Value> {
  /** The file, and the place in it. */
  id: string;
  value: Value;
}

export interface AgentPool {
  tools: Sourced<Tool>[];
  steps: Sourced<ToolStep>[];
}

const DATA_FILE = /\.(jsonl?|ndjson|ya?ml)$/i;

/** The names that every family takes. */
const validName = (name: string): string =>
  name
    .replace(/[^\w-]/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, 64);

const sendable = <T>(data: T): T =>
  mapLeaves(data, (value) => (typeof value === 'string' ? asSent(value) : value)) as T;

/** OpenAI refuses an object with no `properties`, and Gemini a `$schema`. */
const asAdded = ({ name, description, parameters }: Tool): Tool =>
  withoutTemplates(
    sendable({
      name: validName(name),
      description: description || name,
      parameters: { properties: {}, ...pickFields(parameters, (key) => key !== '$schema'), type: 'object' },
    }),
  );

/** Each call of one chat that has its result. Where there are no ids, results come in the order of their calls. */
function stepsOf(messages: readonly unknown[]): ToolStep[] {
  let waiting: ToolCall[] = [];
  return messages.flatMap((message) => {
    const results = resultsIn(message);
    if (results.length === 0) waiting.push(...findCalls(message).map(({ value }) => value));
    return results.flatMap(({ id, text }) => {
      const call = waiting.findLast((each) => id && each.id === id) ?? waiting.find((each) => !id || !each.id);
      waiting = waiting.filter((each) => each !== call);
      const isWhole = call && text.trim() !== '' && !('' in call.args);
      return isWhole ? sendable({ call: { name: validName(call.name), args: call.args }, result: text }) : [];
    });
  });
}

const isChat = (data: unknown): data is unknown[] =>
  Array.isArray(data) && data.some((each) => isRecord(each) && ('role' in each || 'call_id' in each));

function stepsIn(data: unknown): ToolStep[] {
  if (isChat(data)) return stepsOf(data);
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(stepsIn) : [];
}

function dataFilesAt(path: string): string[] {
  try {
    return statSync(path).isDirectory()
      ? filesIn(path, DATA_FILE).files
      : [path].filter((file) => DATA_FILE.test(file));
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** A record of documents may have a name and a description too, but it has no schema. */
const hasSchemas = (data: unknown): boolean =>
  /"(parameters|parametersJsonSchema|input_schema|inputSchema)":\{/.test(JSON.stringify(data));

function readAgentPool(path: string): AgentPool {
  const tools = new Map<string, Sourced<Tool>>();
  const steps = new Map<string, Sourced<ToolStep>>();
  for (const file of dataFilesAt(path)) {
    const text = readText(file, LARGEST_POOL_MB);
    const data = text.trim() === '' ? [] : parseData(text, file);
    const name = relative(dirname(path), file);
    for (const value of hasSchemas(data) ? toolsIn(data).map(asAdded) : [])
      if (!tools.has(value.name)) tools.set(value.name, { id: `${name}#${value.name}`, value });
    for (const [at, value] of stepsIn(data).entries())
      steps.set(JSON.stringify(value), { id: `${name}#${at + 1}`, value });
  }
  return { tools: [...tools.values()], steps: [...steps.values()] };
}

const readPools = new WeakMap<object, Map<string, AgentPool>>();

/** The part of a run that a pool is read for. Each is read once for a suite. */
interface PoolRun {
  suite: object;
  folder: string;
  options: { with: string | undefined };
}

export function agentPool(named: string, { suite, folder }: PoolRun): AgentPool {
  const pools = readPools.get(suite) ?? new Map<string, AgentPool>();
  readPools.set(suite, pools);
  if (!pools.has(named)) pools.set(named, readAgentPool(resolve(folder, named)));
  return pools.get(named) as AgentPool;
}

/** A test's `with` option. Its own wins over the run's, unless that is a pool for another axis. */
export function poolChoice(source: SourceTest, kind: keyof AgentPool, run: PoolRun): string | undefined {
  const written = valueAt(source.test.metadata, 'attention.with');
  const own = typeof written === 'string' ? poolName(written) : undefined;
  return own && (own === 'filler' || agentPool(own, run)[kind].length > 0) ? own : run.options.with;
}
