// Separates a model's thinking from its visible reply. Only the visible reply is graded.
import { type Rewrite, rewritten } from './plain.js';

/** The ways in which models mark their thinking, each brought down to one pair of tags. */
export const THINKING_SPELLINGS: readonly Rewrite[] = [
  [
    /[<◁]\|?(\/?)(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad)(?: [^<>\n]{0,80})?\|?[>▷]/gi,
    '<$1think>',
  ],
  [/\[(\/?)THINK\]/gi, '<$1think>'],
  [/<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel\|?> ?(?:analysis|thought)/g, '<think>'],
  [/<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>|<\|channel\|> ?final(?:<\|message\|>)?/g, '</think>'],
  // gpt-oss, from a server that drops its special tokens; Ollama's command line; and Granite.
  [/^[ \n]{0,9}(?:(?:assistant)?analysis(?![a-z:]| [a-z])|Thinking\.\.\.\n|Here is my thought process:)/g, '<think>'],
  [/assistantfinal|\.\.\.done thinking\./g, '</think>'],
  [/^(<think>[^<]*)Here is my response:/g, '$1</think>'],
  [/```think(?:ing)?\n([^`]*)```/g, '<think>$1</think>'],
  [/<\|\w{1,20}\|>/g, '\n'],
];

export const THINKING_TAG = /<(\/?)think>/g;

/** The text outside thinking blocks and inside them, and whether the last block was left open. */
export function splitThinking(reply: string): { visible: string; thinking: string; unclosed: boolean } {
  const whole = rewritten(reply, THINKING_SPELLINGS);
  const visible: string[] = [];
  const thinking: string[] = [];
  let unclosed = false;
  let from = 0;
  for (const tag of whole.matchAll(THINKING_TAG)) {
    const closes = tag[1] === '/';
    // Some chat templates open the block themselves, so the reply holds only its end.
    (unclosed || (closes && from === 0) ? thinking : visible).push(whole.slice(from, tag.index));
    unclosed = !closes;
    from = tag.index + tag[0].length;
  }
  (unclosed ? thinking : visible).push(whole.slice(from));
  return { visible: visible.join('\n'), thinking: thinking.join('\n').trim(), unclosed };
}
