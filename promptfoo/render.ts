// Renders a prompt much as promptfoo does, to learn what it does with a var. What a model is sent is rendered by promptfoo.
import nunjucks from 'nunjucks';
import type { HostPrompt, HostSuite, Vars } from './host-suite.js';
import { mapLeaves } from './leaves.js';
import { jsonIn } from './records.js';

/** promptfoo sends a template as it stands if a tag in it is not closed on its line, as in Handlebars' `{{#each}}`. */
const UNCLOSED_TAG = /\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$/m;

/** Throws if the prompt does. */
export async function renderPrompt(prompt: HostPrompt, given: Vars, suite: HostSuite): Promise<string> {
  const templates = new nunjucks.Environment(null, { autoescape: false }).addGlobal('env', process.env);
  for (const [name, filter] of Object.entries({ load: JSON.parse, ...suite.nunjucksFilters }))
    templates.addFilter(name, filter);
  const vars = structuredClone(given);
  const made = prompt.function ? await prompt.function({ vars, provider: suite.providers[0] }) : prompt.raw;
  const template = typeof made === 'string' ? made : JSON.stringify(made);
  const fill = (value: unknown, from: Vars): unknown =>
    typeof value === 'string' && /\{[{%]/.test(value) ? templates.renderString(value, from) : value;
  const filled = Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, fill(value, vars)]));
  const data = jsonIn(template);
  if (!data && UNCLOSED_TAG.test(template) && !/\{%\s*raw\b/.test(template)) return template;
  return data ? JSON.stringify(mapLeaves(data, (value) => fill(value, filled))) : String(fill(template, filled));
}
