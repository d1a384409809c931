import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { attentionTests } from '../../index.js';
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
  const others = Array.from({ length: 15 }, (_, at) => run(`model ${at}`, rows, { kind: 'forgetful', rate: at / 100 }));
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

    const misses = page.locator('details.card', { hasText: 'long-name' });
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
    expect(await page.locator('svg .band[d^="M"]').count()).toBe(4 * models);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
    expect(red > 128).toBe(colorScheme === 'light');
  },
);
