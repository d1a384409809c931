// Adds tools to an application's own list. Its own stay as they were written, and the added ones take their shape.
import { isRecord } from '../records.js';
import { openai } from './openai.js';
import { findTools } from './shapes.js';
import type { Tool } from './tool.js';

/** Gemini's tools stand in a group, and Vertex takes only one such group. */
const groupKey = (entry: unknown): string | undefined =>
  ['functionDeclarations', 'function_declarations'].find((key) => isRecord(entry) && Array.isArray(entry[key]));

const writerFor = (list: unknown): ((tool: Tool) => unknown) =>
  (findTools(list)[0]?.shape ?? openai).writeTool as (tool: Tool) => unknown;

export function withTools(list: readonly unknown[], before: readonly Tool[], after: readonly Tool[]): unknown[] {
  const write = writerFor(list);
  const [first, last] = [list.findIndex(groupKey), list.findLastIndex(groupKey)];
  if (first < 0) return [...before.map(write), ...list, ...after.map(write)];
  return list.map((entry, at) => {
    const key = groupKey(entry);
    if (!key) return entry;
    const own = (entry as Record<string, unknown[]>)[key] as unknown[];
    const tools = [...(at === first ? before.map(write) : []), ...own, ...(at === last ? after.map(write) : [])];
    return { ...(entry as object), [key]: tools };
  });
}

/** A list in the same shape that has only this tool. */
export function withOnly(list: readonly unknown[], tool: Tool): unknown[] {
  const key = list.map(groupKey).find(Boolean);
  const tools = [writerFor(list)(tool)];
  return key ? [{ [key]: tools }] : tools;
}
