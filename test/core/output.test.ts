import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { kindOf } from '../../core/io/file-kinds.js';
import { openOutput } from '../../core/io/output.js';
import { progress } from '../../core/progress.js';
import { attentionTests } from '../../index.js';
import { FORMATS } from '../../report/formats/render.js';
import { project, ROOT } from '../support/project.js';
import { entries, renderAll, reportOn, run } from '../support/results.js';

const { write, path, read, folder } = project({ linked: false });
const REPORT = '## Attention report\n\nOld';
const save = async (name, more) => (await openOutput({ path: path(name), kind: 'report', ...more })).write('new');

afterEach(() => vi.restoreAllMocks() && vi.useRealTimers());

test.each([
  ['test/fixtures/stored/promptfoo-0.121.json', 'results'],
  ['test/fixtures/stored/promptfoo-0.126.jsonl', 'results'],
  ['test/fixtures/stored/kaggle-0.6.run.json', 'results'],
  ['test/fixtures/stored/span-1.journal', 'journal'],
  ['test/fixtures/stored/rows-1.yaml', 'rows'],
  ['test/fixtures/stored/rows-1.jsonl', 'rows'],
  ['promptfooconfig.yaml', 'config'],
  ['package.json', 'other'],
  ['docs/tasks.md', 'other'],
])('%s is known as %s', (name, kind) => {
  expect(kindOf(`${ROOT}/${name}`)).toBe(kind);
});

test.each(FORMATS)('a report in %s is known as one, also when every call failed, and with CRLF', async (format) => {
  const rows = attentionTests({ samples: 1, tasks: ['sustained_short'] });
  for (const reply of [{ kind: 'origin' }, () => ({ error: 'boom' })]) {
    const text = await renderAll(reportOn(entries(run('a', rows, reply))), format);
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`])
      expect(kindOf(write('report', saved))).toBe('report');
  }
});

test('an input is refused under any name, even if it is of the kind that the command writes', async () => {
  const input = write('input.md', REPORT);
  symlinkSync(input, path('soft.md'));
  linkSync(input, path('hard.md'));
  for (const name of ['input.md', 'soft.md', 'hard.md'])
    await expect(save(name, { inputs: [undefined, `file://${input}`] })).rejects.toThrow(
      /one of this command's inputs.*--force/,
    );
  expect(read('input.md')).toBe(REPORT);
  await save('input.md', { inputs: [input], force: true });
  expect(read('input.md')).toBe('new');
});

test('a link is written through, also to a file that is not there yet, and a missing folder is made', async () => {
  symlinkSync(write('real/old.md', REPORT), path('old-link.md'));
  symlinkSync('real/absent.md', path('new-link.md'));
  for (const name of ['old-link.md', 'new-link.md', 'a/b/c.md']) await save(name);
  expect(['real/old.md', 'real/absent.md', 'a/b/c.md'].map(read)).toEqual(['new', 'new', 'new']);
  expect(['old-link.md', 'new-link.md'].map((name) => lstatSync(path(name)).isSymbolicLink())).toEqual([true, true]);
  expect(readdirSync(path('real')).sort()).toEqual(['absent.md', 'old.md']);
});

test('a file keeps its mode, and only root may replace a read-only one', async () => {
  chmodSync(write('private.md', REPORT), 0o600);
  chmodSync(write('locked.md', REPORT), 0o400);
  await save('private.md');
  const locked = await save('locked.md').catch(({ message }) => message);
  expect(locked).toEqual(process.getuid() === 0 ? undefined : expect.stringMatching(/permission was denied/));
  expect(['private.md', 'locked.md'].map((name) => statSync(path(name)).mode & 0o777)).toEqual([0o600, 0o400]);
  expect(readFileSync(path('locked.md'), 'utf8')).toBe(locked ? REPORT : 'new');
});

test('a folder, or a path through a file, is refused even with --force', async () => {
  write('plain.txt', '');
  await expect(openOutput({ path: folder, kind: 'report', force: true })).rejects.toThrow(/it is a folder/);
  await expect(save('plain.txt/report.md', { force: true })).rejects.toThrow(/not a folder/);
});

test.each([
  [true, ['\r\x1b[K2 of 4 rows built, about 10 s left', '\r\x1b[K3 of 4 rows built, about 7 s left', '\r\x1b[K']],
  [false, []],
])('progress shows after a second, and only on a terminal: %s', (isTTY, lines) => {
  vi.useFakeTimers();
  const written = [];
  vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, write: (text) => written.push(text) });
  const advance = progress('rows built', 4);
  for (const wait of [0, 10_000, 10_000, 10_000]) {
    vi.advanceTimersByTime(wait);
    advance();
  }
  expect(written).toEqual(lines);
});
