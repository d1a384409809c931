import { describe, expect, test } from 'vitest';
import { rebuildRow } from '../../analysis/read/find-row.js';
import { generate } from '../../core/rows.js';
import { runOf } from '../../core/run.js';
import { areNear } from '../../generators/tracking/names.js';
import { attentionTests, gradeTracking, trackingTests } from '../../index.js';
import { auditRows, loadChecks } from '../../suites/audit/audit.js';
import { geometry } from '../../suites/geometry.js';
import { workedSolution } from '../../suites/show/worked-solution.js';
import { tracking } from '../../suites/tracking.js';

const rowAt = (axis, load, options = {}) => trackingTests({ axis, loads: [load], samples: 1, ...options })[0];
const listOf = ({ vars }) => vars.prompt.split('\n\n')[1].split('\n');
const queriesOf = ({ assert }) => assert[0].config.queries;

test('the default run is nine tasks of two loads and ten samples, and no released call has them', () => {
  const rows = trackingTests();
  expect(rows).toHaveLength(180);
  expect([...new Set(rows.map(({ metadata: { task, load } }) => `${task} ${load}`))].join()).toBe(
    'lookalikes_short 0,lookalikes_short 2,lookalikes_medium 8,lookalikes_medium 32,lookalikes_long 128,lookalikes_long 512,' +
      'links_short 1,links_short 2,links_medium 4,links_medium 8,links_long 16,links_long 32,' +
      'moves_short 0,moves_short 1,moves_medium 4,moves_medium 16,moves_long 64,moves_long 256',
  );
  expect(() => attentionTests({ tasks: ['links_*'] })).toThrow('matches no task');
});

test('the lightest row is the wording and one line', () => {
  const row = rowAt('lookalikes', 0);
  const [{ point, key }] = queriesOf(row);
  expect(row.vars.prompt).toBe(
    `Read the list, which is in time order, and look up one point.\n\nPoint ${point} is at (${key[0]}, ${key[1]}).\n\n` +
      `Question: What are the latest coordinates of Point ${point}? Copy them from the list, and write nothing else.`,
  );
});

test.each([
  ['lookalikes', 32, 1, 33],
  ['lookalikes', 32, 8, 40],
  ['links', 4, 1, 24],
  ['links', 4, 8, 32],
  ['moves', 16, 1, 68],
  ['moves', 16, 8, 153],
  ['swaps', 10, 1, 34],
  ['length', 0, 1, 8],
])('%s at load %i with %i queries has %i lines', (axis, load, queries, lines) => {
  expect(listOf(rowAt(axis, load, { queries }))).toHaveLength(lines);
});

test.each([
  ['KB372', 'KB732', true],
  ['KB372', 'KC372', true],
  ['KB372', 'BK372', true],
  ['KB372', 'KB273', false],
  ['KB372', 'KC373', false],
  ['KB372', 'KB372', false],
])('%s is near %s: %s', (a, b, near) => {
  expect(areNear(a, b)).toBe(near);
});

test('the asked name has no more near names than the others have', () => {
  const rows = trackingTests({ axis: 'lookalikes', loads: [32], samples: 200 });
  const leads = rows.map((row) => {
    const names = listOf(row).map((line) => line.slice(6, 11));
    const near = (name) => names.filter((other) => areNear(name, other)).length;
    return near(queriesOf(row)[0].point) - names.reduce((total, name) => total + near(name), 0) / names.length;
  });
  expect(Math.abs(leads.reduce((a, b) => a + b) / leads.length)).toBeLessThan(0.3);
});

test('a length row has four characters of filler for a token, with its answer in its fifth', () => {
  for (const row of trackingTests({ axis: 'length', loads: [20_000], samples: 5 })) {
    const list = listOf(row).join('\n');
    const fifth = (5 * list.indexOf(`Point ${queriesOf(row)[0].point}`)) / list.length;
    expect(Math.abs(list.length - 80_000 - 8 * 30)).toBeLessThan(60);
    expect(
      Math.abs(['start', 'early', 'middle', 'late', 'end'].indexOf(row.metadata.position) + 0.5 - fifth),
    ).toBeLessThan(0.6);
  }
});

test('on moves, another point moves last, and stopping first does not mark the asked point', () => {
  const ranks = trackingTests({ axis: 'moves', loads: [16], samples: 300 }).map((row) => {
    const lastFirst = [
      ...new Set(
        listOf(row)
          .map((line) => line.slice(6, 11))
          .reverse(),
      ),
    ];
    return lastFirst.indexOf(queriesOf(row)[0].point);
  });
  const counts = [0, 1, 2, 3].map((rank) => ranks.filter((each) => each === rank).length);
  expect([counts[0], Math.min(...counts.slice(1)) > 80]).toEqual([0, true]);
});

test.each([8, 512])('a chat of load %i has the lines and the key of the text', (load) => {
  const [text, chat] = ['text', 'chat'].map((form) => rowAt('lookalikes', load, { form }));
  const turns = JSON.parse(chat.vars.prompt);
  const said = (role) => turns.filter((turn) => turn.role === role).map(({ content }) => content);
  expect(turns.map(({ role }) => role[0]).join('')).toBe(`${'ua'.repeat(Math.min(100, load + 1))}u`);
  expect(said('user').join('\n')).toBe(text.vars.prompt.replace('\n\nQuestion', '\nQuestion'));
  expect([new Set(said('assistant')), queriesOf(chat)]).toEqual([new Set(['Noted.']), queriesOf(text)]);
  expect(chat.metadata.variant).toBe('form=chat');
});

test.each([
  [{ queries: 21 }, 'queries must be the points to ask about, from 1 to 20, not 21'],
  [{ form: 'chats' }, 'Did you mean "chat"?'],
  [{ axis: 'links', loads: [0] }, 'must be from 1 to 2048, not 0'],
  [{ axis: 'length', loads: [1_000_001] }, 'from 0 to 1000000'],
  [{ axis: 'length', loads: [1_000_000], samples: 200 }, /about 801 MB of prompts.*shard/],
  [{ axis: 'moves', loads: [10_000], queries: 20, samples: 100 }, 'MB of prompts'],
])('%j is refused', (options, message) => {
  expect(() => trackingTests(options)).toThrow(message);
});

test('an option that two suites have is refused for both at once', () => {
  expect(() => generate('generate', [geometry, tracking], { queries: 3 })).toThrow(
    'queries must be given to one suite at a time, since geometry and tracking each have their own',
  );
  expect(generate('generate', [geometry, tracking], { samples: 1 })).toHaveLength(36);
});

describe('slips', () => {
  const reasonFor = (lines, key, reply) => {
    const config = { queries: [{ id: 'q_001', point: 'KB372', key }] };
    const { reason, metadata } = gradeTracking(reply, {
      config,
      vars: { prompt: `Read the list.\n\n${lines.join('\n')}` },
    });
    return [metadata.queries[0].slip, reason];
  };
  const MOVES = [
    'Point KB372 is at (412, 87).',
    'Point KB732 is at (903, 256).',
    'Point MM100 is at (11, 12).',
    'Point KB372 moves to (20, 30).',
    'Point KB372 moves to (55, 630).',
    'Point KB732 moves to (318, 774).',
  ];
  test.each([
    ['(20, 30)', 'stale', 'said (20, 30), key (55, 630) [gave its place of 1 move back, from line 6'],
    ['(412, 87)', 'stale', '2 moves back, from line 3'],
    ['(318, 774)', 'lookalike', 'KB732, a near name, from line 8'],
    ['(903, 256)', 'lookalike', 'from line 4'],
    ['(11, 12)', 'other-point', 'MM100, from line 5'],
    ['(55, 631)', 'invented', 'nowhere in the prompt'],
  ])('%s is %s', (reply, slip, words) => {
    expect(reasonFor(MOVES, [55, 630], reply)).toEqual([slip, expect.stringContaining(words)]);
  });

  test('after swaps, a place belongs to the point that has it at the end', () => {
    const lines = [
      ...MOVES.slice(0, 3),
      'Point KB732 and Point MM100 swap places.',
      'Point TT200 is at (1, 2).',
      'Point TT200 and Point KB372 swap places.',
    ];
    const slips = ['(412, 87)', '(11, 12)', '(903, 256)'].map((reply) => reasonFor(lines, [1, 2], reply)[0]);
    expect(slips).toEqual(['stale', 'lookalike', 'other-point']);
  });
});

test('show finds a chat row by its id, and lists only the lines of its chain', async () => {
  const row = rowAt('links', 3, { form: 'chat' });
  const solution = await workedSolution(rebuildRow([tracking], row.metadata.id, {}), [tracking]);
  const steps = solution.split('WORKED SOLUTION')[1].match(/^ +\d+ {2}Point .*/gm);
  const [{ point, key }] = queriesOf(row);
  expect(solution).toContain('[assistant]\nNoted.');
  expect(steps).toEqual([
    expect.stringContaining(`Point ${point} is at the same`),
    expect.stringContaining('same place'),
    expect.stringContaining(`(${key.join(', ')})`),
  ]);
});

describe('the audit finds a planted fault', async () => {
  const checks = await loadChecks([tracking]);
  const faultsAfter = (options, change) => {
    const rows = trackingTests(options).map((row) => {
      const [head, , tail] = row.vars.prompt.split('\n\n');
      const lines = change(listOf(row), queriesOf(row)[0], row);
      return { ...row, vars: { prompt: [head, lines.join('\n'), tail].join('\n\n') } };
    });
    return auditRows(rows, runOf([tracking], {}), checks)
      .ledger.faults.map(({ text }) => text)
      .join('\n');
  };
  const LOOKALIKES = { axis: 'lookalikes', loads: [32] };
  const answerLast = (lines, { point }) => lines.toSorted((a, b) => a.includes(point) - b.includes(point));
  test.each([
    ['appear twice', LOOKALIKES, (lines) => lines.map((line) => line.replace(/\(.*\)/, '(1, 2)'))],
    ['does not have its load', LOOKALIKES, (lines) => [...lines, 'Point MM100 is at (1, 2).']],
    ['outside their position', LOOKALIKES, answerLast],
    ['luck does as well', LOOKALIKES, answerLast],
    ["the solver's answers", LOOKALIKES, (lines, { key }) => lines.map((line) => line.replace(`(${key[0]},`, '(1,'))],
    [
      'first or last mention',
      { axis: 'moves', loads: [4] },
      (lines) =>
        lines
          .toReversed()
          .toSorted((a, b) => b.includes('is at') - a.includes('is at'))
          .slice(4),
    ],
  ])('%s', (words, options, change) => {
    expect(faultsAfter(options, (lines) => lines)).toBe('');
    expect(faultsAfter(options, change)).toContain(words);
  });
});
