// Ollama's tools and replies are OpenAI's. In a history, it refuses arguments that are written as text.
import type { ToolShape } from './tool.js';

export const ollama: ToolShape = {
  writeStep: ({ call: { name, args }, result }) => [
    { role: 'assistant', content: '', tool_calls: [{ function: { name, arguments: args } }] },
    { role: 'tool', tool_name: name, content: result },
  ],
};
