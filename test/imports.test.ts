// Holds every import to the layout in docs/development.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { SUITES } from '../suites/list.js';
import tsconfig from '../tsconfig.json';
import { ROOT } from './support/project.js';

/** A folder imports only from the layers before its own, and from its own layer where that makes no cycle. */
const LAYERS = [
  ['core'],
  ['host', 'network'],
  ['generators'],
  ['assertions'],
  ['providers'],
  ['suites'],
  ['audit', 'kaggle', 'news', 'report', 'setup', 'show', 'span', 'stress'],
  ['cli', 'index'],
  ['bench', 'scripts'],
];
const BARRED = [
  [/^providers\/baseline\//, /^(?!providers\/baseline\/)/, 'the baselines share no code with what they test'],
  [
    /^(report|span)\//,
    /^(generators|providers|suites|kaggle|assertions\/(geometry|distraction))\//,
    'it is handed its suites',
  ],
];

const topOf = (file) => file.split(/[/.]/)[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(topOf(file)));

/** Each relative import, static or not, as a pair of files. */
const importsIn = (sources) =>
  Object.entries(sources).flatMap(([file, text]) =>
    [...text.matchAll(/\b(?:from|import)\s*\(?\s*'(\.[^']*|promptfoo-attention)'/g)]
      .filter(([, path]) => path.startsWith('.') || file.startsWith('providers/baseline/'))
      .map(([, path]) => [file, path.startsWith('.') ? posix.join(posix.dirname(file), path) : 'index.js']),
  );

function againstTheArrows(sources) {
  return importsIn(sources).flatMap(([from, to]) => {
    const isUpward = layerOf(from) < layerOf(to) || layerOf(from) < 0 || layerOf(to) < 0;
    const why = isUpward ? 'it is no lower in LAYERS' : BARRED.find(([a, b]) => a.test(from) && b.test(to))?.[2];
    return why ? `${from} imports ${to}, but ${why}` : [];
  });
}

/** The folders that reach themselves through their siblings, at any depth. */
function inCycles(sources) {
  const next = new Map();
  for (const pair of importsIn(sources)) {
    const [from, to] = pair.map((file) => file.split('/').slice(0, -1));
    const depth = from.findIndex((name, at) => name !== to[at]) + 1;
    if (depth === 0 || depth > to.length) continue;
    const [a, b] = [from, to].map((folders) => folders.slice(0, depth).join('/'));
    next.set(a, [...(next.get(a) ?? []), b]);
  }
  return [...next.keys()].filter((start) => {
    const reached = new Set(next.get(start));
    for (const folder of reached) for (const further of next.get(folder) ?? []) reached.add(further);
    return reached.has(start);
  });
}

const SOURCES = Object.fromEntries(
  tsconfig.include
    .flatMap((top) =>
      top.endsWith('.ts') ? top : readdirSync(`${ROOT}/${top}`, { recursive: true }).map((name) => `${top}/${name}`),
    )
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file, readFileSync(`${ROOT}/${file}`, 'utf8')]),
);

test('every import points down', () => {
  expect(importsIn(SOURCES).length).toBeGreaterThan(500);
  expect(againstTheArrows(SOURCES)).toEqual([]);
});

test.each([
  ['core/row.ts', "import type { X } from '../report/build-report.js';"],
  ['generators/geometry/ask.ts', "export { x } from '../../assertions/call.js';"],
  ['report/build-report.ts', "const { x } = await import('../kaggle/run-file.js');"],
  ['engine/policies/span-search.ts', "import '../suites/list.js';"],
  ['providers/baseline/play.ts', "import { x } from '../../core/random.js';"],
  ['providers/baseline/play.ts', "import { x } from 'promptfoo-attention';"],
  ['unlisted/new.ts', "import { x } from '../core/random.js';"],
])('%s may not have: %s', (file, line) => {
  expect(againstTheArrows({ [file]: line })).toHaveLength(1);
});

test('no folders import each other in a cycle', () => {
  expect(inCycles(SOURCES)).toEqual([]);
  const planted = (file, path) => inCycles({ ...SOURCES, [file]: `import '${path}';` });
  expect(planted('report/new.ts', '../setup/init.js')).toEqual(expect.arrayContaining(['report', 'setup', 'kaggle']));
  expect(planted('report/stats/new.ts', '../formats/csv.js').sort()).toEqual(['report/formats', 'report/stats']);
});

test('nothing in core, report or span names a suite or an axis, but the adapter for released rows', () => {
  // Some axes have the name of a common word, which counts only as a string of its own.
  const spelled = (name) => (['length', 'links', 'moves', 'swaps'].includes(name) ? `['"]${name}['"_]` : name);
  const names = new RegExp(
    SUITES.flatMap(({ name, axes }) => [name, ...Object.keys(axes)].map(spelled)).join('|'),
    'i',
  );
  const naming = Object.keys(SOURCES).filter((file) => /^(core|report|span)\//.test(file) && names.test(SOURCES[file]));
  expect(naming).toEqual(['analysis/read/released-rows.ts']);
});
