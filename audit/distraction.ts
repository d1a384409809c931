import type { PassageKey } from '../generators/distraction/passage.js';
import type { Row } from '../generators/row.js';
import type { Settings } from '../generators/settings.js';
import { playDistraction, readSentences, type Sentence } from '../providers/baseline/distraction-player.js';
import { groupBy } from '../report/stats/groups.js';
import type { Ledger } from './ledger.js';
import { lostInOrder, successiveLevels } from './levels.js';
import { MEASURES } from './measures.js';

interface ReadPassage {
  row: Row<PassageKey>;
  sentences: Sentence[];
}

const WHOLE_MESSAGE = /^<message source="[^"]*" author="[^"]*" publishedAt="[^"]*">[^\n]+\n[^\n]*<\/message>$/;
/** With fewer samples, even one of each count is over 20%. */
const FEWEST_VARIED_SAMPLES = 5;

function checkPassage({ row, sentences }: ReadPassage, settings: Settings['distraction'], ledger: Ledger): void {
  const { id } = row.metadata;
  const [load, blocks] = [Number(row.metadata.load), Number(row.metadata.blocks)];
  const key = row.assert[0].config;
  const { count, answers } = playDistraction(sentences);
  // The solver cannot know the answers to a user's own questions.
  const questions = settings.questions ? [] : key.questions;
  const wrong =
    Number(count !== key.count) + questions.filter((each, at) => !each.answers.includes(String(answers[at]))).length;
  ledger.record(MEASURES.passageKey, wrong, id, `the solver has ${[count, ...answers].join(', ')}`);

  const messages = sentences.filter(({ message }) => message).map(({ text }) => text);
  const sound = new Set(messages.filter((text) => WHOLE_MESSAGE.test(text))).size;
  const strays = sentences.filter(({ message, text }) => !message && /[<>]/.test(text)).length;
  ledger.record(
    MEASURES.messages,
    Math.max(Math.abs(sound - load), Math.abs(messages.length - load)) + strays,
    id,
    `${sound} sound ones for a load of ${load}`,
  );

  const stops = sentences.filter(({ message, text }) => !message && text.startsWith('Please stop counting')).length;
  const misplaced = [
    stops !== blocks - 1,
    !settings.questions && answers.length !== 2,
    settings.counts === 'fixed' && count !== 11 * blocks,
  ];
  ledger.record(
    MEASURES.layout,
    misplaced.filter(Boolean).length,
    id,
    `${stops} stop lines, ${answers.length} questions, ${count} changes`,
  );
  const keys = [String(key.count), ...key.questions.map((each) => String(each.answers[0]).toLowerCase())];
  ledger.record(MEASURES.sameAnswers, keys.length - new Set(keys).size, id);
}

export function checkDistraction(
  rows: readonly Row<PassageKey>[],
  settings: Settings['distraction'],
  ledger: Ledger,
  isShard: boolean,
): void {
  const passages = rows.map((row) => ({ row, sentences: readSentences(row.vars.prompt) ?? [] }));
  for (const passage of passages) checkPassage(passage, settings, ledger);

  for (const [lighter, heavier] of successiveLevels(passages)) {
    const [before = [], after = []] = [lighter, heavier].map(({ sentences }) => sentences.map(({ text }) => text));
    const [plain = 0, plainAfter = 0] = [lighter, heavier].map(
      ({ sentences }) => sentences.filter(({ message }) => !message).length,
    );
    ledger.record(
      MEASURES.passageChanges,
      lostInOrder(before, after) + Math.abs(plainAfter - plain),
      heavier.row.metadata.id,
      `against ${lighter.row.metadata.id}`,
    );
  }

  if (settings.counts !== 'varied' || isShard) return;
  for (const level of groupBy(
    passages,
    ({ row: { metadata } }) => `${metadata.task} ${metadata.load} ${metadata.blocks}`,
  ).values()) {
    if (level.length < FEWEST_VARIED_SAMPLES) continue;
    const commonest = Math.max(
      ...[...groupBy(level, ({ sentences }) => playDistraction(sentences).count).values()].map(({ length }) => length),
    );
    ledger.record(
      MEASURES.commonCount,
      commonest / level.length,
      (level[0] as ReadPassage).row.metadata.id,
      "over this level's samples",
    );
  }
}
