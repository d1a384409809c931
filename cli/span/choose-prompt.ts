// Which of a config's prompts a search sends its rows through. One that leaves out the row would be paid for and score 0.
import { InputError } from '../../core/input-error.js';
import { askRound } from '../../engine/rounds.js';
import type { Session } from '../../engine/session.js';
import type { HostPrompt, HostSuite } from '../../promptfoo/host-suite.js';
import { holdsRow } from '../../promptfoo/outcome.js';
import { nameInLabel } from '../../promptfoo/prompt-names.js';

const DEFAULT_LABEL = 'attention';
const BARE: HostPrompt = { label: DEFAULT_LABEL, raw: '{{prompt}}' };
const PROBE = 'This line stands in for one row of the benchmark.';

const nameOf = ({ label, raw }: HostPrompt): string | undefined => nameInLabel(label, label === raw);

/** Has promptfoo render each prompt for a provider that calls no model. */
async function holdingTheRow(prompts: HostPrompt[], suite: HostSuite, session: Session): Promise<HostPrompt[]> {
  const echo = { id: () => 'probe', callApi: async (output: string) => ({ output }), delay: 0 };
  const probe = {
    ...suite,
    // A place in the list tells apart two prompts of one label.
    prompts: prompts.map((prompt, at) => ({ ...prompt, label: String(at) })),
    providers: [echo],
    defaultTest: { vars: suite.defaultTest?.vars },
    tests: [{ vars: { prompt: PROBE } }],
    scenarios: [],
  };
  const results = await askRound(probe, [], session.settings);
  const holding = results.filter(({ response }) => holdsRow(String(response?.output), PROBE));
  return prompts.filter((_prompt, at) => holding.some(({ prompt }) => prompt.label === String(at)));
}

/** `wanted` is the value of --prompt. */
export async function choosePrompt(
  suite: HostSuite,
  wanted: string | undefined,
  session: Session,
): Promise<HostPrompt> {
  const { prompts } = suite;
  const label = wanted ?? (prompts.some((prompt) => nameOf(prompt) === DEFAULT_LABEL) ? DEFAULT_LABEL : undefined);
  const candidates = prompts.filter((prompt) => label === undefined || [prompt.label, nameOf(prompt)].includes(label));
  if (label !== undefined && candidates.length === 0) {
    const labels = prompts.flatMap((prompt) => nameOf(prompt) ?? []).join(', ');
    throw new InputError(`The config has no prompt labelled "${label}". Its labels are: ${labels || 'none'}.`);
  }
  const [fitting, ...others] = await holdingTheRow(candidates, suite, session);
  if (others.length > 0 && label !== undefined)
    throw new InputError(`"${label}" names several prompts, and span takes one. Give it a label of its own.`);
  if (others.length > 0) throw new InputError('The config has several prompts. Choose one with --prompt LABEL.');
  if (fitting) return fitting;
  if (label !== undefined)
    throw new InputError(`The prompt "${label}" never uses {{prompt}}, so no model would see a row. Add it.`);
  session.tell('No prompt in the config uses {{prompt}}, so each row is sent as it is.');
  return BARE;
}
