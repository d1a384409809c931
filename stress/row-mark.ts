// How a prompt's function learns which loaded row it is for, since promptfoo does not hand it the test.
//
// A var would do, but the viewer gives each var a column. So the row's id stands at the start of its `prefix`, and is taken
// off before the prompt is rendered. If it is not, as when a later hook has replaced the prompts, the mark is a template
// that cannot be rendered, and whose error says why.
import type { CallContext, HostPrompt } from '../promptfoo/host-suite.js';
import { isRecord } from '../promptfoo/records.js';

export const NO_RERUN =
  'This row has lost its added text, as a stored row does, or one whose prompt a hook has replaced. Run promptfoo-attention stress again';

/** The var that a loaded row is stored with. It gets no column, because the row did not have it when the eval began. */
export const ROW_VAR = 'attentionRow';

const REFUSAL = `{{ "${NO_RERUN}"() }}`;

export const rowMark = (id: string): string => `${id} ${REFUSAL}`;

function splitMark(text: unknown): { id: string; rest: string } | undefined {
  const [id = ''] = typeof text === 'string' ? text.split(' ', 1) : [];
  return id && (text as string).startsWith(rowMark(id))
    ? { id, rest: (text as string).slice(rowMark(id).length) }
    : undefined;
}

/** Takes the mark off a call's own copy of its prompt, and gives the row's id. */
export function takeRowMark(prompt: HostPrompt): string | undefined {
  const mark = splitMark(prompt.raw);
  if (mark) prompt.raw = mark.rest;
  return mark?.id;
}

function withoutMark(options: Record<string, unknown>): Record<string, unknown> {
  const prefix = splitMark(options.prefix)?.rest ?? options.prefix;
  if (prefix) options.prefix = prefix;
  else delete options.prefix;
  return options;
}

/**
 * Moves the mark from the options of a call's own copy of its test into a var. `promptfoo eval --filter-failing` finds a
 * stored row's test by its vars. Without this one, it would run the test with nothing added, and that would pass.
 */
export function markAsStored({ test, prompt }: CallContext): void {
  const mark = splitMark(test?.options?.prefix);
  if (!test || !mark) return;
  test.options = withoutMark({ ...test.options });
  test.vars = { ...test.vars, [ROW_VAR]: rowMark(mark.id) };
  if (isRecord(prompt?.config)) withoutMark(prompt.config);
}
