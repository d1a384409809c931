import { sampledTokens } from '../../core/tokens.js';
import { type RowFacts, rowFacts } from './row-facts.js';

export interface KnownRow {
  facts: RowFacts;
  /** A rough count of the tokens in a prompt of this row. */
  tokensIn(prompt: string): number;
}

export type RowReader = (metadata: Record<string, unknown>) => KnownRow;

export function readRow(metadata: Record<string, unknown>): KnownRow {
  let [length, tokens] = [0, 0];
  const tokensIn = (prompt: string): number => {
    if (prompt.length !== length) [length, tokens] = [prompt.length, sampledTokens(prompt)];
    return tokens;
  };
  return { facts: rowFacts(metadata), tokensIn };
}

/** Every provider has the same rows, so a large file is quicker to read if each is checked and measured once. */
export function rowReader(): RowReader {
  const known = new Map<unknown, { metadata: Record<string, unknown>; row: KnownRow }>();
  return (metadata) => {
    const seen = known.get(metadata.id);
    if (seen && Object.keys({ ...seen.metadata, ...metadata }).every((name) => seen.metadata[name] === metadata[name]))
      return seen.row;
    const row = readRow(metadata);
    known.set(metadata.id, { metadata, row });
    return row;
  };
}
