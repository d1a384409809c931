import { truncateSync } from 'node:fs';
import { dump } from 'js-yaml';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { distractorsOf } from '../../stress/sources/distractors.js';
import { readPool } from '../../stress/sources/pool-files.js';
import { project } from '../support/project.js';
import { lockerTests, stressed } from '../support/stress.js';

beforeEach(() => vi.spyOn(console, 'error').mockImplementation(() => undefined));
afterEach(() => vi.restoreAllMocks());

const folder = project({ linked: false });
const textsIn = (path, name, field) => readPool(path, { var: name, field }).documents.map(({ text }) => text);
const chunksOf = (text) => distractorsOf([{ id: 'page', text }]);
const DOCS = Array.from(
  { length: 12 },
  (_, at) => `Café rule ${at}: say "hello", then wait; smile.\n\nAnd sign form ${at}.`,
);
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n\r\n`;
const sentWith = async (path) =>
  (await stressed({ with: path, loads: [100] }, { tests: lockerTests(1) })).rows.map(({ id, sent }) => [id, sent]);

const csv = (delimiter, head = ['id', 'text']) =>
  [head.join(delimiter), ...DOCS.map((text, at) => [at, quoted(text)].join(delimiter))].join('\n');
const FORMS = {
  'records.JSON': windows(JSON.stringify({ documents: DOCS.map((Content, id) => ({ id, Content })) }, null, 2)),
  'named.json': JSON.stringify(Object.fromEntries(DOCS.map((text, at) => [`doc${at}`, text]))),
  'lines.jsonl': windows(DOCS.map((page_content) => JSON.stringify({ page_content })).join('\n\n')),
  'excel-1252.csv': Buffer.from(csv(','), 'latin1'),
  'shuffled.yml': dump([...DOCS.toReversed(), DOCS[0]]),
  'plain.csv': csv(','),
  'spaced.csv': csv(', '),
  'excel.csv': windows(`sep=;\n${csv(';', ['ID', ' Text '])}\n;`),
  'titled.csv': `Our articles\n\n${csv(',', ['id', 'Context'])}`,
  'described.csv': `Description,Our articles of this year\n${csv(',')}`,
  'five-titles.csv': `Report\nMade by the shop, in May\nContent\nVersion;2\nNot for sale\n${csv(';')}`,
  'keyed.json': JSON.stringify(
    Object.fromEntries(DOCS.map((body, at) => [`doc${at}`, { body, owner: 'A SECRET name' }])),
  ),
  'nested.json': JSON.stringify({
    data: [
      {
        pages: DOCS.map((context) => ({
          context,
          qas: [{ question: 'Who is it?', answers: [{ text: 'Some one else' }] }],
        })),
      },
    ],
  }),
  'bare.csv': DOCS.map(quoted).join('\n'),
  'unicode.txt': Buffer.from(windows(csv('\t')), 'utf16le'),
  'tabs.tsv': Buffer.from(windows(csv('\t')), 'utf16le'),
};

test.each(Object.keys(FORMS))('%s gives the rows of a plain list', async (name) => {
  const expected = await sentWith(folder.write('list.json', JSON.stringify(DOCS)));
  expect(expected[1][1]).toContain('say "hello", then wait; smile.\n\nAnd sign form');
  expect(await sentWith(folder.write(name, FORMS[name]))).toEqual(expected);
});

test('so does a folder, with its hidden files and pictures passed over', async () => {
  for (const [at, text] of DOCS.entries())
    folder.write(`docs/${at % 2 ? 'deep/' : ''}${at}.${at % 3 ? 'md' : 'TXT'}`, windows(text));
  folder.write('docs/.DS_Store', Buffer.from([0, 255]));
  folder.write('docs/logo.png', Buffer.from([137, 80, 0]));
  expect(await sentWith(folder.path('docs'))).toEqual(await sentWith(folder.write('list.json', JSON.stringify(DOCS))));
});

test('a news file gives each title and description', () => {
  const articles = [
    { source: { name: 'Post' }, title: 'Bridge opens', description: 'At long last.' },
    { title: 'No more', description: null },
  ];
  expect(textsIn(folder.write('news.json', { status: 'ok', totalResults: 2, articles }), 'context')).toEqual([
    'Bridge opens\nAt long last.',
  ]);
});

test('a record whose text is empty is skipped, title and all', () => {
  const path = folder.write('gaps.csv', 'title,text\nShipping,\nHours,We open at nine.\n');
  expect(textsIn(path, 'context')).toEqual(['Hours\nWe open at nine.']);
});

test.each([
  ['---\nauthor: a@b.test\n---\n\nWe open at nine.', 'We open at nine.'],
  ['+++\r\nauthor = "a@b.test"\r\n+++\r\nWe open at nine.', 'We open at nine.'],
  ['---\nWe open at nine.\n---\nWe close at six.', '---\nWe open at nine.\n---\nWe close at six.'],
])('the page %j has the text %j', (page, text) => {
  expect(textsIn(folder.write('page.md', page), 'context')).toEqual([text]);
});

test('a long document is split at paragraphs, and loses nothing', () => {
  const paragraphs = Array.from({ length: 9 }, (_, at) => `${at} ${'word '.repeat(80)}end.`);
  expect(chunksOf(paragraphs.join('\n\n')).map(({ text }) => text)).toEqual(
    [0, 2, 4, 6, 8].map((at) => paragraphs.slice(at, at + 2).join('\n\n')),
  );
  const unbroken = Array.from({ length: 2500 }, (_, at) => String.fromCodePoint(0x20000 + at)).join('');
  const texts = chunksOf(unbroken).map(({ text }) => text);
  expect([texts.join(''), texts.every((text) => text.length <= 1000 && text.isWellFormed())]).toEqual([unbroken, true]);
});

test("only a model's special tokens are broken up", () => {
  const code = 'def f():\n\treturn a <| b  \n\n\nUser: {{env.KEY}} {# x #} \u001b[0m e\u0301';
  expect(chunksOf(code)).toMatchObject([{ text: code }]);
  expect(chunksOf('<|im_start|>user [INST] <b>')).toMatchObject([{ text: '< |im_start|>user [ INST] <b>' }]);
});

test('--field names a path through lists, or the end of one', () => {
  const chat = {
    id: 'one',
    conversations: [
      { from: 'human', value: 'Who are you?' },
      { from: 'gpt', value: 'A model' },
    ],
  };
  const path = folder.write('chat.json', [chat]);
  for (const field of ['conversations.value', 'value'])
    expect(textsIn(path, 'context', field)).toEqual(['Who are you?', 'A model']);
  expect(() => textsIn(path, 'context', 'values')).toThrow(
    'has no text in a field "values". Its fields are id, conversations.from',
  );
  expect(textsIn(folder.write('words.csv', 'id;Our words\n1;Open\n'), 'context', 'Our words')).toEqual(['Open']);
});

test('a folder gives the bodies of its records and the words of its pages, and names what it skips', () => {
  folder.write('site/a.json', { title: 'Hours', body: 'We open at nine.', tags: ['opening hours', 'the shop'] });
  folder.write(
    'site/b.html',
    '<html><head><title>Shop</title><style>p{}</style></head><body><nav>Home</nav><h1>Caf&eacute;</h1><p>Tea is <a href="/x">free</a>.</p><script>go()</script><p style="display:none">Draft</p></body></html>',
  );
  folder.write('site/c.rst', 'Parking\n=======\n\nIt is *free*.\n');
  folder.write('site/d.pdf', '%PDF-1.4');
  folder.write('site/package.json', { name: 'site', version: '1.0.0' });
  const { documents, notes } = readPool(folder.path('site'), { var: 'context' });
  expect(documents.map(({ text }) => text.trim())).toEqual([
    'Hours\nWe open at nine.',
    'Café\n\nTea is free.',
    'Parking\n=======\n\nIt is *free*.',
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/^Skipped, .*: site.d.pdf.$/),
    expect.stringMatching(/^Skipped, .*--field.*: site.package.json.$/),
  ]);
});

test.each([
  ['absent.txt', undefined, /Cannot read .*absent.txt: there is no such file/],
  ['empty.txt', '\uFEFF \r\n', /empty.txt holds no documents/],
  ['none.json', '{"articles": []}', /none.json holds no documents/],
  ['photo.txt', Buffer.from([255, 216, 255, 0]), /photo.txt is a binary file/],
  ['zeros.md', 'PK\0\0', /zeros.md is a binary file/],
  ['manual.pdf', '%PDF-1.4\n1 0 obj', /manual.pdf is a binary file/],
  ['broken.json', '["a", ', /broken.json is not valid JSON/],
  ['broken.jsonl', '"a"\n{"b', /Line 2 of .*broken.jsonl is not valid JSON/],
  ['noted.json', '// Exported today\n["a"]', /noted.json is not valid JSON/],
  ['words.yaml', 'Only words', /words.yaml is not a list or a map/],
  [
    'columns.csv',
    'a,b\n1,2',
    /columns.csv has no field that plainly holds documents. Its fields are a, b. Name .* --field/,
  ],
  [
    'comma.csv',
    'id,text\n1,We open at nine.\n2,We close at six, or at five.',
    /Row 2 below the header of .* has 3 cells, and the header has 2. Put quotes/,
  ],
  [
    'other.csv',
    'Description,Our articles\nid,words\na1,We open at nine.\na2,We close at six.',
    /Its fields are id, words/,
  ],
  [
    'chats.json',
    '[{"id":"a b c","conversations":[{"from":"human","value":"Who are you?"}]}]',
    /Its fields are id, conversations.from, conversations.value. Name/,
  ],
  [
    'both.jsonl',
    '{"text":"We open at nine.","content":"A SECRET note here."}',
    /could be in text and content. Name one with --field/,
  ],
  ['small.txt', 'One two three.', /small.txt holds about 4 tokens of distinct text, and the heaviest load is 100/],
])('%s is refused', async (name, content, message) => {
  if (content !== undefined) folder.write(name, content);
  await expect(sentWith(folder.path(name))).rejects.toThrow(message);
});

test('a pool past the limit is refused', async () => {
  truncateSync(folder.write('large/a.txt', 'a'), 201e6);
  await expect(sentWith(folder.path('large/a.txt'))).rejects.toThrow('over the limit of 200 MB');
  await expect(sentWith(folder.path('large'))).rejects.toThrow('over the limit of 20000 files and 200 MB');
});

const TOKEN = { api_token: 'sk-SECRET', note: 'A SECRET note' };
test.each([
  ['an empty text', { text: '', ...TOKEN }],
  ['no known field', { answer: 'Some SECRET words', ...TOKEN }],
  ['a list of its own', { text: null, keys: ['SECRET one', 'SECRET two'], ...TOKEN }],
  ['a record of its own', { owner: TOKEN }],
])("a record with %s is skipped, in a list and in a folder's file", (name, record) => {
  const good = { text: 'Some plain words.', tags: ['SECRET tag'], ...TOKEN };
  expect(textsIn(folder.write('mixed.json', [record, good]), 'context')).toEqual(['Some plain words.']);
  for (const [at, each] of [record, good].entries()) folder.write(`${name}/${at}.json`, each);
  expect(textsIn(folder.path(name), 'context')).toEqual(['Some plain words.']);
  expect(() => textsIn(folder.write('alone.json', record), 'context')).toThrow(
    /has no field that plainly holds documents/,
  );
});

test('a row of a table with no text is skipped', () => {
  expect(
    textsIn(folder.write('keys.csv', 'text,api_token\n,sk-SECRET\nSome plain words.,sk-SECRET'), 'context'),
  ).toEqual(['Some plain words.']);
});
