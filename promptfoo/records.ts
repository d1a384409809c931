export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value at a path such as `generationConfig.maxOutputTokens`. */
export function valueAt(record: unknown, path: string): unknown {
  return path.split('.').reduce((at, key) => (at as Record<string, unknown> | null | undefined)?.[key], record);
}

/** A copy with the value at a path replaced, or removed if `value` is undefined. */
export function withValue(record: unknown, path: string, value: unknown): Record<string, unknown> {
  const [key = '', ...rest] = path.split('.');
  const copy = isRecord(record) ? { ...record } : {};
  copy[key] = rest.length > 0 ? withValue(copy[key], rest.join('.'), value) : value;
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

/** The fields of a record whose names pass a test. */
export const pickFields = (record: object, keeps: (name: string) => boolean): Record<string, unknown> =>
  Object.fromEntries(Object.entries(record).filter(([name]) => keeps(name)));

/** The list or record that a text holds as JSON, if it does. */
export function jsonIn(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
