// Invents earlier calls to added tools. Their results hold ids of the same form as a test's own, under other names, so a
// model that takes the nearest id goes wrong, and one that reads the names does not.
import { integer, pick, type Random } from '../../core/random.js';
import type { Tool, ToolStep } from '../../promptfoo/tools/tool.js';

/** A word with a digit in it, such as A17, ORD-1042, #58213 or a UUID. */
const WORD_WITH_DIGIT = /(?<![\w#.:/-])#?(?=[\w-]*\d)[A-Za-z\d]+(?:[_-][A-Za-z\d]+)*(?![\w-]|[.:]\d)/g;
/** Small numbers, years, dates, and amounts such as 5pm or 20kg. */
const NOT_AN_ID = /^(\d{1,2}|.{1,2}|(19|20)\d\d(-\d\d(-\w+)?)?|\d+(-?[a-z]{1,6}))$/;

export const idsIn = (text: string): string[] =>
  [...new Set(text.replace(/\\[nrt]/g, ' ').match(WORD_WITH_DIGIT))].filter((word) => !NOT_AN_ID.test(word));

const USUAL_FORM = 'R-10000';

/** Another id of the same form. Its prefix and separators stay, and the characters of its number are drawn again. */
function idLike(random: Random, model: string): string {
  const isHex = /^[\da-f-]{12,}$/i.test(model);
  const digits = model.replace(/\d/g, (digit, at) =>
    String(integer(random, digit !== '0' && !/\d/.test(model[at - 1] ?? '') ? 1 : 0, 9)),
  );
  const letter = (old: string): string => pick(random, [...(old === old.toLowerCase() ? 'abcdef' : 'ABCDEF')]);
  // A short id such as A17 has too few others, unless its one letter changes too.
  return isHex ? digits.replace(/[a-f]/gi, letter) : digits.replace(/^[A-Za-z](?=\d)/, letter);
}

const STATES = ['logged', 'queued', 'checked', 'filed', 'noted'];
const PLACES = ['north side', 'south side', 'upper level', 'lower level', 'main site', 'annex'];

/** `ownIds` are the forms to copy. What it gives may still hold one of them by chance. */
export function inventStep(random: Random, tool: Tool, ownIds: readonly string[]): ToolStep {
  const model = pick(random, ownIds.length > 0 ? ownIds : [USUAL_FORM]);
  const newId = (): string => idLike(random, model);
  const properties = Object.entries(tool.parameters.properties as Record<string, { type: string }>);
  const argumentFor = (name: string, type: string): unknown => {
    if (type === 'boolean') return random() < 0.5;
    if (type !== 'string') return integer(random, 2, 90);
    return name.endsWith('_id') ? newId() : pick(random, PLACES);
  };
  const args = Object.fromEntries(properties.map(([name, { type }]) => [name, argumentFor(name, type)]));
  const subject = tool.name.split('_').slice(1).join('_');
  const result = {
    ...args,
    state: pick(random, STATES),
    [`previous_${subject}_id`]: newId(),
    [`${subject}_id`]: newId(),
  };
  return { call: { name: tool.name, args }, result: JSON.stringify(result) };
}
