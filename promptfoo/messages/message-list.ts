// A list of `{ role, content }`. promptfoo takes it for OpenAI chat, Mistral, Ollama, Anthropic, Converse and Responses, which
// differ only in how they write a tool's call and its result.
import { isRecord } from '../records.js';
import { type ChatShape, type Turn, textIn } from './chat.js';

/** Anthropic and Converse put calls and results among a message's blocks. */
const isToolBlock = (block: unknown): boolean =>
  isRecord(block) && (/^tool_(use|result)$/.test(String(block.type)) || 'toolUse' in block || 'toolResult' in block);

function roleOf({ role, content, tool_calls, function_call }: Record<string, unknown>): Turn['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  // In Responses, calls, results and reasoning are items with a type and no role.
  const isAboutTools = [tool_calls ?? []].flat().length > 0 || function_call || [content].flat().some(isToolBlock);
  return !isAboutTools && (role === 'user' || role === 'assistant') ? role : 'tool';
}

const isMessage = (item: unknown): item is Record<string, unknown> =>
  isRecord(item) && !('parts' in item) && (typeof item.role === 'string' || typeof item.type === 'string');

export const messageList: ChatShape = (data) => {
  if (!Array.isArray(data) || !data.every(isMessage) || !data.some(({ role }) => role)) return undefined;
  return {
    turns: data.map((written) => ({ role: roleOf(written), text: textIn(written.content), written })),
    turnOf: (message) => ({ role: message.role, text: message.content, written: message }),
    withTurns: (turns) => JSON.stringify(turns.map(({ written }) => written)),
  };
};
