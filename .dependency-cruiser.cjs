// The import rules of docs/development.md. `npm run lint` checks them, for types and dynamic imports too.

/** Every folder of source, with sub-folders listed apart. A file imports only from its own folder and those above it. */
const FOLDERS = [
  'core',
  'core/io',
  'stats',
  'promptfoo',
  'promptfoo/tools',
  'promptfoo/messages',
  'generators',
  'generators/geometry',
  'generators/distraction',
  'generators/tracking',
  'assertions/reading',
  'assertions',
  'assertions/geometry',
  'assertions/distraction',
  'assertions/tracking',
  'providers/baseline',
  'providers/kaggle',
  'suites/audit',
  'suites/show',
  'suites/geometry',
  'suites/distraction',
  'suites/tracking',
  'suites',
  'analysis/read',
  'analysis',
  'analysis/gate',
  'engine/policies',
  'engine/journal',
  'engine/calls',
  'engine',
  'stress/sources',
  'stress/tools',
  'stress/axes',
  'stress',
  'explain/remedies',
  'explain',
  'report/wording',
  'report/sections',
  'report/findings',
  'report/html',
  'report/formats',
  'report',
  'kaggle',
  'news',
  'cli/setup',
  'cli/span',
  'cli/check',
  'cli',
  '.',
  'tools/build',
  'tools/bench',
];

const filesIn = (folder) => (folder === '.' ? '^[^/]+\\.ts$' : `^${folder}/[^/]+$`);
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...FOLDERS.slice(0, -1).map((folder, at) =>
      rule(
        `${folder} imports only from the folders above it`,
        { path: filesIn(folder) },
        { path: FOLDERS.slice(at + 1).map(filesIn) },
      ),
    ),
    rule('every folder has a place in FOLDERS', { pathNot: FOLDERS.map(filesIn) }, {}),
    rule('every import is found', {}, { couldNotResolve: true, path: '^\\.' }),
    rule(
      'the baselines share no code with what they test',
      { path: '^providers/baseline/' },
      { path: ['\\.ts$', '^promptfoo-attention$'], pathNot: '^providers/baseline/' },
    ),
    rule(
      'analysis, engine and report are handed their suites',
      { path: '^(analysis|engine|report)/' },
      { path: '^(generators|providers|suites|stress|explain|assertions/(geometry|distraction|tracking))/' },
    ),
  ],
  options: {
    // Its other parser needs the API of TypeScript 6 or earlier.
    parser: 'swc',
    exclude: '^(node_modules|dist|test|examples|\\.[^./])',
  },
};
