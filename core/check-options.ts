// Checks a user's options against a zod schema, and turns the first problem into a message that says how to fix it.
import * as z from 'zod';
import { InputError } from './input-error.js';
import { nearest } from './nearest.js';

/**
 * Undoes what YAML, templates and shells do to a value: a number arrives as text,
 * a list as one item or as "a, b", and a choice in another letter case.
 */
function coerced(value: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return coerced(value, schema.unwrap());
  if (schema instanceof z.ZodArray) {
    const items = typeof value === 'string' ? value.split(',').map((item) => item.trim()) : [value].flat();
    return items.map((item) => coerced(item, schema.element));
  }
  if (typeof value !== 'string') return value;
  if (schema instanceof z.ZodBoolean) return { true: true, false: false }[value.trim().toLowerCase()] ?? value;
  if (schema instanceof z.ZodEnum) {
    return schema.options.find((option) => String(option).toLowerCase() === value.trim().toLowerCase()) ?? value;
  }
  const wantsNumber = schema instanceof z.ZodNumber || schema instanceof z.ZodLiteral;
  return wantsNumber && /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(value) ? Number(value) : value;
}

/**
 * Whether a value still holds an `{{env.X}}` template, which promptfoo leaves in place when X is unset. Text with
 * several lines, or that looks like JSON, is exempt: it is a file's contents, where such a template is only data.
 */
const isUnfilled = (value: unknown): boolean =>
  typeof value === 'string' && /\{\{[^{}]*\benv[.[]/.test(value) && !/\n|^\s*(\[|\{\s*["\w])/.test(value);

function shown(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? String(value));
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** An option's description, looking through any `.optional()` or `.default()` wrapper. */
export function describedAs(schema: z.ZodType): string | undefined {
  const isWrapper = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return schema.description ?? (isWrapper ? describedAs(schema.unwrap() as z.ZodType) : undefined);
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodObject, values: Record<string, unknown>): string {
  const known = Object.keys(schema.shape);
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    return `unknown option ${shown(key)}. Did you mean "${nearest(key, known)}"? The options are ${known.join(', ')}.`;
  }
  const [name = '', index] = issue.path as [string, number?];
  const whole = values[name];
  const value = Array.isArray(whole) && index !== undefined ? whole[index] : whole;
  if (issue.code === 'invalid_value' && typeof issue.values[0] === 'string') {
    const choices = issue.values as string[];
    return `${name} cannot be ${shown(value)}. Did you mean "${nearest(String(value), choices)}"? The choices are ${choices.join(', ')}.`;
  }
  const wanted = describedAs(schema.shape[name]);
  if (!wanted) return `${name} cannot be ${shown(value)}. ${issue.message}.`;
  const unset = value === '' || /^\{\{.*\}\}$/.test(String(value)) ? ' Is its environment variable set?' : '';
  return `${name} must be ${wanted}, not ${shown(value)}.${unset}`;
}

/** Checks options once, at the edge. `owner` names the function or command that got them, and starts each message. */
export function checkOptions<T extends z.ZodObject>(owner: string, schema: T, given: unknown): z.output<T> {
  if (typeof (given ?? {}) !== 'object' || Array.isArray(given)) {
    throw new InputError(`${owner}: the options must be a map such as { name: value }, not ${shown(given)}.`);
  }
  const values = Object.fromEntries(
    Object.entries(given ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, Object.hasOwn(schema.shape, name) ? coerced(value, schema.shape[name]) : value]),
  );
  const unset = Object.entries(values).find(([, value]) => [value].flat().some(isUnfilled));
  if (unset && Object.hasOwn(schema.shape, unset[0])) {
    throw new InputError(
      `${owner}: ${unset[0]} is ${shown(unset[1])}, which was not filled in. Is its environment variable set?`,
    );
  }
  const result = schema.safeParse(values);
  if (result.success) return result.data;
  throw new InputError(`${owner}: ${explain(result.error.issues[0] as z.core.$ZodIssue, schema, values)}`);
}
