import { expect, test } from 'vitest';
import { cutsVar } from '../../stress/sources/var-transform.js';
import { project } from '../support/project.js';

test.each([
  ['({ ...vars, context: vars.context.slice(0, 2000) })', true],
  ["({ context: vars['context'].trim().substring(0, LIMIT) })", true],
  ['({ context: truncateTokens(vars.context, 500) })', true],
  ['({ context: vars.context.trim() })', false],
  ['({ context: search(vars.question).slice(0, 3).join() })', false],
  ['({ question: vars.question.slice(0, 80) })', false],
  [undefined, false],
])('%s cuts the context: %s', (transform, cuts) => {
  expect(cutsVar(transform, 'context', '.')).toBe(cuts);
});

test('a transform is read from its file', () => {
  const folder = project({ linked: false });
  folder.write('fit.py', 'def fit(vars, _):\n    return {"context": vars["context"][:2000]}\n');
  expect(cutsVar('file://fit.py:fit', 'context', folder.folder)).toBe(true);
});
