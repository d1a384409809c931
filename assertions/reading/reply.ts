/** What a provider sent back. */
export interface Reply {
  output: unknown;
  finishReason?: string | undefined;
  isRefusal?: boolean | undefined;
}

const DEEPEST = 20;
const THINKING_TAG = /<(\/?)(?:think|thinking|thought|reasoning)>|\[(\/?)THINK\]/gi;

export function isCutOff(finishReason: string | undefined): boolean {
  return /^(?:length|max_?(?:output_?)?tokens)$/i.test(finishReason ?? '');
}

/** Structured output as `"name": value` lines. A list of content blocks gives its text. */
export function outputText(output: unknown, depth = 0): string {
  if (output === null || output === undefined || depth > DEEPEST) return '';
  if (typeof output !== 'object') return String(output);
  if (Array.isArray(output)) {
    const items = output.map((item) => outputText(item, depth + 1));
    return output.every((item) => !Number.isNaN(Number(item))) ? `[${items.join(', ')}]` : items.join('\n');
  }
  const { type, text } = output as Record<string, unknown>;
  if (typeof type === 'string' && /thinking|reasoning/.test(type)) return '';
  if (typeof type === 'string' && typeof text === 'string') return text;
  return Object.entries(output)
    .map(([name, value]) => `"${name}": ${outputText(value, depth + 1)}`)
    .join('\n');
}

/** The text outside thinking blocks and inside them, and whether the last block was left open. */
export function splitThinking(whole: string): { visible: string; thinking: string; unclosed: boolean } {
  const visible: string[] = [];
  const thinking: string[] = [];
  let unclosed = false;
  let from = 0;
  for (const tag of whole.matchAll(THINKING_TAG)) {
    const closes = (tag[1] ?? tag[2]) === '/';
    // Some chat templates open the block themselves, so the reply holds only its end.
    (unclosed || (closes && from === 0) ? thinking : visible).push(whole.slice(from, tag.index));
    unclosed = !closes;
    from = tag.index + tag[0].length;
  }
  (unclosed ? thinking : visible).push(whole.slice(from));
  return { visible: visible.join('\n'), thinking: thinking.join('\n').trim(), unclosed };
}
