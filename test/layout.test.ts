// Holds the source to the layout in docs/development.md. `npm run lint` checks its imports.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { groupBy, sum } from '../core/groups.js';
import { STRESS_AXES } from '../stress/axes/list.js';
import { SUITES } from '../suites/list.js';
import tsconfig from '../tsconfig.json';
import { project, ROOT } from './support/project.js';

const patterns = tsconfig.include.map((top) => (top.endsWith('.ts') ? top : `${top}/**/*.ts`));
const SOURCES = globSync(patterns, { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(`${ROOT}/${path}`, 'utf8'),
}));

test('the import rules refuse each kind of import that they bar', () => {
  const barred = {
    'core/type.ts': "import type { X } from '../report/low.js';",
    'core/dynamic.ts': "export const load = () => import('../report/low.js');",
    'report/wording/parent.ts': "export { x } from '../low.js';",
    'engine/suite.ts': "import '../suites/low.js';",
    'providers/baseline/shared.ts': "import '../../core/low.js';",
    'providers/baseline/self.ts': "import 'promptfoo-attention';",
    'unlisted/new.ts': "import '../core/low.js';",
  };
  const allowed = { 'core/low.ts': '', 'suites/low.ts': '', 'report/low.ts': "import '../core/low.js';" };
  const { folder, write } = project({ linked: false });
  for (const [path, text] of Object.entries({ ...barred, ...allowed })) write(path, text);
  const args = ['.', '--config', `${ROOT}/.dependency-cruiser.cjs`, '--output-type', 'json'];
  const { stdout } = spawnSync(`${ROOT}/node_modules/.bin/depcruise`, args, { cwd: folder });
  const refused = JSON.parse(stdout).summary.violations.map(({ from }) => from);
  expect(refused.sort()).toEqual(Object.keys(barred).sort());
});

test('no folder holds over a fifth of the source', () => {
  const linesIn = (files) => sum(files, ({ text }) => text.split('\n').length);
  for (const [folder, files] of groupBy(SOURCES, ({ path }) => path.split('/')[0]))
    expect(linesIn(files) / linesIn(SOURCES), folder).toBeLessThanOrEqual(0.2);
});

test('nothing in core, stats, analysis, engine or report names a suite or an axis, but the adapter for released rows', () => {
  // Some axes have the name of a common word, which counts only as a string of its own.
  const commonWords = ['length', 'links', 'moves', 'swaps', ...STRESS_AXES.map(({ name }) => name)];
  const spelled = (name) => (commonWords.includes(name) ? `['"]${name}['"_]` : name);
  const names = [
    ...SUITES.flatMap(({ name, axes }) => [name, ...Object.keys(axes)]),
    ...STRESS_AXES.map(({ name }) => name),
  ];
  const anyName = new RegExp(names.map(spelled).join('|'), 'i');
  // One of the causes that `explain` gives has the name of the axis `length`.
  const withoutCauses = (text) => text.replace("'crowding', 'length'", '');
  const naming = SOURCES.filter(
    ({ path, text }) => /^(core|stats|analysis|engine|report)\//.test(path) && anyName.test(withoutCauses(text)),
  );
  expect(naming.map(({ path }) => path)).toEqual(['analysis/read/released-rows.ts']);
});
