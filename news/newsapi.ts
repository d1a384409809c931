import { InputError } from '../core/input-error.js';
import { jsonOf, type Limits, type Received, request, shownUrl } from '../core/io/request.js';
import { showStatus } from '../core/progress.js';
import { usableArticles } from '../generators/distraction/articles.js';

/** NewsAPI's own search parameters. */
export type Search = Partial<
  Record<'q' | 'from' | 'to' | 'language' | 'sortBy' | 'sources' | 'domains' | 'country' | 'category', string>
>;

export const ENDPOINTS = ['everything', 'top-headlines'] as const;
export type Endpoint = (typeof ENDPOINTS)[number];

export interface NewsApiQuery {
  base: URL;
  key: string;
  endpoint?: Endpoint | undefined;
  search: Search;
  count: number;
}

interface Page {
  code?: string;
  message?: string;
  totalResults?: number;
  articles?: unknown;
}

const PAGE_SIZE = 100;
/** The free plan allows 100 requests a day, so one command never spends them all. */
const MOST_PAGES = 60;
const CATEGORIES = ['business', 'science', 'technology', 'health', 'sports', 'entertainment'];

const ACCEPTED: Record<Endpoint, readonly string[]> = {
  everything: ['q', 'from', 'to', 'language', 'sortBy', 'sources', 'domains'],
  'top-headlines': ['q', 'country', 'category', 'sources'],
};

const ADVICE: Record<number, string> = {
  400: 'Check the search options.',
  401: 'Check the key in NEWS_API_KEY.',
  426: 'Your plan does not reach that far. Ask for newer articles, or use --feed.',
  429: 'The request limit is used up. Try again later, or use --feed.',
};

function addressOf({ base, search, endpoint: chosen }: NewsApiQuery): URL {
  const given = Object.entries(search).filter(([, value]) => value !== undefined);
  const names = given.map(([name]) => name);
  const headlinesOnly = names.includes('country') || names.includes('category');
  const endpoint = chosen ?? (headlinesOnly || names.length === 0 ? 'top-headlines' : 'everything');
  const misfit = names.find((name) => !ACCEPTED[endpoint].includes(name));
  if (misfit)
    throw new InputError(
      `NewsAPI's ${endpoint} takes ${ACCEPTED[endpoint].join(', ')}, but not ${misfit}. Leave that out.`,
    );
  if (headlinesOnly && search.sources)
    throw new InputError('NewsAPI cannot mix --sources with --country or --category. Use one or the other.');
  if (endpoint === 'everything' && !(search.q ?? search.sources ?? search.domains)) {
    throw new InputError("NewsAPI's everything needs --query, --sources or --domains.");
  }
  const url = new URL(`${base.href.replace(/\/+$/, '').replace(/\/v2$/, '')}/v2/${endpoint}`);
  // English is the default, because the prompt's instructions and the slip diagnosis assume English messages.
  const defaults: Search = endpoint === 'everything' ? { language: 'en' } : search.sources ? {} : { country: 'us' };
  url.search = String(new URLSearchParams({ ...defaults, ...Object.fromEntries(given), pageSize: String(PAGE_SIZE) }));
  return url;
}

function refusal(url: URL, { status }: Received, page: Page | undefined, key: string): InputError {
  const said = page?.code ? ` (${page.code}: ${page.message})` : status === 200 ? ' with no list of articles' : '';
  const text = `${shownUrl(url)} answered ${status}${said.replaceAll(key, '[key]').slice(0, 300)}. ${ADVICE[status] ?? 'Try again later.'}`;
  return new InputError(text);
}

/** Adds a search's pages to `items` until `count` usable articles are in. False if the plan allows no more. */
async function addPages(query: NewsApiQuery, limits: Limits, items: unknown[]): Promise<boolean> {
  const url = addressOf(query);
  // A redirect is not followed, because the key's header would go with it.
  const init = {
    headers: { 'x-api-key': query.key, 'user-agent': 'promptfoo-attention' },
    redirect: 'manual',
  } as const;
  const earlier = items.length;
  for (let number = 1, usable = usableArticles(items).length; number <= MOST_PAGES && usable < query.count; number++) {
    showStatus(`Asking NewsAPI: ${usable} of ${query.count} articles`);
    url.searchParams.set('page', String(number));
    const received = await request(url, init, limits);
    const page = (jsonOf(received) ?? undefined) as Page | undefined;
    if (items.length > 0 && (received.status === 426 || page?.code === 'maximumResultsReached')) return false;
    if (received.status !== 200 || !Array.isArray(page?.articles)) throw refusal(url, received, page, query.key);
    items.push(...page.articles.slice(0, 10 * PAGE_SIZE));
    const before = usable;
    usable = usableArticles(items).length;
    const onlyRepeats = usable === before && usableArticles(page.articles).length > 0;
    const isLast = items.length - earlier >= (page.totalResults ?? Number.POSITIVE_INFINITY);
    if (page.articles.length === 0 || onlyRepeats || isLast) break;
  }
  return true;
}

/** Articles from NewsAPI. A country's top headlines are only about 37, so those of each category follow them. */
export async function fetchNewsApi(
  query: NewsApiQuery,
  limits: Limits,
  tell: (note: string) => void,
): Promise<unknown[]> {
  const { country: _country, ...narrowing } = query.search;
  const categories = Object.values(narrowing).some(Boolean) ? [] : CATEGORIES;
  const items: unknown[] = [];
  for (const search of [query.search, ...categories.map((category) => ({ ...query.search, category }))]) {
    const mayGoOn = await addPages({ ...query, search }, limits, items);
    if (!mayGoOn) tell(`Your NewsAPI plan stops at ${items.length} results.`);
    if (!mayGoOn || items.length === 0) break;
  }
  return items;
}
