// Reads tools, calls and results in any family's shape, and says which shape a provider takes.
import { isRecord, jsonIn } from '../records.js';
import { anthropic } from './anthropic.js';
import { bare } from './bare.js';
import { converse } from './converse.js';
import { gemini } from './gemini.js';
import { mcp } from './mcp.js';
import { ollama } from './ollama.js';
import { openai } from './openai.js';
import { responses } from './responses.js';
import type { Tool, ToolCall, ToolResult, ToolShape } from './tool.js';

/** `bare` comes last, since the others hold something that it would read. */
const SHAPES = [openai, responses, anthropic, converse, gemini, mcp, bare];

const BY_PROVIDER: readonly [RegExp, ToolShape | undefined][] = [
  [/^[\w-]+:(assistant|agents?|realtime|live|completion|foundry-agent|chatkit|codex[\w-]*)(:|$)/, undefined],
  [/^(openai|azure|azureopenai|xai|groq):responses:|^openai:(gpt-5|o\d)[\w.-]*-(pro|codex)/, responses],
  [/^(openai|azure|azureopenai|openrouter|groq|xai|deepseek|mistral|cerebras|togetherai|litellm|fireworks):/, openai],
  [/^anthropic:|^bedrock:(?!converse:).*anthropic\.claude|^vertex:(chat:)?claude/, anthropic],
  [/^bedrock:converse:/, converse],
  [/^(google|vertex):(chat:)?gemini/, gemini],
  [/^ollama:chat:/, ollama],
];

/** The shape of a model API that is known to be sent its tools. Nothing for any other provider. */
export const shapeOfProvider = (id: string): ToolShape | undefined => BY_PROVIDER.find(([ids]) => ids.test(id))?.[1];

export interface Found<T> {
  value: T;
  shape: ToolShape;
}

const DEEPEST = 12;

/** All that `read` finds at any depth, in order. It does not look inside what it has found. */
function findAll<T>(
  data: unknown,
  read: (shape: ToolShape, written: Record<string, unknown>) => T | undefined,
  depth = 0,
): Found<T>[] {
  if (typeof data !== 'object' || data === null || depth > DEEPEST) return [];
  for (const shape of isRecord(data) ? SHAPES : []) {
    const value = read(shape, data as Record<string, unknown>);
    if (value) return [{ value, shape }];
  }
  return Object.values(data).flatMap((each) => findAll(each, read, depth + 1));
}

export const findTools = (data: unknown): Found<Tool>[] => findAll(data, (shape, each) => shape.readTool?.(each));

export const findCalls = (data: unknown): Found<ToolCall>[] => findAll(data, (shape, each) => shape.readCall?.(each));

export const toolsIn = (data: unknown): Tool[] => findTools(data).map(({ value }) => value);

export const resultsIn = (data: unknown): ToolResult[] =>
  findAll(data, (shape, each) => shape.readResult?.(each)).map(({ value }) => value);

/** Some providers give a call as a line of JSON after the text. Open models put one between tags, or in a code block. */
function dataIn(text: string): unknown[] {
  const whole = jsonIn(text);
  if (whole) return [whole];
  const parts = text.split(/<\/?tool_call>|```(?:json)?/);
  return parts.flatMap((part) => jsonIn(part) ?? part.split('\n').flatMap((line) => jsonIn(line) ?? []));
}

/** The calls in a provider's output. */
export const callsIn = (output: unknown): ToolCall[] =>
  findCalls(typeof output === 'string' ? dataIn(output) : output).map(({ value }) => value);
