// Bedrock's Converse API. promptfoo drops OpenAI's calls and results from its history in silence, so steps are its own.
import { isRecord, valueAt } from '../records.js';
import { callOf, resultOf, type ToolShape, toolOf } from './tool.js';

export const converse: ToolShape = {
  readTool: ({ toolSpec: spec }) =>
    isRecord(spec) ? toolOf(spec.name, spec.description, valueAt(spec, 'inputSchema.json')) : undefined,
  writeTool: ({ name, description, parameters }) => ({
    toolSpec: { name, description, inputSchema: { json: parameters } },
  }),
  readCall: ({ toolUse: call }) => (isRecord(call) ? callOf(call.name, call.input, call.toolUseId) : undefined),
  readResult: ({ toolResult: result }) => (isRecord(result) ? resultOf(result.content, result.toolUseId) : undefined),
  writeStep: ({ call: { name, args }, result }, toolUseId) => [
    { role: 'assistant', content: [{ toolUse: { toolUseId, name, input: args } }] },
    { role: 'user', content: [{ toolResult: { toolUseId, content: [{ text: result }] } }] },
  ],
};
