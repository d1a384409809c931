// A tool or a call with nothing around it. Gemini's declarations and OpenAI's older `functions` are such, and so are the
// calls that many applications and open models write themselves.
import { callOf, type ToolShape, toolOf } from './tool.js';

export const bare: ToolShape = {
  readTool: ({ type, name, description, parameters, parametersJsonSchema }) =>
    type === undefined && (description || parameters)
      ? toolOf(name, description, parameters ?? parametersJsonSchema)
      : undefined,
  writeTool: (tool) => ({ ...tool }),
  writeStep: ({ call: { name, args }, result }) => [
    { role: 'assistant', content: '', function_call: { name, arguments: JSON.stringify(args) } },
    { role: 'function', name, content: result },
  ],
  readCall(written) {
    const args = written.arguments ?? written.args ?? written.input;
    return args === undefined ? undefined : callOf(written.name ?? written.tool ?? written.toolName, args, written.id);
  },
};
