import { InputError } from '../core/input-error.js';
import type { HostConfig } from './config.js';
import { holdsRow } from './outcome.js';
import { isRecord, valueAt } from './records.js';

/** What is put around each row: a prompt, and the part of the config's `defaultTest` that goes with it. */
export interface Wrapper {
  prompts: [unknown];
  defaultTest?: object;
  nunjucksFilters?: unknown;
}

/** Fills a row into a wrapper without calling a model. A file can hold several prompts. */
export type Render = (wrapper: Wrapper, row: string) => Promise<string[]>;

const PLAIN: Wrapper = { prompts: [{ label: 'attention', raw: '{{prompt}}' }] };
const PROBE = 'This line stands in for one row of the benchmark.';

const labelOf = (prompt: unknown): unknown => valueAt(prompt, 'label');

/** promptfoo's library reads a prompt's file only if the prompt is given as a plain string. */
function forLibrary(prompt: unknown): unknown {
  if (!isRecord(prompt)) return prompt;
  const raw = prompt.raw ?? prompt.id;
  if (typeof raw !== 'string' || !/^(file:\/\/|exec:)|^[^\s{]+\.\w{1,5}(:\w+)?$/.test(raw))
    return { label: raw, ...prompt, raw };
  if (prompt.config)
    throw new InputError(`The prompt in ${raw} has a config, which span cannot pass on. Write the prompt inline.`);
  return raw;
}

function wrapperOf({ defaultTest, nunjucksFilters, tests }: HostConfig, prompt: unknown): Wrapper {
  const { vars, options } = isRecord(defaultTest) ? defaultTest : { vars: undefined, options: undefined };
  // Rows with a promptLabel are kept from a project's rewrites, and a project with no rows of ours has none for them.
  const rewrites = tests.some(
    (test) =>
      /:(attentionTests|geometryTests|distractionTests|trackingTests|tests)$/.test(
        String(valueAt(test, 'path') ?? test),
      ) && !valueAt(test, 'config.promptLabel'),
  );
  return {
    prompts: [forLibrary(prompt)],
    defaultTest: { vars, options: rewrites ? options : undefined },
    nunjucksFilters,
  };
}

function named({ prompts }: HostConfig, label: string): unknown[] {
  const found = prompts.filter((prompt) => labelOf(prompt) === label || prompt === label);
  if (found.length > 0) return found;
  const labels = prompts.flatMap((prompt) => labelOf(prompt) ?? []).join(', ');
  throw new InputError(`The config has no prompt labelled "${label}". Its labels are: ${labels || 'none'}.`);
}

/** The config's prompt for our rows. One that leaves out the row would be paid for and score 0, so each is tried first. */
export async function chooseWrapper(
  config: HostConfig,
  wanted: string | undefined,
  render: Render,
  tell: (note: string) => void,
): Promise<Wrapper> {
  const label = wanted ?? (config.prompts.some((prompt) => labelOf(prompt) === 'attention') ? 'attention' : undefined);
  const fitting: Wrapper[] = [];
  for (const prompt of label === undefined ? config.prompts : named(config, label)) {
    const wrapper = wrapperOf(config, prompt);
    const texts = await render(wrapper, PROBE);
    if (!texts.some((text) => holdsRow(text, PROBE))) continue;
    if (texts.length > 1)
      throw new InputError(
        `${wrapper.prompts[0]} holds several prompts, and span takes one. Give it a file of its own.`,
      );
    fitting.push(wrapper);
  }
  if (fitting.length > 1) throw new InputError('The config has several prompts. Choose one with --prompt LABEL.');
  if (fitting[0]) return fitting[0];
  if (label !== undefined)
    throw new InputError(`The prompt "${label}" never uses {{prompt}}, so no model would see a row. Add it.`);
  if (config.prompts.length > 0) tell(`No prompt in ${config.path} uses {{prompt}}, so each row is sent as it is.`);
  return PLAIN;
}
