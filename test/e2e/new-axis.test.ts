// An axis is one file and one line in a list. This adds one to a copy of the source, and builds that.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import tsconfig from '../../tsconfig.json';
import { application, profilesIn } from '../support/applications.js';
import { project, ROOT } from '../support/project.js';
import { lockerTests } from '../support/stress.js';

const AXIS = `import type { StressAxis } from './axis.js';

export const rules: StressAxis<string> = {
  name: 'rules',
  unit: 'rules',
  sizeOf: () => 1,
  positions: ['above', 'below'],
  changes: 'prompt',
  candidates: () => () =>
    function* () {
      for (let at = 1; ; at++) yield { id: 'rule ' + at, value: 'Rule ' + at + ': be kind.', tokens: 7 };
    },
  apply({ vars, prompt }, { items, position }) {
    const list = items.map(({ value }) => value).join('\\n');
    return { vars, prompt: position === 'above' ? list + '\\n' + prompt : prompt + '\\n' + list };
  },
};
`;

test('a toy axis runs, reports, gates and shows its rows, with no other edit', async () => {
  const copy = project({ linked: false });
  for (const name of [...tsconfig.include, 'package.json'])
    cpSync(`${ROOT}/${name}`, copy.path(name), { recursive: true });
  symlinkSync(`${ROOT}/node_modules`, copy.path('node_modules'));
  copy.write('stress/axes/rules.ts', AXIS);
  copy.write(
    'stress/axes/list.ts',
    `import { rules } from './rules.js';\n${copy.read('stress/axes/list.ts').replace(/\];\s*$/, ', rules];')}`,
  );
  execFileSync(process.execPath, [`${ROOT}/dist/tools/build/bundle.js`], { cwd: copy.folder });

  // It loses its answer when ten rules or more come after the question.
  const app = await application(
    { m: ({ code, text }) => (/\?\n[\s\S]*Rule 10:/.test(text) ? 'No idea' : code) },
    { tests: lockerTests(6) },
  );
  rmSync(app.path('node_modules/promptfoo-attention'));
  symlinkSync(copy.folder, app.path('node_modules/promptfoo-attention'));
  const run = await app.cli('stress', '--axis', 'rules', '--loads', '3,12');
  expect(run.stdout, run.all).toContain('m, rules: held at 3, broke at 12 rules');

  // The commands below are the unchanged product's, which has never heard of this axis.
  await app.cli('snapshot', 'stress.json', '--out', 'kept.json');
  for (const file of ['stress.json', 'kept.json']) {
    expect((await profilesIn(app, file)).m.positions.rules).toMatchObject([
      { position: 'above', score: 1 },
      { position: 'below', score: 0.5 },
    ]);
    expect((await app.cli('check', file, '--max-drop', 'rules=0.1')).code).toBe(1);
  }

  const { testCase } = app.json('stress.json').results.results.find(({ success }) => !success);
  expect((await app.spawn('show', testCase.metadata.id, '--from', 'stress.json')).stdout).toMatch(
    /\?\nRule 1: be kind.[\s\S]*ADDED: 12 items/,
  );
});
