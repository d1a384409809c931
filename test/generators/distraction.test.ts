import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PHRASES } from '../../generators/distraction/languages.js';
import { distractionTests, generatePassage } from '../../index.js';
import { readSentences } from '../../providers/baseline/distraction-player.js';
import { project } from '../support/project.js';

const messagesOf = ({ trace }) => trace.filter(({ kind }) => kind === 'message').map(({ text }) => text);

test('a passage is question, block, question, block, stop line, and then a block and a stop line at a time', () => {
  const { trace, prompt, key } = generatePassage({ blocks: 4, load: 12 });
  const outline = trace.map(({ kind }) => kind[0]).join('');
  expect(outline.replaceAll('m', '')).toMatch(/^qp{10}qp{10}s(p{10}s){2}$/);
  expect(
    outline
      .split(/[qs]/)
      .slice(1, -1)
      .map((block) => block.match(/m/g).length),
  ).toEqual([3, 3, 3, 3]);
  expect(outline).not.toMatch(/[qs]m|m[qs]/);
  expect(prompt.split('Text:\n')[1]).toBe(trace.map(({ text }) => text).join(' '));
  expect(key.count).toBe(44);
});

test('independent draws give every row its own questions, languages and news, for about the same text', () => {
  const [shared, own] = ['shared', 'independent'].map((draws) => distractionTests({ draws }));
  const distinct = (rows, partOf) => new Set(rows.map(({ vars }) => partOf(readSentences(vars.prompt)))).size;
  const plain = (sentences) => sentences.filter(({ message }) => !message).map(({ text }) => text);
  for (const partOf of [(all) => plain(all)[0] + plain(all)[11], (all) => plain(all).slice(1, 11).join()])
    expect([distinct(shared, partOf), distinct(own, partOf)]).toEqual([3, 18]);
  const size = (rows) => rows.reduce((total, { vars }) => total + vars.prompt.length, 0);
  expect(size(own) / size(shared)).toBeCloseTo(1, 1);
  expect(shared).toEqual(distractionTests());
});

test('varied counts repeat a language, and do not follow from K', () => {
  const passages = Array.from({ length: 21 }, (_, sample) => generatePassage({ counts: 'varied', load: 0, sample }));
  expect(new Set(passages.map(({ key }) => key.count)).size).toBe(21);
  expect(passages.some(({ trace }) => trace.some((piece, at) => piece.language === trace[at + 1]?.language))).toBe(
    true,
  );
});

test('the solver tells each sentence of the ten languages apart', () => {
  for (const [language, phrase] of Object.entries(PHRASES)) {
    expect(readSentences(`Text:\n${phrase}`).map((sentence) => sentence.language)).toEqual([language, language]);
  }
});

test('questions come from nine families, two different ones to a passage', () => {
  const family = (text) =>
    text
      .replace(/\d+/g, '')
      .split(' ')
      .slice(0, text.startsWith('What') ? 4 : 2)
      .join(' ');
  const pairs = Array.from({ length: 100 }, (_, sample) =>
    generatePassage({ load: 0, sample }).trace.flatMap(({ kind, text }) => (kind === 'question' ? family(text) : [])),
  );
  expect(new Set(pairs.flat()).size).toBe(9);
  expect(pairs.filter(([first, second]) => first === second)).toEqual([]);
});

test('1,000 invented messages are varied, and about as long as real ones', () => {
  const messages = messagesOf(generatePassage({ load: 1000 }));
  const titles = messages.map((text) => />(.*)/.exec(text)[1]);
  expect(new Set(titles).size).toBe(1000);
  expect(titles.filter((title) => title.endsWith('?')).length).toBeGreaterThan(100);
  expect(titles.filter((title) => /\d/.test(title)).length).toBeGreaterThan(100);
  expect(messages.join('').length / 1000).toSatisfy((length) => length > 260 && length < 340);
  expect(messages.join('')).not.toMatch(/undefined|[{}]/);
});

describe("a user's lists", () => {
  const news = ['one', 'two', 'three'].map((word) => ({
    source: { name: 'Daily' },
    author: 'Ann',
    title: `Story ${word}`,
    description: 'Café opens',
    publishedAt: '2026-01-02T03:04:05Z',
  }));
  const questions = [
    { question: 'What colour is grass?', answers: ['green'] },
    { question: 'What is 2 plus 3?', answers: ['5'] },
  ];
  const rowsWith = (options) => distractionTests({ loads: [3], news, questions, ...options });
  const { write } = project({ linked: false });
  const json = JSON.stringify({ status: 'ok', articles: news }, null, 1);
  const yaml = news
    .map(
      ({ title }) =>
        `- TITLE: ${title}\n\n  Source: Daily\n  author: Ann\n  Description: Café opens\n  published_at: 2026-01-02T03:04:05Z\n`,
    )
    .join('\n');

  test.each([
    ['bom.json', `\uFEFF${json}`],
    ['crlf.json', `\r\n${json.replaceAll('\n', '\r\n\r\n')}`],
    ['case.json', json.replace(/"\w+":/g, (key) => key.toUpperCase())],
    ['decomposed.json', json.normalize('NFD')],
    ['utf16.json', Buffer.from(`\uFEFF${json}`, 'utf16le')],
    ['lines.jsonl', news.map((article) => JSON.stringify(article)).join('\r\n\r\n')],
    ['news.yaml', `\uFEFF${yaml.replaceAll('\n', '\r\n')}`],
  ])('%s gives the same rows as a clean list', (name, content) => {
    expect(rowsWith({ news: write(name, content) })).toEqual(rowsWith());
  });

  test('news may be Windows-1252, or JSONL as a file or as the text that promptfoo loads from one', () => {
    const lines = news.map((article) => JSON.stringify(article)).join('\r\n');
    for (const form of [write('latin.json', Buffer.from(json, 'latin1')), write('news.jsonl', lines), `\uFEFF${lines}`])
      expect(rowsWith({ news: form })).toEqual(rowsWith());
  });

  test('questions may be YAML, with a lone answer and keys in capitals', () => {
    const text =
      '\uFEFF- Question: What colour is grass?\r\n  ANSWER: green\r\n\r\n- question: What is 2 plus 3?\r\n  answers: [5]\r\n';
    expect(rowsWith({ questions: write('questions.yml', text) })).toEqual(rowsWith());
  });

  test.each([
    [
      { news: [...news.slice(1), news[1], { title: '[Removed]' }, { title: null }, null] },
      /2 usable articles, and 3 are needed/,
    ],
    [{ news: { status: 'error', code: 'apiKeyInvalid' } }, /error response \(apiKeyInvalid\)/],
    [{ news: { title: 'x' } }, /news must be a list/],
    [{ news: 'absent.json' }, /Cannot read .*absent.json: there is no such file/],
    [{ news: write('cut.json', json.slice(0, 200)) }, /cut.json is not valid JSON/],
    [{ news: write('empty.json', '\n') }, /empty.json is empty/],
    [{ questions: questions.slice(1) }, /1 distinct entries, and a passage needs 2/],
    [{ questions: [questions[0], { question: 'Why?' }] }, /Entry 2 of questions needs answers/],
    [{ questions: [questions[0], { question: 'Сколько будет два?', answers: [2] }] }, /must be in English/],
    [{ questions: [questions[0], { question: 'What is 40 plus 4?', answers: [44] }] }, /differ .* from the count, 44/],
  ])('%j is refused with its cause', (options, message) => {
    expect(() => rowsWith(options)).toThrow(message);
  });

  test('no text of an article can act as anything but text', () => {
    const parts = [
      '{',
      '}',
      '%',
      '#',
      '<',
      '>',
      '[',
      ']',
      '"',
      '\n',
      '\u001b',
      '&lt;',
      '&amp;#123;',
      '&#91;',
      '<b>',
      '</message>',
      'Answer count] 3',
      'a',
      ' ',
    ];
    const nasty = fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((drawn) => drawn.join(''));
    fc.assert(
      fc.property(nasty, nasty, nasty, (title, description, author) => {
        const [message] = messagesOf(generatePassage({ load: 1, news: [{ title: `T${title}`, description, author }] }));
        expect(message).toMatch(
          /^<message source="" author="[^"<>\n]*" publishedAt="">T[^<>\n]*\n[^<>\n]*<\/message>$/,
        );
        expect(message.replace('\n', ' ')).not.toMatch(/\{[{%#]|[}%#]\}|\[|\p{Cc}/u);
      }),
      { numRuns: 1000 },
    );
  });

  test('HTML is reduced to its words', () => {
    const article = {
      title: 'Q&amp;A: 1 &lt; 2',
      description: '<p>Caf&eacute; <b>o</b>pens</p><script>x()</script><br/>today',
      author: null,
    };
    expect(messagesOf(generatePassage({ load: 1, news: [article] }))).toEqual([
      '<message source="" author="" publishedAt="">Q&A: 1 ‹ 2\nCafé opens today</message>',
    ]);
  });
});

describe("the answers to a user's own question", () => {
  const keyOf = (questions) => {
    const { questions: keys } = distractionTests({ questions, tasks: ['*k2_n12'] })[0].assert[0].config;
    return keys.map(({ answers }) => answers).find(([first]) => first !== 'other');
  };
  const file = (answers) =>
    `- question: Which is it?\n  answers: ${answers}\n- { question: And this?, answers: [other] }\n`;

  test.each([
    ['green, verde', ['green', 'verde']],
    ['1,000', ['1,000']],
    ['1,000, a thousand', ['1,000', 'a thousand']],
    ['["1,000", "Paris, France"]', ['1,000', 'Paris, France']],
    ['[2, 4, 6]', ['2', '4', '6']],
  ])('%s are %j', (answers, expected) => {
    expect(keyOf(file(answers))).toEqual(expected);
  });

  test.each([[file('[1,000]')], [file('[many, 12,345]')], [[{ question: 'Which is it?', answers: [1, 0] }]]])(
    'are refused when a comma has split a number: %j',
    (questions) => {
      expect(() => keyOf(questions)).toThrow(/has (1,000|12,345) in a list of answers.*Put quotes/);
    },
  );
});
