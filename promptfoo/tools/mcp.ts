// A tool in the reply of a Model Context Protocol server to `tools/list`.
import { type ToolShape, toolOf } from './tool.js';

export const mcp: ToolShape = {
  readTool: ({ name, description, inputSchema }) => (inputSchema ? toolOf(name, description, inputSchema) : undefined),
  writeTool: ({ name, description, parameters }) => ({ name, description, inputSchema: parameters }),
};
