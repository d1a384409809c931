// Gemini, in which calls and results are parts of a turn. Its tools are bare declarations, in a group: see tool-list.ts.
import { isRecord, jsonIn } from '../records.js';
import { callOf, resultOf, type ToolShape } from './tool.js';

/** Gemini 3 refuses a call with no signature, and takes this for one that it did not make itself. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

export const gemini: ToolShape = {
  readCall: ({ functionCall: call }) => (isRecord(call) ? callOf(call.name, call.args) : undefined),
  readResult: ({ functionResponse: result }) => (isRecord(result) ? resultOf(result.response) : undefined),
  writeStep({ call: { name, args }, result }) {
    const data = jsonIn(result);
    return [
      { role: 'model', parts: [{ functionCall: { name, args }, thoughtSignature: NO_SIGNATURE }] },
      { role: 'user', parts: [{ functionResponse: { name, response: isRecord(data) ? data : { result } } }] },
    ];
  },
};
