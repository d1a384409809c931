import { describe, expect, test } from 'vitest';
import { distractionTests } from '../../index.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';

const KEY = 'k3y-0123456789';
const OLD = 'the old file';

/** Runs the real command against a loopback server, over an existing news file. */
async function news(answer, args, env = { NEWS_API_KEY: KEY }) {
  const [server, folder] = [await serve(answer), project({ env })];
  folder.write('news.json', OLD);
  const source = args.includes('--feed') ? [`${server.url}/feed?token=${KEY}`] : ['--base-url', server.url];
  const run = await folder.cli('news', ...args, ...source);
  expect(run.all).not.toContain(KEY);
  expect(run.all).not.toMatch(/\n\s+at /);
  if (run.code !== 0) expect(folder.read('news.json')).toBe(OLD);
  return {
    ...run,
    requests: server.requests,
    file: folder.path('news.json'),
    articles: run.code === 0 && folder.json('news.json').articles,
  };
}

const story = (number) => ({
  source: { name: 'Daily' },
  author: null,
  title: `Story ${number}`,
  description: '<p>A &amp; B</p>',
});
const page = (from, count, totalResults = 1000) => ({
  body: { status: 'ok', totalResults, articles: Array.from({ length: count }, (_, at) => story(from + at)) },
});
const failure = (status, code) => ({ status, body: { status: 'error', code, message: `Not with ${KEY}` } });
const inTurn =
  (...replies) =>
  (_request, count) =>
    replies[Math.min(count, replies.length) - 1];

describe.concurrent('NewsAPI', () => {
  test('is paged until there are enough, with the key in a header, into a file that makes rows', async () => {
    const { articles, requests, file } = await news(
      ({ url }) => page(100 * url.searchParams.get('page'), 100),
      ['--query', 'a b', '--count', '250'],
    );
    expect(requests.map(({ url, headers }) => [url.pathname + url.search, headers['x-api-key']])).toEqual(
      [1, 2, 3].map((number) => [`/v2/everything?language=en&q=a+b&pageSize=100&page=${number}`, KEY]),
    );
    expect([articles.length, articles[0].description]).toEqual([250, 'A & B']);
    expect(distractionTests({ news: file })).toHaveLength(18);
  });

  test('drops removed, untitled and repeated headlines, and stops at an empty page', async () => {
    const articles = [story(1), story(1), { ...story(2), title: '[Removed]' }, { ...story(3), title: null }, story(4)];
    const run = await news(inTurn({ body: { totalResults: 900, articles } }, page(0, 0)), ['--category', 'science']);
    expect(run.articles.map(({ title }) => title)).toEqual(['Story 1', 'Story 4']);
    expect(run.requests.map(({ url }) => url.pathname)).toEqual(['/v2/top-headlines', '/v2/top-headlines']);
    expect(run.stderr).toMatch(/need 72 articles/);
  });

  test("keeps what it has at the free plan's 426", async () => {
    const { articles, stderr } = await news(inTurn(page(0, 100), failure(426, 'maximumResultsReached')), []);
    expect([articles.length, stderr]).toEqual([100, expect.stringMatching(/plan stops at 100 results/)]);
  });

  test('with no options, goes through the categories until the standard tasks have enough', async () => {
    const { articles, requests, stderr } = await news((_request, count) => page(30 * count, 37, 37), []);
    expect([articles.length, stderr, requests[1].url.search]).toEqual([
      200,
      '',
      '?country=us&category=business&pageSize=100&page=1',
    ]);
  });

  test('tries again after a 429 or a 500', async () => {
    expect((await news(inTurn(failure(429, 'rateLimited'), failure(500), page(0, 5, 5)), [])).articles).toHaveLength(5);
  });

  test.each([
    [failure(401, 'apiKeyInvalid'), /401 \(apiKeyInvalid: Not with \[key\]\). Check the key/, 1],
    [failure(426, 'parameterInvalid'), /426 .* plan does not reach/, 1],
    [failure(429, 'rateLimited'), /429 .* Try again later/, 3],
    [{ ...failure(429, 'rateLimited'), headers: { 'retry-after': '3600' } }, /429/, 1],
    [{ status: 302, headers: { location: '/elsewhere' } }, /answered 302/, 1],
    [{ body: '<html>' }, /no list of articles/, 1],
    [page(0, 0), /No usable articles/, 1],
    [undefined, /did not answer within 1 s, in 3 tries/, 3],
  ])('fails on %j, and keeps the old file', async (reply, message, tries) => {
    const { code, stderr, requests } = await news(inTurn(reply), reply ? [] : ['--timeout', '1']);
    expect([code, stderr, requests.length]).toEqual([2, expect.stringMatching(message), tries]);
  });

  test('is not called without a key, or with options that do not go together', async () => {
    const runs = [
      await news(inTurn(page(0, 1)), [], {}),
      await news(inTurn(page(0, 1)), ['--country', 'gb', '--domains', 'a.test']),
    ];
    expect(runs).toMatchObject([
      { stderr: expect.stringMatching(/Set NEWS_API_KEY/), requests: [] },
      { stderr: expect.stringMatching(/but not domains/), requests: [] },
    ]);
  });
});

describe.concurrent('a feed', () => {
  const rss = (
    title,
    encoding = 'UTF-8',
  ) => `<?xml version="1.0" encoding="${encoding}"?><rss version="2.0"><channel><title>Daily</title>
<item><title>${title}</title><description><![CDATA[<p>One&nbsp;<b>two</b></p>]]></description><pubDate>Fri, 02 Jan 2026 03:04:05 GMT</pubDate></item>
</channel></rss>`;
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Daily</title><entry><title>Café</title><author><name>Ann</name></author>
<updated>2026-01-02T03:04:05Z</updated><summary type="html">&lt;p&gt;One two&lt;/p&gt;</summary></entry></feed>`;
  const bytes = (text) => Buffer.from(text, 'latin1');

  test.each([
    ['RSS', { body: rss('Café') }, 'Café'],
    ['Atom', { body: atom }, 'Café'],
    ['Latin-1 with Windows quotes', { body: bytes(rss('\x93Caf\xe9\x94', 'ISO-8859-1')) }, '“Café”'],
    [
      'Windows-1251, by its header',
      { body: bytes(rss('\xc4\xe0')), headers: { 'content-type': 'text/xml; charset=windows-1251' } },
      'Да',
    ],
    ['Latin-1 that claims to be UTF-8', { body: bytes(rss('Caf\xe9')) }, 'Café'],
    ['UTF-16', { body: Buffer.from(`\uFEFF${rss('Café', 'UTF-16')}`, 'utf16le') }, 'Café'],
  ])('in %s is read', async (_name, reply, title) => {
    const { articles } = await news(inTurn(reply), ['--feed'], {});
    expect(articles).toMatchObject([
      { source: { name: 'Daily' }, title, description: 'One two', publishedAt: '2026-01-02T03:04:05Z' },
    ]);
  });

  test.each([
    ['<svg viewBox="0 0 1 1"><title>Icon</title><path d="M0 0"/></svg>Café', 'Café'],
    ['<dl><dt>Term</dt><dd>Meaning</dd></dl>', 'Term Meaning'],
    ['One<object data="a.swf"><param name="a" value="b>c">No player</object><embed src="a.swf">two', 'One two'],
    ['<o:p>Un<mark>usual</mark></o:p><amp-img src="a"></amp-img><aside>aside</aside>', 'Unusual aside'],
    ['The <untitled> album: 1 < 2, and x<y', 'The <untitled> album: 1 < 2, and x<y'],
  ])('with %s in it gives text only', async (markup, title) => {
    const { articles } = await news(inTurn({ body: rss(`<![CDATA[${markup}]]>`) }), ['--feed'], {});
    expect(articles).toMatchObject([{ title }]);
  });

  test.each([
    ['broken off', { body: rss('Café').slice(0, -30) }, /not a whole RSS or Atom feed/],
    ['malformed', { body: '<rss><channel><item><![CDATA[ </rss>' }, /not a whole RSS or Atom feed/],
    ['a web page', { body: '<html><body>Hello</body></html>' }, /not a whole RSS or Atom feed/],
    ['missing', { status: 404 }, /answered 404/],
    ['too large', { body: Buffer.alloc(11e6) }, /limit of 10 MB/],
  ])('that is %s fails, and keeps the old file', async (_name, reply, message) => {
    expect(await news(inTurn(reply), ['--feed'], {})).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
