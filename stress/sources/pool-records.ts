// Extracts documents from a pool's parsed data. Only a record's text and title are used, since any other field could
// hold a secret key.
import { maxOf } from '../../core/groups.js';
import { field } from '../../generators/distraction/articles.js';
import { isRecord } from '../../promptfoo/records.js';

/** Names under which a file keeps a list of texts. */
const LIST_NAMES = /^(documents|docs|texts|passages|chunks|paragraphs|articles|items|data)$/i;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

/** Tells prose from a key, an id or a URL, each of which is one unbroken run of ASCII. */
const isProse = (value: unknown): boolean => isText(value) && !/^(\w+ )?[!-~]+$/.test(value.trim());

const hasField = (record: object, names: readonly string[]): boolean =>
  names.some((name) => field(record, name) !== undefined);

/** A record's title and text. If it has no known text field, the records nested in it are searched. */
function recordText(record: Record<string, unknown>, fields: readonly string[]): string[] {
  const title = field(record, 'title');
  const body = fields.map((name) => field(record, name)).find(isText);
  if (body) return [[title, body].filter(isText).join('\n')];
  // A news article whose description is empty is still a headline.
  if (hasField(record, fields)) return hasField(record, ['description']) ? [title].filter(isText) : [];
  return Object.values(record)
    .flat()
    .flatMap((inner) => (isRecord(inner) ? recordText(inner, fields) : []));
}

function listed(items: readonly unknown[], fields: readonly string[]): string[] {
  return items.flat().flatMap((item) => (isRecord(item) ? recordText(item, fields) : [item].filter(isText)));
}

/**
 * A file holds a list, a map with a list in it, one record, or a map of named documents. The last two can look alike,
 * and a folder usually has a record in each file, so only a file that `standsAlone` may be a map of named texts.
 */
export function documentsIn(data: unknown, fields: readonly string[], standsAlone: boolean): string[] {
  if (!isRecord(data)) return listed([data], fields);
  const entries = Object.entries(data);
  const lists = entries.flatMap(([name, value]) => {
    if (!Array.isArray(value)) return [];
    const isNamed = LIST_NAMES.test(name) || hasField({ [name]: true }, fields) || entries.length === 1;
    return [listed(isNamed ? value : value.filter(isRecord), fields)];
  });
  const longest = lists.find(({ length }) => length > 0 && length === maxOf(lists, (list) => list.length));
  if (longest) return longest;
  const isMapOfTexts = standsAlone && !hasField(data, [...fields, 'title']) && Object.values(data).every(isProse);
  return isMapOfTexts ? (Object.values(data) as string[]) : recordText(data, fields);
}
