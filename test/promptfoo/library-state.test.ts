import { expect, test } from 'vitest';
import { withLibraryState } from '../../promptfoo/library-state.js';
import { within } from '../support/in-process.js';
import { project } from '../support/project.js';

const IMPORTS_STATE = 'import { s as state } from "./state.js";\nexport const folder = () => state.basePath;';

/** The folders that a stand-in for promptfoo's library sees during a round, and after it. */
async function foldersSeen(version, entry) {
  const folder = project({ linked: false });
  const write = (name, content) => folder.write(`node_modules/promptfoo/${name}`, content);
  write('package.json', { version, type: 'module', exports: { '.': { import: './index.js' } } });
  write('state.js', "export const s = { basePath: 'before' };");
  const library = await import(write('index.js', entry));
  const seen = [];
  await within(folder, async () => {
    await withLibraryState({ basePath: 'given' }, async () => seen.push(library.folder?.()));
    seen.push(library.folder?.());
  });
  return seen;
}

test.each([
  ['0.121.20', ['given', 'before']],
  ['0.123.1', ['given', 'before']],
  ['0.125.0', ['before', 'before']],
  ['1.0.0', ['before', 'before']],
])('promptfoo %s sees the folders %j', async (version, folders) => {
  expect(await foldersSeen(version, IMPORTS_STATE)).toEqual(folders);
});

test('a version that needs the state is refused if it cannot be found', async () => {
  await expect(foldersSeen('0.122.0', 'export {};')).rejects.toThrow(/promptfoo 0\.122\.0 cannot be told .* upgrade/);
});
