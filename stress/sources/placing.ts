/**
 * Which items go before a test's own material, and which after, for it to stand at the `start`, `middle` or `end`.
 * Each item goes further out than the last, so a heavier load only adds to a lighter one.
 */
export function placed<Value>(
  items: readonly { value: Value; tokens: number }[],
  position: string | undefined,
): { before: Value[]; after: Value[] } {
  const before: Value[] = [];
  const after: Value[] = [];
  let tokensAhead = 0;
  for (const { value, tokens } of items) {
    const goesBefore = position === 'middle' ? tokensAhead <= 0 : position === 'end';
    (goesBefore ? before : after).push(value);
    tokensAhead += goesBefore ? tokens : -tokens;
  }
  return { before: before.reverse(), after };
}
