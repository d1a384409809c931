// A stress row is stored with its case, so that its request can be rebuilt without the config or the pool.
//
// promptfoo stores the rendered prompt, but not quite as it was sent: it takes the white space out of JSON, and hides
// what looks like a key. It would do the same to the case, so the case is stored as one text that is not JSON by itself.
// The case holds the prompt's white space, and a digest that shows whether the rebuilt request is the one that was sent.
import * as z from 'zod';
import { digest } from '../core/identity.js';
import type { HostTest } from '../promptfoo/host-suite.js';
import { promptAsSent } from '../promptfoo/masking.js';
import { jsonIn, valueAt } from '../promptfoo/records.js';
import { toolsIn } from '../promptfoo/tools/shapes.js';
import type { Case, Request, StressAxis } from './axes/axis.js';

/** The field of a stored test that holds its case. */
export const CASE_FIELD = 'attentionCase';
const PREFIX = 'case 1 ';

const caseSchema = z.object({
  test: z.string(),
  axis: z.string(),
  var: z.string(),
  position: z.string().optional(),
  setting: z.string().optional(),
  items: z.array(z.object({ id: z.string(), value: z.unknown(), tokens: z.number() })),
});

const schema = caseSchema.extend({
  /** For `explain`: the config and the folder that it was run from, the options for the pool, and a digest of the test's files. */
  origin: z
    .object({ config: z.string(), from: z.string(), with: z.string(), field: z.string(), files: z.string() })
    .partial()
    .optional(),
  /** The vars that the axis changed, as they were before. */
  ownVars: z.record(z.string(), z.unknown()),
  /** The application's own list, on an axis that changes it. */
  ownTools: z.array(z.unknown()).readonly().optional(),
  /** If the rendered prompt was JSON, the white space before each of its tokens, and after the last. */
  spacing: z.array(z.string()).optional(),
  /** A digest of the prompt that was sent. */
  sent: z.string(),
});

export type StoredCase = z.output<typeof schema>;

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:,]|[^\s"[\]{}:,]+/g;

function spacingOf(prompt: string): string[] | undefined {
  if (!/^\s*[[{]/.test(prompt)) return undefined;
  try {
    JSON.parse(prompt);
    return prompt.split(JSON_TOKEN);
  } catch {
    return undefined;
  }
}

function withSpacing(prompt: string, spacing: readonly string[] | undefined): string {
  const tokens = spacing ? (prompt.match(JSON_TOKEN) ?? []) : [];
  return spacing?.length === tokens.length + 1
    ? spacing.map((space, at) => space + (tokens[at] ?? '')).join('')
    : prompt;
}

/** `test` is the call's own copy, which promptfoo stores with the result. The request is the one before the case was applied. */
export function storeCase(
  test: HostTest,
  testCase: Case,
  { vars: ownVars, tools: ownTools, prompt: rendered = '' }: Request,
  sent: string,
  origin: StoredCase['origin'],
): void {
  const stored: StoredCase = {
    ...testCase,
    items: [...testCase.items],
    ownVars,
    // A service's own tool, such as a remote MCP server, can hold a key.
    ownTools: ownTools?.map((entry) =>
      toolsIn(entry).length > 0 ? entry : { type: valueAt(entry, 'type') ?? 'built in' },
    ),
    spacing: spacingOf(rendered),
    sent: digest(sent),
    origin,
  };
  Object.assign(test, { [CASE_FIELD]: PREFIX + JSON.stringify(stored) });
}

function parsed<T>(field: unknown, shape: z.ZodType<T>): T | undefined {
  return typeof field === 'string' && field.startsWith(PREFIX)
    ? shape.safeParse(jsonIn(field.slice(PREFIX.length))).data
    : undefined;
}

/** Nothing for a row of protocol 1, or one whose texts were stripped. */
export const readCase = (field: unknown): StoredCase | undefined => parsed(field, schema);

/** A case for a file of tests, in which promptfoo would fill in a template. JSON itself never has one's opening. */
export const formatCase = (testCase: Case): string =>
  PREFIX +
  JSON.stringify(testCase)
    .replace(/\{(?=[{%#])/g, '\\u007b')
    .replace(/#(?=\})/g, '\\u0023');

export const readKeptCase = (field: unknown): Case | undefined => parsed(field, caseSchema);

/** The request of a stored row. Its vars are those that the axis changed. */
export function rebuildRequest(
  axis: StressAxis,
  stored: StoredCase,
  storedPrompt: string,
  providerId: string,
): Request & { prompt: string; isExact: boolean } {
  const rendered = withSpacing(storedPrompt, stored.spacing);
  const given = {
    vars: stored.ownVars,
    tools: stored.ownTools,
    providerId,
    ...(axis.changes !== 'vars' && { prompt: rendered }),
  };
  if (stored.items.length === 0) return { ...given, prompt: rendered, isExact: digest(rendered) === stored.sent };
  const { vars, tools, earlier = [], prompt = promptAsSent(rendered, providerId) } = axis.apply(given, stored);
  return { vars, tools, prompt, earlier, isExact: digest(prompt) === stored.sent };
}
