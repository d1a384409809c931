import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { project } from '../support/project.js';
import { REPLY_CASES, received } from '../support/reply-cases.js';
import { gradeByKey } from '../support/results.js';
import { runPython } from './python.js';

async function inPython(cases) {
  const { code, stdout, stderr } = await runPython(project({ linked: false }).folder, ['-m', 'grade_replies'], {
    input: JSON.stringify(cases),
  });
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

function inTypeScript(each) {
  const { score, queries } = gradeByKey(received(each), each.key);
  return { score, tiers: queries.map(({ tier }) => tier) };
}

async function disagreements(cases) {
  const theirs = await inPython(cases);
  return cases
    .map((each, at) => ({ ...each, ours: inTypeScript(each), theirs: theirs[at] }))
    .filter((each) => JSON.stringify(each.ours) !== JSON.stringify(each.theirs));
}

/** The score that docs/scoring.md gives for a case's expected tiers. */
function byHand({ key, tiers }) {
  const worth = tiers.map((tier) => ({ EXACT: 1, CLOSE: 0.7, APPROX: 0.3 })[tier] ?? 0);
  if (key.queries) return worth.reduce((total, each) => total + each) / worth.length;
  return 0.5 * worth[0] + 0.25 * worth[1] + 0.25 * worth[2];
}

test('the Python scorer passes every shared case', async () => {
  const grades = await inPython(REPLY_CASES);
  expect(REPLY_CASES.map(({ reply }, at) => [reply, grades[at].tiers])).toEqual(
    REPLY_CASES.map(({ reply, tiers }) => [reply, tiers]),
  );
  for (const each of [grades, REPLY_CASES.map(inTypeScript)])
    expect(each.map(({ score }) => score)).toEqual(REPLY_CASES.map((given) => expect.closeTo(byHand(given), 9)));
});

const oneOf = (...choices) => fc.constantFrom(...choices);
const JUNK = [
  ...'()[],;.-=/*|? \n\n',
  ' or ',
  ' not ',
  '√2',
  '\\frac{1}{2}',
  '<think>',
  '</think>',
  'Point A',
  ' 7 ',
  'é',
  '😀',
  '−',
  'x=',
  ' (1, 2, 3) ',
  '[Query q_002]',
];

function valueText(answer) {
  if (typeof answer === 'string')
    return oneOf(
      answer,
      `Point ${answer}`,
      answer.toLowerCase(),
      `**${answer}**.`,
      `${answer} or B`,
      `not ${answer}`,
      'a tie',
    );
  const off = oneOf(0, 0, 0, 0.3, 0.5, 1, 3, 20);
  if (typeof answer === 'number') {
    return off.chain((by) => {
      const value = +(answer + by).toFixed(2);
      return oneOf(
        `${value}`,
        `≈ ${value} units`,
        `\\boxed{${value}}`,
        `${value} (2 × 3)`,
        `1 + 2 = ${value}`,
        `${value}`.replace('.', ','),
        'twenty-two',
      );
    });
  }
  return off.chain((by) => {
    const parts = answer.map((value, axis) => (value + (axis === 0 ? by : 0)).toFixed(2));
    const list = parts.join(', ');
    const labelled = parts.map((part, axis) => `${'xyz'[axis]} = ${part}`).join(', ');
    const european = `(${parts.join('; ').replaceAll('.', ',')})`;
    return oneOf(
      `(${list})`,
      `[${list}]`,
      list,
      labelled,
      european,
      `$\\left(${parts.join(',\\; ')}\\right)$`,
      `（${list.replaceAll('-', '−')}）`,
      `(${parts[0]})`,
    );
  });
}

function replyTo(key) {
  const queries = key.queries ?? [
    { id: 'count', key: key.count },
    ...key.questions.map(({ answers: [answer] }, at) => ({ id: `q_${at + 1}`, key: +answer || answer })),
  ];
  const lines = queries.map(({ id, key: answer, points = ['Z'] }) => {
    const tags = [
      `[Answer ${id}] `,
      `**[Answer ${id}]**: `,
      `[answer ${id.toUpperCase()}]\n`,
      `"${id}": `,
      `[Query ${id}] So `,
      `| ${id} | `,
    ];
    return fc.tuple(
      oneOf(
        ...tags,
        ...tags.slice(0, 2),
        `Point ${points.at(-1)} is at `,
        `The distance ${points.join(' to ')} is `,
        '',
      ),
      valueText(answer),
    );
  });
  const edits = fc.array(fc.tuple(fc.nat(400), oneOf(...JUNK)), { maxLength: 3 });
  return fc.tuple(fc.tuple(...lines), edits, fc.nat(1500)).map(([pairs, inserts, cut]) => {
    let reply = pairs.map((pair) => pair.join('')).join('\n');
    for (const [at, junk] of inserts) reply = [...reply].toSpliced(at % reply.length, 0, junk).join('');
    return cut < reply.length
      ? { key, reply: [...reply].slice(0, cut).join(''), finishReason: 'length' }
      : { key, reply };
  });
}

test('the two scorers agree on 10,000 generated replies in mixed forms', async () => {
  const mixes = [
    {},
    { dim: 2, queries: ['position', 'distance', 'closer', 'farthest'] },
    { queries: ['distance'] },
    { queries: ['position'] },
  ];
  const keys = mixes.flatMap((options) =>
    attentionTests({ ...options, samples: 1 }).map(({ assert }) => assert[0].config),
  );
  const cases = fc.sample(oneOf(...keys).chain(replyTo), 10_000);
  expect(new Set(cases.flatMap((each) => inTypeScript(each).tiers)).size).toBe(5);
  expect((await disagreements(cases)).slice(0, 5)).toEqual([]);
});

test('they agree on 5,000 generated replies to tracking rows', async () => {
  const keys = [1, 1, 2, 3].map((queries, seed) => trackingTests({ queries, seed, samples: 1 })[0].assert[0].config);
  const replyFor = (key) => {
    const names = [...key.queries.map(({ point }) => point), 'MM100'];
    const leads = names.flatMap((name) => [
      `Point ${name} is at `,
      `Point ${name} moves to `,
      `So ${name} is now at `,
      `${name}: `,
    ]);
    const piece = fc.tuple(
      oneOf(...leads, '', '', 'from ', 'not ', 'Answer: ', ...key.queries.map(({ id }) => `[Answer ${id}] `)),
      oneOf(...key.queries.map((query) => query.key), [1, 2]).chain(valueText),
      oneOf('.\n', '. ', '\n', ', ', ' ', ...JUNK),
    );
    return fc
      .tuple(fc.array(piece, { minLength: 1, maxLength: 4 }), oneOf(undefined, undefined, 'length'))
      .map(([pieces, finishReason]) => ({ key, reply: pieces.flat().join(''), finishReason }));
  };
  const cases = fc.sample(oneOf(...keys).chain(replyFor), 5000);
  expect(new Set(cases.flatMap((each) => inTypeScript(each).tiers)).size).toBe(3);
  expect((await disagreements(cases)).slice(0, 5)).toEqual([]);
});

test('they agree on the sentences of the shared cases, mixed', async () => {
  const groups = [...new Set(REPLY_CASES.map(({ key }) => key))].map((key) => {
    const sentences = REPLY_CASES.filter((each) => each.key === key).flatMap(({ reply }) => reply.split(/\n|(?<=\.) /));
    return fc
      .array(fc.tuple(oneOf(...sentences), oneOf(' ', '\n', '\n\n', ', ')), { minLength: 2, maxLength: 5 })
      .map((parts) => ({ key, reply: parts.flat().join('') }));
  });
  expect((await disagreements(fc.sample(fc.oneof(...groups), 20_000))).slice(0, 5)).toEqual([]);
});

test('they agree on the shared cases spliced together', async () => {
  const spliced = fc
    .tuple(oneOf(...REPLY_CASES), oneOf(...REPLY_CASES), fc.nat(60), fc.nat(60))
    .map(([a, b, head, tail]) => ({
      key: a.key,
      reply: [...[...a.reply].slice(0, head), ...[...b.reply].slice(tail % (b.reply.length || 1))].join(''),
    }));
  expect((await disagreements(fc.sample(spliced, 20_000))).slice(0, 5)).toEqual([]);
});
