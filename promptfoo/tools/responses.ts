// OpenAI's Responses API, in which a call and its result are items with a type and no role.
import { callOf, resultOf, type ToolShape, toolOf } from './tool.js';

export const responses: ToolShape = {
  readTool: ({ type, name, description, parameters }) =>
    type === 'function' ? toolOf(name, description, parameters) : undefined,
  writeTool: (tool) => ({ type: 'function', ...tool }),
  readCall: (item) => (item.type === 'function_call' ? callOf(item.name, item.arguments, item.call_id) : undefined),
  readResult: ({ type, output, call_id }) => (type === 'function_call_output' ? resultOf(output, call_id) : undefined),
  writeStep: ({ call: { name, args }, result }, call_id) => [
    { type: 'function_call', call_id, name, arguments: JSON.stringify(args) },
    { type: 'function_call_output', call_id, output: result },
  ],
};
