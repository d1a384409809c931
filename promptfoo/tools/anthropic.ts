// Anthropic's Messages API, in which calls and results are blocks of a message.
import { callOf, resultOf, type ToolShape, toolOf } from './tool.js';

export const anthropic: ToolShape = {
  readTool: ({ name, description, input_schema }) =>
    input_schema ? toolOf(name, description, input_schema) : undefined,
  writeTool: ({ name, description, parameters }) => ({ name, description, input_schema: parameters }),
  readCall: ({ type, name, input, id }) => (type === 'tool_use' ? callOf(name, input, id) : undefined),
  readResult: ({ type, content, tool_use_id }) => (type === 'tool_result' ? resultOf(content, tool_use_id) : undefined),
  writeStep: ({ call: { name, args }, result }, id) => [
    { role: 'assistant', content: [{ type: 'tool_use', id, name, input: args }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
  ],
};
