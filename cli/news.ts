import { type Command, Option } from 'commander';
import { openOutput } from '../core/io/output.js';
import { plural } from '../core/text.js';
import { STANDARD_MESSAGES } from '../generators/distraction/tasks.js';
import { ENDPOINTS, type Endpoint, type Search } from '../news/newsapi.js';
import { collect, FORCE, numberFrom } from './flags.js';
import { examples, say, warn } from './output.js';

interface Flags extends Search {
  out: string;
  force?: boolean;
  feed?: string[];
  count: number;
  timeout: number;
  query?: string;
  endpoint?: Endpoint;
  baseUrl: string;
}

export function newsCommand(program: Command): void {
  program
    .command('news')
    .description('fetch real articles for the news option, from feeds or from NewsAPI')
    .option('-o, --out <file>', 'the JSON file to write', 'news.json')
    .option(...FORCE)
    .option('--feed <urls...>', 'RSS or Atom feeds', collect)
    .option('--count <n>', 'the most articles to keep', numberFrom(1, 5000), 200)
    .option('--timeout <seconds>', 'the time for one try', numberFrom(0.1, 1e9), 15)
    .optionsGroup('NewsAPI options (put the key in NEWS_API_KEY):')
    .addOption(new Option('--endpoint <name>', '(default: whichever fits the other options)').choices(ENDPOINTS))
    .option('-q, --query <words>', 'words to search for')
    .option('--sources <ids>', 'source ids, with commas between')
    .option('--country <code>', 'top-headlines only (default: us)')
    .option('--category <name>', 'top-headlines only')
    .option('--domains <names>', 'everything only')
    .option('--language <code>', 'everything only (default: en)')
    .option('--from <date>', 'everything only')
    .option('--to <date>', 'everything only')
    .option('--sort-by <order>', 'everything only')
    .option('--base-url <url>', 'where NewsAPI is', 'https://newsapi.org')
    .addHelpText('after', examples('news --feed https://example.com/rss.xml', 'news --query science --count 100'))
    .action(async ({ out, force, feed = [], count, timeout, query, endpoint, baseUrl, ...search }: Flags) => {
      const { fetchNews, newsFile } = await import('../news/fetch-news.js');
      const output = await openOutput({ path: out, kind: 'news', force });
      const key = process.env.NEWS_API_KEY;
      const articles = await fetchNews(
        { feeds: feed, search: { ...search, q: query }, endpoint, baseUrl, key, count, timeoutSeconds: timeout },
        warn,
      );
      await output.write(newsFile(articles));
      say(
        `Wrote ${plural(articles.length, 'article')} to ${out}. Use them with "news: file://${out}". They are not yours to republish.`,
      );
      const needed = Math.max(...STANDARD_MESSAGES);
      if (articles.length < needed)
        warn(`The standard tasks need ${needed} articles. Add a feed, or widen the search.`);
    });
}
