const PIECE = /[A-Za-z]{1,10}|\d{1,3}|[^\0-\x7f]{1,3}|[^\sA-Za-z\d]{1,2}| (?=\d)/g;

const [STRETCHES, STRETCH] = [4, 120];

/** A rough token count. Dividing the length by four would halve it for a prompt full of numbers. */
export function roughTokens(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}

/** As `roughTokens`, but from a few stretches of a long text, so that its time does not grow. */
export function sampledTokens(text: string): number {
  if (text.length <= STRETCHES * STRETCH) return roughTokens(text);
  let tokens = 0;
  for (let at = 0; at < STRETCHES; at++) {
    const start = Math.floor(((at + 0.5) * text.length) / STRETCHES - STRETCH / 2);
    tokens += roughTokens(text.slice(start, start + STRETCH));
  }
  return Math.round((tokens * text.length) / (STRETCHES * STRETCH));
}
