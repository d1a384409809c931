// The catalogue's tools that have nothing to do with an application, so that none could be a right choice for its tests.
import { groupBy } from '../../core/groups.js';
import type { Tool } from '../../promptfoo/tools/tool.js';
import type { RoutedTest } from '../sources/source-tests.js';
import { knownRequest, knownTools, stemsIn } from './agent.js';
import { CATALOGUE_TEXT } from './catalogue-text.js';

export interface CatalogueTool {
  field: string;
  tool: Tool;
}

function toolIn(line: string): Tool {
  const [name, description, list] = line.split(' | ') as [string, string, string];
  const parameters = list.split(', ').map((each) => each.split(':') as [string, string?]);
  const properties = Object.fromEntries(parameters.map(([key, type = 'string']) => [key, { type }]));
  return { name, description, parameters: { type: 'object', properties, required: Object.keys(properties) } };
}

export const catalogue = (): CatalogueTool[] =>
  Object.entries(CATALOGUE_TEXT).flatMap(([field, text]) =>
    text
      .trim()
      .split('\n')
      .map((line) => ({ field, tool: toolIn(line) })),
  );

/** Its name's words after the verb. */
const subjectOf = ({ name }: Tool): string[] => stemsIn(name).slice(1);

/**
 * A field is left out if the application uses all the words of its name, or a word that several of its tools have in their
 * names and no other field does. So is a single tool whose whole subject the application mentions.
 */
export function unrelatedTools(tests: readonly RoutedTest[]): CatalogueTool[] {
  const own = new Set(
    tests.flatMap(({ source }) => knownTools(source).map((tool) => `${tool.name} ${tool.description}`)),
  );
  const used = new Set([...own, ...tests.map(knownRequest)].flatMap(stemsIn));
  const all = catalogue();
  const uses = all.flatMap(({ field, tool }) => subjectOf(tool).map((word) => ({ field, word })));
  const touched = new Set(
    [...groupBy(uses, ({ word }) => word)].flatMap(([word, [first, ...others]]) =>
      used.has(word) && others.length > 0 && others.every(({ field }) => field === first?.field) ? first?.field : [],
    ),
  );
  const isUsed = (words: readonly string[]): boolean => words.every((word) => used.has(word));
  return all.filter(({ field, tool }) => !touched.has(field) && !isUsed(stemsIn(field)) && !isUsed(subjectOf(tool)));
}
