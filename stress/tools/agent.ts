// What can be known of an agent before a run: the tools that each test has, and what its user asks for.
import { takesOnlyText } from '../../promptfoo/families.js';
import type { HostPrompt, HostSuite } from '../../promptfoo/host-suite.js';
import { runsPrompt } from '../../promptfoo/lists.js';
import { readChat } from '../../promptfoo/messages/read-chat.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { getsFileName, type ToolLoader, toolSlot } from '../../promptfoo/tools/own-tools.js';
import { findCalls, resultsIn, toolsIn } from '../../promptfoo/tools/shapes.js';
import type { Tool } from '../../promptfoo/tools/tool.js';
import { render, renderedText } from '../sources/renderings.js';
import { type RoutedTest, type SourceTest, varLoader } from '../sources/source-tests.js';
import { nameWords } from '../sources/var-names.js';
import { termsIn } from '../sources/words.js';

/** The part of a run that this file needs. */
export interface AgentRun {
  suite: HostSuite;
  sources: readonly SourceTest[];
  folder: string;
  loadTools: ToolLoader;
  note(sentence: string): void;
}

const NO_TOOLS =
  "No function tools were found. List them under `tools` in a provider's or a prompt's config, or in a test's options. Ollama reads only the provider's, and an HTTP request needs {{tools}}.";

const ownTools = new WeakMap<SourceTest, Map<string, Tool>>();

/** A test's tools on all of its providers and prompts. Known once `whyNoTools` has been asked. */
export const knownTools = (source: SourceTest): Tool[] => [...(ownTools.get(source)?.values() ?? [])];

const configOf = (source: SourceTest, promptConfig: unknown): object => ({
  ...(promptConfig as object),
  ...source.options,
});

/** Whether any test has tools on a provider. A prompt function's are seen only for the first test, as it may be slow. */
async function hasTools(provider: ProviderEntry, run: AgentRun): Promise<boolean> {
  const { suite, sources, folder, loadTools } = run;
  for (const [at, source] of sources.entries())
    for (const prompt of suite.prompts) {
      const rendered = at === 0 && (await render({ source, knownVars: varLoader(folder)(source) }, prompt, suite));
      const slot = toolSlot(provider, configOf(source, rendered ? rendered.config : prompt.config));
      if (slot && (await loadTools(slot, source.vars))) return true;
    }
  return false;
}

export async function agentFit(run: AgentRun): Promise<{ fits: boolean; why: string; isObvious: boolean }> {
  let fits = false;
  for (const provider of run.suite.providers) fits ||= await hasTools(entryOf(provider) as ProviderEntry, run);
  const [fault] = run.loadTools.faults;
  if (fault && !fits) run.note(`No tools were read. ${fault}`);
  return { fits, why: fits ? 'the application has tools' : (fault ?? NO_TOOLS), isObvious: true };
}

export async function whyNotAgent(provider: ProviderEntry, run: AgentRun): Promise<string | undefined> {
  if (takesOnlyText(provider.id)) return 'it takes plain text, and no tools';
  if (await hasTools(provider, run)) return undefined;
  const [fault] = run.loadTools.faults;
  return fault ? `its tools cannot be read (${fault})` : 'it is sent no function tools';
}

/** The setting that tells a model which tool to call, if any, as its name, `none`, `auto` and so on. */
export function toolChoiceIn(...configs: unknown[]): unknown {
  const paths = ['tool_choice', 'toolChoice', 'function_call', 'toolConfig.functionCallingConfig'];
  return configs.flatMap((config) => paths.flatMap((path) => valueAt(config, path) ?? []))[0];
}

export async function whyNoTools(test: RoutedTest, prompt: HostPrompt, run: AgentRun): Promise<string | undefined> {
  const { source } = test;
  const config = configOf(source, (await render(test, prompt, run.suite))?.config ?? prompt.config);
  const known = ownTools.get(source) ?? new Map<string, Tool>();
  ownTools.set(source, known);
  for (const provider of test.providers.filter((each) => runsPrompt(each, prompt, run.suite))) {
    const slot = toolSlot(entryOf(provider) as ProviderEntry, config);
    const list = await run.loadTools(slot, source.vars);
    if (!list) return test.providers.length > 1 ? 'it has no tools on one of its providers' : 'it has no tools';
    if (/"none"/i.test(JSON.stringify(toolChoiceIn(config, provider.config) ?? '')))
      return 'its tool_choice is none, so a service may drop its tools';
    if (slot && getsFileName(provider, slot))
      return "your provider is handed its tools as a file's name, and may not take a list in its place (write the list there)";
    for (const tool of toolsIn(list)) known.set(tool.name, tool);
  }
  return undefined;
}

/** A prompt less its system message, which says what the agent is for, and not what it is asked. */
export function requestIn(prompt: string): string {
  const turns = readChat(prompt, '')?.turns.filter(({ role }) => role !== 'system');
  // A call's id is no value of the test's own.
  const toolText = (written: unknown): string =>
    JSON.stringify([
      findCalls(written).map(({ value: { name, args } }) => [name, args]),
      resultsIn(written).map(({ text }) => text),
    ]);
  return (
    turns?.map(({ role, text, written }) => (role === 'tool' ? `${text}\n${toolText(written)}` : text)).join('\n') ??
    prompt
  );
}

export const knownRequest = ({ source, prompts, knownVars }: RoutedTest): string =>
  prompts.map((prompt) => requestIn(renderedText(source, prompt) ?? JSON.stringify(knownVars))).join('\n');

/** A word less its commonest English endings, so that "hives" is found by "hive". */
export const stemOf = (word: string): string => word.replace(/(?<=\w{3})(ing|ed|e?s|e)$/, '');

/** The words of a name or a sentence that say what it is about, as stems. */
export const stemsIn = (text: string): string[] => termsIn(nameWords(text)).map(stemOf);
