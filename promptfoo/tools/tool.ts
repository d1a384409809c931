// The neutral forms of a tool, of a call to it and of its result. Each family's own shape is one file in this folder.
import { isRecord, jsonIn } from '../records.js';

export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema of its arguments. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  name: string;
  /** Arguments that are not a JSON object stand under the empty name, as they were written. */
  args: Record<string, unknown>;
  id?: string | undefined;
}

export interface ToolResult {
  /** That of its call. Gemini and Ollama have none, and give results in the order of the calls. */
  id?: string | undefined;
  text: string;
}

/** A call and its result, as a chat's history holds them. */
export interface ToolStep {
  call: ToolCall;
  result: string;
}

type Written = Record<string, unknown>;

/** Each reader gives nothing for data in another shape. A shape has only the parts in which it is its own. */
export interface ToolShape {
  readTool?(written: Written): Tool | undefined;
  writeTool?(tool: Tool): Written;
  readCall?(written: Written): ToolCall | undefined;
  readResult?(written: Written): ToolResult | undefined;
  /** The messages of a call and of its result. */
  writeStep?(step: ToolStep, id: string): [Written, Written];
}

export function toolOf(name: unknown, description: unknown, parameters: unknown): Tool | undefined {
  if (typeof name !== 'string') return undefined;
  return {
    name,
    description: typeof description === 'string' ? description : '',
    parameters: isRecord(parameters) ? parameters : { type: 'object', properties: {} },
  };
}

export function callOf(name: unknown, written: unknown, id?: unknown): ToolCall | undefined {
  if (typeof name !== 'string') return undefined;
  const parsed = typeof written === 'string' ? jsonIn(written) : written;
  const args = isRecord(parsed) ? parsed : written ? { '': written } : {};
  return { name, args, ...(typeof id === 'string' && { id }) };
}

export const resultOf = (content: unknown, id?: unknown): ToolResult => ({
  id: typeof id === 'string' ? id : undefined,
  text: typeof content === 'string' ? content : JSON.stringify(content ?? ''),
});
