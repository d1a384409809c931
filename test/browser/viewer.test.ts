import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentProject, SHOP_TESTS } from '../support/agents.js';
import { openBrowser } from '../support/browser.js';
import { baseline, project } from '../support/project.js';

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function openViewer(folder) {
  const address = `http://127.0.0.1:${await freePort()}`;
  folder.launch('promptfoo', ['view', '--no', '--port', new URL(address).port]);
  await vi.waitFor(() => fetch(`${address}/health`), { timeout: 120_000, interval: 500 });
  const page = await (await openBrowser()).newPage({ viewport: { width: 1600, height: 1200 } });
  // The viewer keeps drawing while it is open.
  onTestFinished(() => page.close());
  await page.goto(`${address}/eval`);
  return page;
}

test.each([
  ['question', 'Prompt & Output'],
  ['prompt', 'Metadata'],
])("promptfoo view shows a stress run with the user's own column %s, and the request under %s", async (name, tab) => {
  const app = await agentProject(['OpenAI'], {
    prompts: [`{{${name}}}`],
    tests: [{ description: 'mine', vars: { [name]: 'Where is order ORD-1042?' }, assert: SHOP_TESTS[0].assert }],
  });
  await app.cli('stress', '--axis', 'tool-results', '--loads', '2');
  const page = await openViewer(app);
  const row = page.locator('tbody tr', { hasText: 'mine · tool-results 2' });
  await row.waitFor();
  expect(await page.locator('thead').first().innerText()).not.toContain('attention');
  const [, own, _output, ...others] = await row.locator('td').allInnerTexts();
  expect({ own: own.trim(), others }).toEqual({ own: 'Where is order ORD-1042?', others: [] });

  await row.locator('td').last().hover();
  await row.getByRole('button', { name: /details/i }).click();
  await page.getByRole('tab', { name: tab }).click();
  await page.getByRole('dialog').getByText('routine checks').first().waitFor();
});

test("promptfoo view shows a row's task, load, score and slip, and filters by task", async () => {
  const folder = project();
  const options = { samples: 1, tasks: ['selective_short', 'shifting_short', 'shifting_long'] };
  folder.configure({ providers: [baseline('ignores-transforms')], options });
  await folder.evaluate();
  const page = await openViewer(folder);
  await page.getByText('selective_short · noise 0').waitFor();
  await page.getByRole('button', { name: 'Filters' }).click();
  for (const [box, name] of ['Metadata', 'task'].entries()) {
    await page.getByRole('dialog').getByRole('combobox').nth(box).click();
    await page.getByRole('option', { name, exact: true }).click();
  }
  await page.getByPlaceholder('Enter task value').fill('shifting_long');

  const rows = page.locator('tbody tr');
  await expect.poll(() => rows.count(), { timeout: 30_000 }).toBe(2);
  expect(await rows.first().innerText()).toMatch(
    /shifting_long · transforms 5[\s\S]*FAIL[\s\S]*0\.00[\s\S]*q_001 WRONG: said .*skipped the transforms/,
  );
});
