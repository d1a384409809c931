import { isUtf8 } from 'node:buffer';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { parseFeed } from '@rowanmanning/feed-parser';
import { InputError } from '../core/input-error.js';
import { type Limits, type Received, request, shownUrl } from '../core/io/request.js';

/**
 * Decodes a feed, which often declares its encoding wrongly. Valid UTF-8 almost never occurs by chance, so it is
 * trusted over the declaration.
 */
function decoded({ body, contentType }: Received): string {
  const declared = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(body.toString('latin1', 0, 200))?.[1];
  const claims = [/charset=["']?([\w-]+)/i.exec(contentType)?.[1], declared].map((name) =>
    normalizeEncoding(name ?? ''),
  );
  const legacy = claims.find((name) => name && name !== 'utf-8') ?? 'windows-1252';
  return legacyHookDecode(body, isUtf8(body) ? 'utf-8' : legacy);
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
