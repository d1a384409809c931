import { pathToFileURL } from 'node:url';
import { PDFParse } from 'pdf-parse';
import { beforeAll, expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { openBrowser } from '../support/browser.js';
import { project } from '../support/project.js';
import { asFile, run } from '../support/results.js';

const LABEL = `<img src="http://127.0.0.1:9/x"><b>${'long-name-'.repeat(8)}`;
const REPLY = '</pre><script>document.title = "ran"</script>';
const folder = project();
let browser;

beforeAll(async () => {
  const rows = attentionTests({ samples: 3 });
  const hostile = run(LABEL, rows, () => REPLY);
  const others = Array.from({ length: 15 }, (_, at) => {
    const reply = ({ vars }) => ({
      output: play(vars.prompt, { kind: 'forgetful', rate: at / 100 }),
      cost: 0.01 / (at + 1),
    });
    return run(`model ${at}`, [...rows, ...trackingTests({ samples: 3, tasks: ['*_short'] })], reply, {
      latencyMs: 100 * at,
    });
  });
  for (const [count, results] of [
    [1, hostile],
    [16, [hostile, ...others].flat()],
  ]) {
    await folder.cli('report', folder.write(`${count}.json`, asFile(results)), '--out', `${count}.html`);
  }
  browser = await openBrowser();
});

test.each([
  [1, 1280, 'light'],
  [1, 360, 'dark'],
  [16, 1280, 'dark'],
  [16, 360, 'light'],
])(
  'a report on %d models fits %d px in %s, asks for nothing, and shows outside text as text',
  async (models, width, colorScheme) => {
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
    const address = pathToFileURL(folder.path(`${models}.html`)).href;
    const events = [];
    page.on('request', (request) => events.push(request.url())).on('console', (message) => events.push(message.text()));
    await page.goto(address);

    const misses = page
      .locator('#worst-misses ~ div details.card', { hasText: 'long-name' })
      .filter({ has: page.locator('.miss') });
    await misses.locator('summary').first().click();
    await misses.locator('details summary').first().click();
    const shown = await misses.locator('pre:visible').allTextContents();
    expect(shown).toEqual([
      expect.stringMatching(/REFUSED/),
      expect.stringMatching(/^q_001 \(/),
      REPLY,
      expect.stringMatching(/^Work through/),
    ]);
    expect(await page.locator('.standing', { hasText: LABEL }).count()).toBe(2);
    expect([await page.title(), await page.locator('img, script').count(), events]).toEqual([
      'Attention report',
      0,
      [address],
    ]);
    expect(await page.locator('svg .band[d^="M"]').count()).toBe(models === 1 ? 4 : 4 + 15 * 7);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
    expect(red > 128).toBe(colorScheme === 'light');
  },
);

async function opened(width) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  await page.goto(pathToFileURL(folder.path('16.html')).href);
  return page;
}

test('the contents lead to a slip, its bar to examples, and an example to its line', async () => {
  const page = await opened(1280);
  await page.getByRole('navigation').getByRole('link', { name: 'Slips' }).click();
  expect(Math.abs((await page.locator('#slips').boundingBox()).y)).toBeLessThan(5);
  expect(await page.locator('mark:visible').count()).toBe(0);
  await page.locator('summary.slip', { hasText: 'left out step' }).first().click();

  const example = page.locator('article:visible').first();
  const [, number, quote] = /left out the step on line (\d+): "(.*)"\]/.exec(
    await example.locator('pre').first().textContent(),
  );
  const id = await example.locator('code').first().textContent();
  const { vars } = attentionTests({ samples: 3 }).find(({ metadata }) => metadata.id === id);
  const line = example.locator('.lines div', { has: page.locator('mark') }).first();
  expect([await line.locator('span').textContent(), await line.locator('mark').textContent(), quote]).toEqual([
    number,
    ...Array(2).fill(vars.prompt.split('\n')[number - 1]),
  ]);
  const targets = await page
    .locator('a')
    .evaluateAll((links) => links.map((link) => document.querySelector(link.hash) !== null));
  expect(new Set(targets)).toEqual(new Set([true]));
});

test('on a phone, no cost or latency is out of sight, and 16 models make a short page', async () => {
  const page = await opened(360);
  const cells = await page
    .locator('#overview + div td')
    .evaluateAll((all) => all.map((cell) => [cell.dataset.head, cell.getBoundingClientRect().right]));
  expect([
    cells.filter(([head]) => /Cost|latency/.test(head)).length,
    cells.filter(([, right]) => right > 360),
  ]).toEqual([32, []]);
  expect(await (await opened(1280)).evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(11_000);
});

test('in print with backgrounds off, the dots, bars, curves and misses still show', async () => {
  const page = await opened(760);
  await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  await page.addStyleTag({ content: '*, ::before { background: none !important }' });
  for (const selector of ['.track b', '.track i', '.slip i', '.charts svg', '.miss pre', '.miss mark']) {
    const element = page.locator(`${selector}:visible`).first();
    const inked = await element.screenshot();
    await element.evaluate((each) => each.style.setProperty('opacity', '0'));
    expect(inked.equals(await element.screenshot()), selector).toBe(false);
  }
  const [red] = (await page.evaluate(() => getComputedStyle(document.body).color)).match(/\d+/);
  expect([red < 128, await page.locator('nav:visible').count()]).toEqual([true, 0]);
});

/** The labels of each chart that cover one another, or run off its edge. */
const unreadableLabels = (page) =>
  page.locator('svg:visible').evaluateAll((charts) =>
    charts.flatMap((chart) => {
      const frame = chart.getBoundingClientRect();
      const labels = [...chart.querySelectorAll('text')].map((text) => ({
        text: text.textContent,
        box: text.getBoundingClientRect(),
      }));
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
      return labels
        .filter(
          ({ box }, at) =>
            box.left < frame.left ||
            box.right > frame.right ||
            labels.slice(at + 1).some((other) => overlap(box, other.box)),
        )
        .map(({ text }) => text);
    }),
  );

test.each([
  [360, 'screen'],
  [760, 'print'],
])('at %d px on %s, the labels of a long ladder and of like models can all be read', async (width, media) => {
  const rows = trackingTests({ tasks: ['length_ladder', 'links_short'], samples: 2 });
  const names = ['a', 'b', 'c'].map((letter) => `provider/with-a-long-shared-name-${letter}`);
  const reply = ({ vars }) => ({ output: play(vars.prompt, { kind: 'solver' }), cost: 0.01 });
  const results = names.flatMap((name, at) => run(name, rows, (row) => ({ ...reply(row), cost: 0.01 + at / 1e4 })));
  await folder.cli('report', folder.write('ladder.json', asFile(results)), '--out', 'ladder.html');
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  await page.emulateMedia({ media });
  await page.goto(pathToFileURL(folder.path('ladder.html')).href);

  expect(await unreadableLabels(page)).toEqual([]);
  const ladder = page.locator('svg[aria-label^="Score by filler"]').first();
  expect(await ladder.locator('text').allTextContents()).toEqual(expect.arrayContaining(['120k', '1.00']));
  const dots = await ladder.locator('circle').evaluateAll((all) => all.map((dot) => dot.cx.baseVal.value));
  expect(dots[1] - dots[0]).toBeCloseTo(dots.at(-1) - dots.at(-2), 0);
  const key = await page.locator('.key li').allTextContents();
  expect(key.map((line) => line.split(':')[0]).sort()).toEqual(names);
  expect(await page.locator('#models-by-load ~ div td.heat').first().textContent()).toBe('1.00');
});

test('with 16 models, no finding fills a phone, no label is covered, and print says which misses it leaves out', async () => {
  const page = await opened(360);
  const heights = await page
    .locator('.findings li:visible, .notice li:visible')
    .evaluateAll((all) => all.map((each) => each.offsetHeight));
  expect(Math.max(...heights)).toBeLessThan(800 / 2);
  await page.setViewportSize({ width: 760, height: 800 });
  await page.emulateMedia({ media: 'print' });
  expect(await unreadableLabels(page)).toEqual([]);
  expect(await page.locator('#worst-misses ~ div p.on-paper:visible').first().textContent()).toMatch(
    /In print, 1 of \d+/,
  );
});

test('no printed page of a report on 16 models holds only a heading', async () => {
  const pdf = new PDFParse({ data: await (await opened(760)).pdf({ format: 'A4' }) });
  const { pages } = await pdf.getText();
  await pdf.destroy();
  // A heading and its lead are at most four lines. The last page has only what is left.
  const bare = pages.slice(0, -1).filter(({ text }) => text.trim().split('\n').length <= 4);
  expect(pages.length).toBeGreaterThan(5);
  expect(bare).toEqual([]);
});
