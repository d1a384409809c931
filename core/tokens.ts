const PIECE = /[A-Za-z]{1,10}|\d{1,3}|[^\0-\x7f]{1,3}|[^\sA-Za-z\d]{1,2}| (?=\d)/g;

/** A rough token count. Dividing the length by four would halve it for a prompt full of numbers. */
export function roughTokens(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}
