// Gemini's `{ system_instruction, contents }`, or its contents alone: one or more of `{ role, parts }`.
import { isRecord } from '../records.js';
import { type ChatShape, type Turn, textIn } from './chat.js';

const isContent = (item: unknown): item is Record<string, unknown> => isRecord(item) && 'parts' in item;

function roleOf({ role, parts }: Record<string, unknown>): Turn['role'] {
  if ([parts].flat().some((part) => isRecord(part) && ('functionCall' in part || 'functionResponse' in part)))
    return 'tool';
  return role === 'system' ? role : role === 'model' || role === 'assistant' ? 'assistant' : 'user';
}

export const gemini: ChatShape = (data) => {
  const wrapper = isRecord(data) && 'contents' in data ? data : undefined;
  const contents = [wrapper ? wrapper.contents : data].flat();
  if (contents.length === 0 || !contents.every(isContent)) return undefined;
  return {
    // A role may be left out only where there is one turn.
    turns: contents.map((each) => ({
      role: roleOf(each),
      text: textIn(each.parts),
      written: { role: 'user', ...each },
    })),
    turnOf: ({ role, content: text }) => ({
      role,
      text,
      written: { role: role === 'assistant' ? 'model' : role, parts: [{ text }] },
    }),
    withTurns(turns) {
      const written = turns.map((turn) => turn.written);
      return JSON.stringify(wrapper ? { ...wrapper, contents: written } : written);
    },
  };
};
