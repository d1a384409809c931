import { parseFeed } from '@rowanmanning/feed-parser';
import iconv from 'iconv-lite';
import { InputError } from '../core/input-error.js';
import { encodingOf } from '../core/io/data-file.js';
import { type Limits, type Received, request, shownUrl } from '../core/io/request.js';

/** By the byte order mark, else as UTF-8 if valid, else by the header or the XML declaration, else as Windows-1252. */
function decoded({ body, contentType }: Received): string {
  if (encodingOf(body) !== 'utf-8') return iconv.decode(body, encodingOf(body));
  const declared = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(body.toString('latin1', 0, 200))?.[1];
  const claims = [/charset=["']?([\w-]+)/i.exec(contentType)?.[1], declared];
  const legacy = claims.find((name) => name !== undefined && !/^utf-?8$/i.test(name) && iconv.encodingExists(name));
  try {
    // Text that is valid UTF-8 almost never is so by chance.
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    return iconv.decode(body, !legacy || /^(iso-?8859-1|latin-?1|us-ascii)$/i.test(legacy) ? 'windows-1252' : legacy);
  }
}

/** The items of an RSS or Atom feed, in NewsAPI's shape. */
export async function fetchFeed(url: URL, limits: Limits): Promise<unknown[]> {
  const received = await request(url, { headers: { 'user-agent': 'promptfoo-attention' } }, limits);
  if (received.status !== 200)
    throw new InputError(`${shownUrl(url)} answered ${received.status}. Check the feed's address.`);
  const xml = decoded(received);
  try {
    // The parser forgives a feed that breaks off, which would pass for a short one.
    if (!/<\/(?:\w+:)?(?:rss|feed|rdf)\s*>/i.test(xml.slice(-2000)))
      throw new Error('it has no closing rss or feed tag');
    const feed = parseFeed(xml);
    return feed.items.map((item) => ({
      source: { name: feed.title ?? url.hostname },
      author: item.authors[0]?.name ?? feed.authors[0]?.name,
      title: item.title,
      description: item.description ?? item.content,
      publishedAt: item.published ?? item.updated,
    }));
  } catch (error) {
    throw new InputError(
      `${shownUrl(url)} is not a whole RSS or Atom feed: ${(error as Error).message}. Check the feed's address.`,
    );
  }
}
