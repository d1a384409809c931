// The page of a user's own application, from a real stress run and a real explain.
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { agentProject } from '../support/agents.js';
import { application } from '../support/applications.js';
import { openBrowser } from '../support/browser.js';
import { docOf, lockerTests } from '../support/stress.js';

const MARKUP = '</div><img src="http://127.0.0.1:9/x"><script>document.title = "ran"</script>';
const LURE = `The old code was Q77Q. ${MARKUP}`;
const POOL = [LURE, ...Array.from({ length: 11 }, (_, at) => `Hall ${at} is swept on day ${at} of each month.`)];
let browser;
let app;

beforeAll(async () => {
  // It is misled by the lure, but only among many documents. Locker 11 fails as written.
  const lured = ({ text, code, locker }) =>
    locker === 11
      ? 'No idea'
      : text.includes('Q77Q') && !text.includes('Document 1: ')
        ? `It is Q77Q. ${MARKUP}`
        : code;
  const tests = lockerTests(12).map((each, at) => ({ ...each, description: `Locker ${at} ${at === 0 ? MARKUP : ''}` }));
  app = await application({ lured }, { tests });
  await app.stress({ loads: '12docs', positions: 'middle', with: app.write('pool.json', POOL), probe: false });
  await app.cli('report', 'stress.json', '--out', 'unexplained.html');
  await app.cli('explain', '--rows', '16');
  await app.cli('report', 'stress.json', 'explained.json', '--out', 'report.html');
  await app.cli('report', 'stress.json', 'explained.json', '--public', '--out', 'public.html');
  browser = await openBrowser();
});

async function opened(path, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  return { page, requests, panel: page.locator('.panel:visible') };
}

describe.each([1280, 360])('at %d px', (width) => {
  test("the opening sentence leads to a broken test's culprit", async () => {
    const { page, panel, requests } = await opened(app.path('report.html'), width);
    const verdict = page.locator('.verdict');
    const headline = verdict.locator('strong');
    expect(await headline.textContent()).toMatch(/^Breaks at 12 added documents/);
    expect((await headline.boundingBox()).y).toBeLessThan(400);
    expect(await verdict.textContent()).toMatch(
      /Particular items broke 11 tests: pool.json#1[\s\S]*What to change[\s\S]*0.00 to 1.00/,
    );

    await verdict.getByRole('link', { name: /See the culprit in "Locker 0/ }).click();
    const culprit = panel.locator('.part.culprit');
    await culprit.scrollIntoViewIfNeeded();
    expect(await culprit.textContent()).toBe(`Culprit: pool.json#1${LURE}`);
    expect(await culprit.locator('mark').first().textContent()).toBe('Q77Q');
    expect(await panel.locator('.part.own').first().textContent()).toBe(`The test's own${docOf(0)}`);
    expect(await panel.locator('pre').allTextContents()).toEqual([
      `It is Q77Q. ${MARKUP}`,
      expect.stringMatching(/^contains: K0X\n/),
    ]);
    const box = await culprit.boundingBox();
    expect(box.x + box.width).toBeLessThanOrEqual(width);
    expect({
      title: await page.title(),
      outsideTags: await page.locator('img, script').count(),
      requests: requests.length,
      pageWidth: await page.evaluate(() => document.documentElement.scrollWidth),
    }).toEqual({ title: 'Attention report', outsideTags: 0, requests: 1, pageWidth: width });
  });

  test('each load stands over its own cells, and a cell says its result without colour', async () => {
    const { page } = await opened(app.path('report.html'), width);
    const centres = (selector) =>
      page
        .locator(selector)
        .evaluateAll((all) => all.map((each) => each.getBoundingClientRect()).map(({ x, width }) => x + width / 2));
    const cells = await centres('.tests tbody tr:first-child td');
    expect(await centres('.tests thead th + th')).toEqual(cells.map((centre) => expect.closeTo(centre, -1)));
    expect(await page.locator('.tests tbody tr:first-child td').allTextContents()).toEqual(['✓ 1/1', '✗ 0/1']);
    expect(await page.locator('.tests tr', { hasText: 'Locker 11' }).textContent()).toContain('fails at load 0');
  });
});

test('the keyboard opens a cell, unfolds what was added, and comes back to that cell', async () => {
  const { page, panel } = await opened(app.path('report.html'));
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const tabTo = async (wanted) => {
    for (let presses = 0; presses < 30 && !wanted.test(await focused()); presses++) await page.keyboard.press('Tab');
    expect(await focused()).toMatch(wanted);
  };
  await page.locator('.tests a').first().focus();
  await tabTo(/^Locker 1 ?, at 12: 0 of 1 passed$/);
  await page.keyboard.press('Enter');
  expect(await panel.locator('h3').textContent()).toMatch(/^Locker 1\b/);
  await page.keyboard.press('Tab');
  await tabTo(/^\d+ added items$/);
  await page.keyboard.press('Enter');
  expect(await panel.locator('details[open]').textContent()).toContain('is swept on day');
  for (let presses = 0; presses < 5 && (await focused()) !== 'Close'; presses++) await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  expect({ panels: await panel.count(), focused: await focused() }).toEqual({
    panels: 0,
    focused: expect.stringMatching(/^Locker 1 ?, at 12/),
  });
});

test('before explain has run, the page gives its command and names no cause', async () => {
  const { page } = await opened(app.path('unexplained.html'));
  expect(await page.locator('.verdict code').textContent()).toBe('npx promptfoo-attention explain stress.json');
  expect(await page.locator('.culprit').count()).toBe(0);
});

test('a public page numbers its tests in order, and nothing on it opens onto nothing', async () => {
  const { page } = await opened(app.path('public.html'));
  const names = await page.locator('.tests tbody tr:has(td.fail + td, td.pass + td.fail) th').allTextContents();
  const numbers = names.filter((name) => !name.includes('fails')).map((name) => Number(/\d+/.exec(name)[0]));
  expect(numbers).toHaveLength(11);
  expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
  const empty = await page
    .locator('details')
    .evaluateAll(
      (all) => all.filter((each) => each.textContent.trim() === each.firstElementChild.textContent.trim()).length,
    );
  expect({ empty, links: await page.locator('.tests a, .see').count() }).toEqual({ empty: 0, links: 0 });
  expect(app.read('public.html')).not.toMatch(/locker|Q77Q|pool\.json|swept/i);
});

test("a miss's key is the assertion that failed", async () => {
  const [{ misses }] = (await app.report('stress.json')).providers;
  expect(misses.length).toBeGreaterThan(0);
  for (const { key } of misses) expect(key).toMatch(/^contains: K\d+X$/);
});

test('in print, some breaks are shown with their culprits, and the rest are counted', async () => {
  const { page } = await opened(app.path('report.html'), 760);
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('.panel:visible .culprit').count()).toBe(6);
  expect(await page.locator('p.on-paper:visible').first().textContent()).toContain('6 of the 11 breaks');
});

test('a wrong tool call is shown as a call, with the argument that differs marked', async () => {
  const agent = await agentProject(['OpenAI-newestId']);
  await agent.stress({ axis: 'tool-results', loads: '5calls', positions: 'between', probe: false });
  await agent.cli('report', 'stress.json', '--out', 'report.html');
  const { page, panel } = await opened(agent.path('report.html'));
  await page.getByRole('link', { name: 'See the request of "earlier"' }).click();
  const [made, expected] = await panel.locator('pre').allTextContents();
  expect(made).toMatch(/^cancel_order\(order_id: "ORD-(?!2077)\d+"\)$/);
  expect(expected).toBe('cancel_order(order_id: "ORD-2077")');
  expect(await panel.locator('mark').allTextContents()).toEqual([made.slice('cancel_order('.length, -1)]);
});
