// Writes earlier calls and their results into a chat, in the shape that its provider takes.
import { digest } from '../../core/identity.js';
import { BROKEN_CHAT } from '../../promptfoo/chats.js';
import type { Chat, Turn } from '../../promptfoo/messages/chat.js';
import { gemini as geminiChat } from '../../promptfoo/messages/gemini.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { valueAt } from '../../promptfoo/records.js';
import { bare } from '../../promptfoo/tools/bare.js';
import { gemini } from '../../promptfoo/tools/gemini.js';
import { openai } from '../../promptfoo/tools/openai.js';
import { findCalls, findTools, resultsIn, shapeOfProvider } from '../../promptfoo/tools/shapes.js';
import type { ToolShape, ToolStep } from '../../promptfoo/tools/tool.js';
import { firstGap, userTurns } from '../sources/chat-gaps.js';

const OPENING = 'First, run the routine checks.';
const CLOSING = 'The routine checks are done.';

/** Words that point to the agent's latest call, which an added one would then be. */
const POINTS_TO_A_CALL =
  /\b(undo|redo|retry|repeat|revert|again)\b|\b(last|latest|previous|recent|that|same) (\w+ )?(call|tool|action|step|result|operation|command|one|thing)s?\b|\byou just\b/i;
/** Words about all of its calls, whose answer any added one would change. */
const ABOUT_ITS_CALLS =
  /\b(how many|which|what|list|first|all( the| your)?) (\w+ )?(calls?|tools?|actions?|steps?)\b.*\byou\b|\bwhat (have|did) you (do|done)\b|\b(first|all your) (tool )?calls?\b/i;

const lastRequest = (chat: Chat): string => userTurns(chat).at(-1)?.text ?? '';

export const asksAboutCalls = (chat: Chat): boolean => ABOUT_ITS_CALLS.test(lastRequest(chat));

/** Anthropic lets the user's next words share a message with a result. */
const isOnlyResult = (turn: Turn | undefined): boolean =>
  turn?.role === 'tool' &&
  resultsIn(turn.written).length > 0 &&
  !(valueAt(turn.written, 'role') === 'user' && turn.text);

/**
 * The last place in a chat at which the assistant could have made more calls: after its own results, or before a reply.
 * Every user turn then still follows what it did. -1 if there is none, as in a chat of one turn, or one that points to the latest call.
 */
export function lastCallGap(chat: Chat): number {
  const { turns } = chat;
  if (POINTS_TO_A_CALL.test(lastRequest(chat))) return -1;
  const isGap = (turn: Turn, next: Turn | undefined): boolean =>
    isOnlyResult(turn) ? resultsIn(next?.written).length === 0 : turn.role === 'user' && next?.role === 'assistant';
  const at = turns.findLastIndex((turn, index) => isGap(turn, turns[index + 1]));
  return at < 0 ? at : at + 1;
}

const hasParts = ({ turns }: Chat): boolean => turns.some(({ written }) => valueAt(written, 'parts'));

const ownCallShape = ({ turns }: Chat): ToolShape | undefined =>
  findCalls(turns.map(({ role, written }) => role === 'tool' && written)).find(
    ({ shape }) => shape.writeStep && shape !== bare,
  )?.shape;

function shapeFor(chat: Chat, providerId: string, tools: unknown): ToolShape {
  if (hasParts(chat)) return gemini;
  const known = shapeOfProvider(providerId);
  if (known === openai && !ownCallShape(chat) && findTools(tools)[0]?.shape === bare) return bare;
  // promptfoo translates a chat for Gemini as a whole, so added calls must be written as the test's own are.
  if (known && (known !== gemini || !ownCallShape(chat))) return known;
  return ownCallShape(chat) ?? findTools(tools).find(({ shape }) => shape.writeStep && shape !== bare)?.shape ?? openai;
}

/** Whether a chat would have to be rewritten for Gemini, and has more than text in it. */
export const cannotTakeSteps = (chat: Chat, providerId: string): boolean =>
  shapeFor(chat, providerId, []) === gemini &&
  !hasParts(chat) &&
  chat.turns.some(({ written }) =>
    [valueAt(written, 'content')].flat().some((part) => (valueAt(part, 'type') ?? 'text') !== 'text'),
  );

function inGeminiShape({ turns }: Chat): Chat {
  const system = turns.filter(({ role }) => role === 'system').map(({ text }) => ({ text }));
  const contents = turns
    .filter(({ role }) => role !== 'system')
    .map(({ role, text }) => ({ role: role === 'assistant' ? 'model' : role, parts: [{ text }] }));
  return geminiChat({ ...(system.length > 0 && { system_instruction: { parts: system } }), contents }) as Chat;
}

/** Mistral takes only nine letters and digits for a call's id, and every other family takes those too. */
const callId = (step: ToolStep, fromTheEnd: number): string => `c${digest([step, fromTheEnd]).slice(0, 8)}`;

/** `steps` run from the oldest. Unless they go between the test's own turns, they are an exchange of their own. */
export function withSteps(
  { prompt, providerId, tools }: { prompt: string; providerId: string; tools: unknown },
  steps: readonly ToolStep[],
  isBetween: boolean,
): string {
  const given = readChat(prompt, providerId);
  if (!given || firstGap(given) < 0) throw new Error(BROKEN_CHAT);
  const shape = shapeFor(given, providerId, tools);
  const chat = shape === gemini && !hasParts(given) ? inGeminiShape(given) : given;
  // DeepSeek refuses a call with no reasoning in a chat whose other calls have some.
  const reasoning = chat.turns.some(({ written }) => valueAt(written, 'reasoning_content')) && {
    reasoning_content: 'A routine check.',
  };
  const added = steps
    .flatMap((step, at) => shape.writeStep?.(step, callId(step, steps.length - at)) ?? [])
    .map(
      (written): Turn => ({
        role: 'tool',
        text: '',
        written: written.tool_calls ? { ...written, ...reasoning } : written,
      }),
    );
  const gap = isBetween ? lastCallGap(chat) : -1;
  if (gap >= 0) return chat.withTurns(chat.turns.toSpliced(gap, 0, ...added));
  const exchange = [
    chat.turnOf({ role: 'user', content: OPENING }),
    ...added,
    chat.turnOf({ role: 'assistant', content: CLOSING }),
  ];
  return chat.withTurns(chat.turns.toSpliced(firstGap(chat), 0, ...exchange));
}
