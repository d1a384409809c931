// OpenAI's chat completions, and the many services that copy them, such as Mistral.
import { isRecord } from '../records.js';
import { callOf, resultOf, type ToolShape, toolOf } from './tool.js';

export const openai: ToolShape = {
  readTool: ({ function: tool }) =>
    isRecord(tool) && !('arguments' in tool) ? toolOf(tool.name, tool.description, tool.parameters) : undefined,
  writeTool: (tool) => ({ type: 'function', function: tool }),
  readCall: ({ function: call, id }) =>
    isRecord(call) && 'arguments' in call ? callOf(call.name, call.arguments, id) : undefined,
  readResult: ({ role, content, tool_call_id }) =>
    role === 'tool' || role === 'function' ? resultOf(content, tool_call_id) : undefined,
  writeStep: ({ call: { name, args }, result }, id) => [
    {
      role: 'assistant',
      content: '',
      tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: 'tool', tool_call_id: id, content: result },
  ],
};
