// Runs the commands of the docs as a reader would, and holds each page to the output that it shows.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { load } from 'js-yaml';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { repeatedP } from '../../stats/looks.js';
import { SEARCH_LOOKS, searchZ } from '../../stats/span-looks.js';
import { normalTail } from '../../stats/student.js';
import { exampleProject } from '../support/examples.js';
import { baseline, ROOT } from '../support/project.js';
import { stressed } from '../support/stress.js';

const PAGES = [
  'README.md',
  ...readdirSync(`${ROOT}/docs`).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const tokensOf = (page) => marked.lexer(readFileSync(join(ROOT, page), 'utf8')).filter(({ type }) => type !== 'space');

/** Each `sh` block's lines, and the `text` block that directly follows it, if one does. */
const scriptsIn = (page) =>
  tokensOf(page).flatMap(({ lang, text }, at, all) =>
    lang === 'sh'
      ? { lines: text.split('\n'), output: all[at + 1]?.lang === 'text' ? all[at + 1].text : undefined }
      : [],
  );

/** These need a service. The tests of `news`, of Kaggle and of installing run them against one. */
const NEEDS_SERVICE = /attention news |^kaggle |report runs |^npm install/;
/** The commands that the docs show failing. */
const EXIT_CODES = { 'npx promptfoo-attention stress --max-drop documents=0.1': 1 };

const benchmarkConfig = (name) => (folder) =>
  folder.configure({ providers: [baseline('solver')], options: { samples: 1, tasks: ['*_short'] } }, name);

/** For the pages that leave it to the reader: the folder of each block, and the files that it takes for granted. */
const SETTINGS = {
  'README.md': {
    folders: ['examples/support', 'examples/empty'],
    prepare: [(folder) => folder.write('examples/empty/.keep', '')],
  },
  'docs/own-suite.md': { folders: ['examples/own-suite'] },
  'docs/options.md': { prepare: [benchmarkConfig('pilot.yaml'), benchmarkConfig()] },
  'docs/span.md': { prepare: [benchmarkConfig()] },
};

const hasCommands = (page) => scriptsIn(page).some(({ lines }) => lines.some((line) => !NEEDS_SERVICE.test(line)));

test.each(PAGES.filter(hasCommands))('the commands of %s work, and print what it shows', async (page) => {
  const folder = await exampleProject({ examples: 'examples', results: 'results' });
  const { folders = [], prepare = [] } = SETTINGS[page] ?? {};
  for (const step of prepare) step(folder);
  let cwd = '.';
  for (const [at, { lines, output }] of scriptsIn(page).entries()) {
    cwd = folders[at] ?? cwd;
    let printed = '';
    for (const line of lines.filter((each) => !NEEDS_SERVICE.test(each))) {
      if (line.startsWith('cd ')) cwd = line.slice(3);
      else {
        const { code, stdout, all } = await folder.shell(line, {}, cwd);
        expect(code, `${line}\n${all}`).toBe(EXIT_CODES[line] ?? 0);
        printed += stdout;
      }
    }
    if (output !== undefined) expect(printed.trim()).toBe(output);
  }
});

test.each([
  ['rag', 'documents'],
  ['chat', 'turns'],
  ['agents', 'tools'],
])('the config on the %s page gets the axis %s with no flag', async (name, axis) => {
  const folder = await exampleProject({});
  folder.write('promptfooconfig.yaml', tokensOf(`docs/${name}.md`).find(({ lang }) => lang === 'yaml').text);
  folder.write('returns.md', 'You may return a bicycle within 45 days of delivery. It must be unused, and in its box.');
  const agent = load(readFileSync(`${ROOT}/examples/agent/promptfooconfig.yaml`, 'utf8'));
  folder.write('tools.yaml', agent.providers[0].config.tools);
  const { code, all } = await folder.cli('stress', '--preview');
  expect(code, all).toBe(0);
  expect(all).toMatch(new RegExp(`Chose ${axis}\\b`));
});

test('every link in the docs leads to a file and a heading', () => {
  const anchorOf = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [...PAGES, 'CHANGELOG.md'].flatMap((page) => {
    const links = [];
    marked.walkTokens(tokensOf(page), ({ href }) => void (href && !href.startsWith('http') && links.push(href)));
    return links.filter((href) => {
      const [file, anchor] = href.split('#');
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return true;
      return anchor && !tokensOf(target).some((token) => token.type === 'heading' && anchorOf(token) === anchor);
    });
  });
  expect(broken).toEqual([]);
});

test('options.md gives `position` to the suites whose rows have one, and span.md the level that the gate assumes', async () => {
  const textOf = (page) => readFileSync(`${ROOT}/docs/${page}`, 'utf8');
  const rows = [...attentionTests({ samples: 1 }), ...trackingTests({ samples: 1 })].map(({ metadata }) => metadata);
  const { rows: ownRows } = await stressed({ loads: [300] });
  const having = new Set([...rows, ...ownRows].filter(({ position }) => position).map(({ suite }) => suite));
  const [line] = /^\| `position` .*/m.exec(textOf('options.md'));
  expect(new Set(line.match(/(?<=\bIn )\w+/g))).toEqual(having);

  // An interval's end lies searchZ() errors from its span. Over all of a search's looks, each side misses this often.
  const level = 1 - 2 * repeatedP(normalTail(searchZ()), SEARCH_LOOKS);
  expect(textOf('span.md')).toContain(`the ${Math.round(100 * level)}% that the gate assumes`);
});
