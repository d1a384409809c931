import { decodeHTMLStrict } from 'entities/decode';
import htmlTags from 'html-tags';
import { Parser } from 'htmlparser2';

const ELEMENTS = new Set<string>([
  ...htmlTags,
  'acronym',
  'big',
  'center',
  'font',
  'marquee',
  'nobr',
  'param',
  'strike',
  'tt',
]);
/** Elements that hold graphics, code or a media player's fallback, none of which is article text. */
const WORDLESS = new Set(
  'applet audio canvas head iframe noscript object script select style svg template video'.split(' '),
);
/** These can stand inside a word. */
const INLINE = new Set(
  'a abbr b bdi cite code del em font i ins kbd mark q s small span strong sub sup time u var wbr'.split(' '),
);
const LONGEST = 100_000;

/** The words of an HTML fragment. Angle brackets that are not markup, as in "<untitled>", stay. */
export function wordsOf(html: string): string {
  // Feeds often escape their HTML twice.
  const source = decodeHTMLStrict(decodeHTMLStrict(html.slice(0, LONGEST)));
  const closed = new Set(source.toLowerCase().match(/(?<=<\/)[\w:-]+/g));
  const isMarkup = (name: string): boolean => ELEMENTS.has(name) || closed.has(name) || /[:-]/.test(name);
  let text = '';
  let hidden = 0;
  const boundary = (name: string): string => (isMarkup(name) && !INLINE.has(name) ? ' ' : '');
  const parser: Parser = new Parser(
    {
      onopentag(name) {
        if (WORDLESS.has(name)) hidden++;
        if (hidden === 0)
          text += isMarkup(name) ? boundary(name) : source.slice(parser.startIndex, parser.endIndex + 1);
      },
      onclosetag(name) {
        if (WORDLESS.has(name)) hidden--;
        text += boundary(name);
      },
      ontext(words) {
        if (hidden === 0) text += words;
      },
    },
    { decodeEntities: false, recognizeSelfClosing: true },
  );
  // The parser would drop a last "<" that never closes, and all after it.
  const end = source.indexOf('<', source.lastIndexOf('>') + 1);
  parser.end(end < 0 ? source : source.slice(0, end));
  return end < 0 ? text : text + source.slice(end);
}

/** An item in NewsAPI's shape, with text only. */
export function withoutMarkup(item: unknown): unknown {
  if (typeof item === 'string') return wordsOf(item);
  if (typeof item !== 'object' || item === null || item instanceof Date) return item;
  const { source, author, title, description, name, ...rest } = item as Record<string, unknown>;
  const texts = Object.entries({ source, author, title, description, name }).map(([key, value]) => [
    key,
    withoutMarkup(value),
  ]);
  return { ...rest, ...Object.fromEntries(texts) };
}
