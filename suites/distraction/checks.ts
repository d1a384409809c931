// The audit's checks of distraction rows, made from the prompt text with the baseline's independent reader.
import type { Checks } from '../../core/checks.js';
import { groupBy } from '../../core/groups.js';
import { atMost, type Ledger, none } from '../../core/ledger.js';
import type { Row } from '../../core/row.js';
import type { DistractionSettings } from '../../generators/distraction/options.js';
import type { PassageKey } from '../../generators/distraction/passage.js';
import { playDistraction, readSentences, type Sentence } from '../../providers/baseline/distraction-player.js';
import { lostInOrder, successiveLevels } from '../audit/levels.js';
import { PLAYERS } from '../audit/players.js';

const MEASURES = {
  passageKey: none("Distraction: answers where the key is not the solver's"),
  messages: none('Distraction: messages missing, extra, broken or repeated'),
  layout: none('Distraction: stop lines, questions or a fixed count out of place'),
  sameAnswers: none('Distraction: answers that equal another in their row'),
  passageChanges: none('Distraction: sentences or messages lost at the next level'),
  commonCount: atMost("Distraction: share of a level's samples with one varied count", 0.2, 'share'),
};

interface ReadPassage {
  row: Row<PassageKey>;
  sentences: Sentence[];
}

const WHOLE_MESSAGE = /^<message source="[^"]*" author="[^"]*" publishedAt="[^"]*">[^\n]+\n[^\n]*<\/message>$/;
/** With fewer samples, a count that occurs only once is already over the 20% bound. */
const FEWEST_VARIED_SAMPLES = 5;

function checkPassage({ row, sentences }: ReadPassage, settings: DistractionSettings, ledger: Ledger): void {
  const { id } = row.metadata;
  const load = Number(row.metadata.load);
  const blocks = Number(row.metadata.blocks);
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

function check(
  rows: readonly Row<PassageKey>[],
  settings: DistractionSettings,
  ledger: Ledger,
  isShard: boolean,
): void {
  const passages = rows.map((row) => ({ row, sentences: readSentences(row.vars.prompt) ?? [] }));
  for (const passage of passages) checkPassage(passage, settings, ledger);

  const sharing = settings.draws === 'shared' ? passages : [];
  for (const [lighter, heavier] of successiveLevels(sharing, ({ blocks }) => blocks)) {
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

export const checks: Checks<PassageKey, DistractionSettings> = {
  measures: Object.values(MEASURES),
  check,
  players: PLAYERS,
  // No baseline can know the answers to a user's own questions.
  knowable: (queries, { questions }) => (questions ? queries.slice(0, 1) : queries),
};
