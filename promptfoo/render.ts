// Renders a prompt much as promptfoo does, to learn what it does with a var. What a model is sent is rendered by promptfoo.
import nunjucks from 'nunjucks';
import type { HostPrompt, HostSuite, Vars } from './host-suite.js';
import { mapLeaves } from './leaves.js';
import { isRecord, jsonIn } from './records.js';

/** promptfoo sends a template as it stands if a tag in it is not closed on its line, as in Handlebars' `{{#each}}`. */
const UNCLOSED_TAG = /\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$/m;

const plain = new nunjucks.Environment(null, { autoescape: false });

export const fillTemplate = (template: string, vars: Vars): string => plain.renderString(template, vars);

export interface Rendered {
  text: string;
  /** The prompt's config, with any that its function gave. */
  config: object;
}

/** Throws if the prompt does. */
export async function renderPrompt(prompt: HostPrompt, given: Vars, suite: HostSuite): Promise<Rendered> {
  const templates = new nunjucks.Environment(null, { autoescape: false }).addGlobal('env', process.env);
  for (const [name, filter] of Object.entries({ load: JSON.parse, ...suite.nunjucksFilters }))
    templates.addFilter(name, filter);
  const vars = structuredClone(given);
  const returned = prompt.function ? await prompt.function({ vars, provider: suite.providers[0] }) : prompt.raw;
  const made = isRecord(returned) && 'prompt' in returned ? returned : { prompt: returned };
  const config = { ...(prompt.config as object), ...(made.config as object) };
  const template = typeof made.prompt === 'string' ? made.prompt : JSON.stringify(made.prompt);
  const fill = (value: unknown, from: Vars): unknown =>
    typeof value === 'string' && /\{[{%]/.test(value) ? templates.renderString(value, from) : value;
  const filled = Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, fill(value, vars)]));
  const data = jsonIn(template);
  if (!data && UNCLOSED_TAG.test(template) && !/\{%\s*raw\b/.test(template)) return { text: template, config };
  const text = data ? JSON.stringify(mapLeaves(data, (value) => fill(value, filled))) : String(fill(template, filled));
  return { text, config };
}
