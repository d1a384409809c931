import { expect, test } from 'vitest';
import { attentionTests, geometryTests } from '../../index.js';
import { auditSections } from '../../suites/audit/sections.js';
import { bestNoiseRule } from '../../suites/geometry/noise-rules.js';
import { readGeometryRow } from '../../suites/geometry/row-checks.js';
import { auditOf } from '../support/audit.js';

/** The faults found after `plant` has changed the last row of a task. */
function faultsAfter(task, plant, options = {}) {
  const rows = attentionTests({ tasks: [task], samples: 2, ...options });
  const row = rows.at(-1);
  plant(row, row.metadata.suite === 'geometry' ? readGeometryRow(row) : undefined, rows);
  const outcome = auditOf(rows, options);
  const { title, notes } = auditSections(outcome).at(-1);
  expect(title).toMatch(/^FAIL/);
  expect(notes.join('\n')).toContain(`${row.metadata.task}.`);
  return outcome.ledger.faults
    .map(({ row: id, text }) => `${id === row.metadata.id ? 'this row' : id}: ${text}`)
    .join('\n');
}

const edit = (row, from, to) => {
  row.vars.prompt = row.vars.prompt.replace(from, to);
};
const setLine = (row, read, line, text) => edit(row, read.lines[line - 1], text);
const offset = (name, from, by) => `Point ${name} is at offset ${by} from Point ${from}.`;

test('catches a key that is wrong by a hair', () => {
  expect(faultsAfter('sustained_short', (row) => (row.assert[0].config.queries[1].key[2] += 0.001))).toMatch(
    /this row: 1\. Key's distance.*q_002/,
  );
});

test('catches an idle transform', () => {
  const plant = (row, { chain }) =>
    edit(row, '[Query q_001]', `Translate Point ${chain[0].name} by (0.0, 0.0, 0.0).\n[Query q_001]`);
  expect(faultsAfter('shifting_medium', plant)).toMatch(/this row: 4\. Effect of deleting one transform: 0\.00/);
});

test('catches a noise point that matters, even when the keys agree with the prompt', () => {
  const plant = (row, read) => {
    const deepest = read.chain.at(-1);
    const noise = read.noise.find(({ line }) => line < deepest.line);
    setLine(
      row,
      read,
      deepest.line,
      `Point ${deepest.name} is the midpoint of Point ${deepest.parents[0]} and Point ${noise.name}.`,
    );
    row.assert[0].config.queries[2].key = readGeometryRow(row).played[2].answer;
  };
  const faults = faultsAfter('selective_long', plant);
  expect(faults).toMatch(/this row: 2\. Chain points, noise lines or transforms off the stated load/);
  expect(faults).not.toMatch(/Key's distance/);
});

test.each([
  [
    'a transform that lists noise',
    'shifting_short',
    (row, { noise }) =>
      edit(row, '[Query q_001]', `Translate Point ${noise[0].name} by (1.0, 0.0, 0.0).\n[Query q_001]`),
    /3\. Change in a key/,
  ],
  [
    'a step that is not needed',
    'sustained_short',
    (row, read) =>
      setLine(row, read, read.chain[1].line, offset(read.chain[1].name, read.chain[0].name, '(0.1, 0.0, 0.0)')),
    /3\. A row's steps/,
  ],
  [
    'targets that nearly meet',
    'selective_short',
    (row, read) =>
      setLine(row, read, read.chain[4].line, offset(read.chain[4].name, read.chain[3].name, '(1.0, 0.0, 0.0)')),
    /5\. Distance between two targets: 1\.00/,
  ],
  [
    'a target at the origin',
    'selective_short',
    (row) => edit(row, /Point \w+\?$/, 'Point O?'),
    /5\. A target's distance from the origin: 0\.00/,
  ],
  [
    'a core that changes',
    'selective_short',
    (row, read) => setLine(row, read, read.chain[0].line, offset(read.chain[0].name, 'O', '(9.0, 9.0, 9.0)')),
    /2\. Lines or keys/,
  ],
  [
    'a negative zero',
    'selective_short',
    (row, read) => setLine(row, read, read.noise[0].line, offset(read.noise[0].name, 'O', '(9.0, -0.0, 9.0)')),
    /1\. Lines that are malformed/,
  ],
  [
    'a line through one point',
    'selective_short',
    (row, read) =>
      setLine(
        row,
        read,
        read.noise[0].line,
        `Point ${read.noise[0].name} is the projection of Point O onto the line through Point O and Point O.`,
      ),
    /1\. Distance between the two points of a line/,
  ],
  [
    'transforms that move nothing else',
    'shifting_short',
    (row, { chain }) =>
      edit(
        row,
        /^(Rotate|Translate|Reflect|Scale) .*\n([\s\S]*?)(?=\[Query)/m,
        `$2Translate Point ${chain[5].name} by (9.0, 0.0, 0.0).\n`,
      ),
    /4\. Effect of skipping all[\s\S]*4\. Effect of moving only/,
  ],
  [
    'a miscounted passage',
    'distraction_k4_n12',
    (row) => row.assert[0].config.count++,
    /this row: Distraction: answers where the key/,
  ],
  [
    'a wrong answer to a question',
    'distraction_k4_n12',
    (row) => (row.assert[0].config.questions[1].answers = ['44']),
    /answers where the key[\s\S]*answers that equal another/,
  ],
  [
    'a missing message',
    'distraction_k2_n24',
    (row) => edit(row, /<message [^<]*<\/message> /, ''),
    /messages missing.*23 sound ones/,
  ],
  [
    'a stray stop line',
    'distraction_k2_n24',
    (row) => edit(row, /$/, ' Please stop counting!'),
    /stop lines.*2 stop lines/,
  ],
])('catches %s', (_name, task, plant, fault) => {
  expect(faultsAfter(task, plant)).toMatch(fault);
});

test('catches a right label that favours one place', () => {
  const rightFirst = (_row, _read, rows) => {
    for (const row of rows) {
      const [{ points, key }] = row.assert[0].config.queries;
      edit(row, /closer to .*\?/, `closer to Point ${key} or Point ${points.slice(1).find((name) => name !== key)}?`);
    }
  };
  expect(faultsAfter('sustained_short', rightFirst, { queries: ['closer'] })).toMatch(/5\. Gap between the counts/);
});

test('catches a type that never appears, and a varied count that does not vary', () => {
  const faults = (rows, options) =>
    auditOf(rows, options)
      .ledger.faults.map(({ text }) => text)
      .join('\n');
  expect(faults(geometryTests({ samples: 6, transformTypes: ['rotation', 'scaling', 'translation'] }), {})).toMatch(
    /never appear.*reflection/,
  );
  expect(faults(attentionTests({ samples: 5, tasks: ['*k2_n12'] }), { counts: 'varied' })).toMatch(
    /one varied count: 100%/,
  );
});

test('the noise rules find a name that gives the noise away', () => {
  const rows = geometryTests({ tasks: ['selective_medium'], samples: 20 });
  for (const row of rows)
    for (const { name } of readGeometryRow(row).noise) edit(row, new RegExp(`Point ${name}\\b`, 'g'), `Point ${name}7`);
  expect(bestNoiseRule(rows.map(readGeometryRow))).toEqual({ feature: "name's number", accuracy: expect.closeTo(1) });
});
