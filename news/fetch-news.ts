import { InputError } from '../core/input-error.js';
import { webAddress } from '../core/io/request.js';
import { showStatus } from '../core/progress.js';
import { type Article, usableArticles } from '../generators/distraction/articles.js';
import { fetchFeed } from './feed.js';
import { withoutMarkup } from './markup.js';
import { type Endpoint, fetchNewsApi, type Search } from './newsapi.js';

export interface NewsRequest {
  feeds: readonly string[];
  search: Search;
  endpoint?: Endpoint | undefined;
  baseUrl: string;
  key: string | undefined;
  count: number;
  timeoutSeconds: number;
}

/** Takes one from each list in turn, so that a long feed does not crowd out the rest. */
function interleaved(lists: readonly unknown[][]): unknown[] {
  const longest = Math.max(...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

/** Fresh articles from feeds, from NewsAPI, or from both. If any source fails, the whole fetch fails. */
export async function fetchNews(wanted: NewsRequest, tell: (note: string) => void): Promise<Article[]> {
  const { search, endpoint, count } = wanted;
  const feeds = wanted.feeds.map((feed) => webAddress(feed, '--feed'));
  const limits = { seconds: wanted.timeoutSeconds, megabytes: 10, retries: 2 };
  const lists: unknown[][] = [];
  if (feeds.length === 0 || endpoint || Object.values(search).some(Boolean)) {
    const key = wanted.key?.trim();
    if (!key || !/^[!-~]+$/.test(key))
      throw new InputError('Set NEWS_API_KEY to your NewsAPI key, or name an RSS or Atom feed with --feed URL.');
    lists.push(
      await fetchNewsApi(
        { base: webAddress(wanted.baseUrl, '--base-url'), key, endpoint, search, count },
        limits,
        tell,
      ),
    );
  }
  for (const feed of feeds) {
    showStatus(`Fetching ${feed.host}`);
    lists.push(await fetchFeed(feed, limits));
  }
  const articles = usableArticles(interleaved(lists).map(withoutMarkup)).slice(0, count);
  if (articles.length === 0)
    throw new InputError('No usable articles came back. Widen the search, or try another feed.');
  return articles;
}

/** A news file is a NewsAPI response. */
export function newsFile(articles: readonly Article[]): string {
  const listed = articles.map((article) => ({ ...article, source: { name: article.source } }));
  return `${JSON.stringify({ status: 'ok', totalResults: listed.length, articles: listed }, null, 2)}\n`;
}
