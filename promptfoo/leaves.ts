// Walks nested data. A path is the field names from the top, joined by dots. Lists add nothing to a path.
import { isRecord } from './records.js';

/** An instance of a class, such as a loaded provider, is a leaf. */
const isData = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));

const below = (path: string, name: string): string => (path ? `${path}.${name}` : name);

export const lastName = (path: string): string => path.slice(path.lastIndexOf('.') + 1);

/** Visits each value that is neither a list nor a record. `holder` is the record that it is a field of. */
export function visitLeaves(
  data: unknown,
  visit: (value: unknown, path: string, holder: Record<string, unknown> | undefined) => void,
  path = '',
  holder?: Record<string, unknown>,
): void {
  if (Array.isArray(data)) for (const item of data) visitLeaves(item, visit, path, holder);
  else if (isData(data)) for (const name in data) visitLeaves(data[name], visit, below(path, name), data);
  else visit(data, path, holder);
}

/** A copy with each such value replaced. */
export function mapLeaves(data: unknown, change: (value: unknown, path: string) => unknown, path = ''): unknown {
  if (Array.isArray(data)) return data.map((item) => mapLeaves(item, change, path));
  if (!isData(data)) return change(data, path);
  return Object.fromEntries(
    Object.entries(data).map(([name, value]) => [name, mapLeaves(value, change, below(path, name))]),
  );
}

/** A copy with each string replaced. */
export const mapTexts = <T>(data: T, change: (text: string) => string): T =>
  mapLeaves(data, (value) => (typeof value === 'string' ? change(value) : value)) as T;

/** Each string and number in some data, as text. */
export function valuesIn(data: unknown): string[] {
  const values: string[] = [];
  visitLeaves(data, (value) => ['string', 'number'].includes(typeof value) && values.push(String(value)));
  return values;
}
