import { InputError } from '../../core/input-error.js';
import { drawEvenly, integer, type Random, shuffled, stream } from '../../core/random.js';
import { type Article, formatMessage } from './articles.js';
import { COUNT_SHIFTS, fixedBlocks, variedBlocks } from './blocks.js';
import { inventNews } from './invented-news.js';
import { type Language, PHRASES, STOP_LINE } from './languages.js';
import { countChanges, INSTRUCTIONS, type Piece, withoutMessages } from './pieces.js';
import { drawQuestions, type Question } from './questions.js';

/** Everything that shapes a passage. */
export interface PassageShape {
  seed: string;
  sample: number;
  blocks: number;
  load: number;
  counts: 'fixed' | 'varied';
  /** Whether a sample keeps its passage and questions at every load. */
  draws: 'shared' | 'independent';
  news?: readonly Article[] | undefined;
  questions?: readonly Question[] | undefined;
}

export interface PassageKey {
  count: number;
  questions: Omit<Question, 'question'>[];
}

export interface Passage {
  prompt: string;
  /** The pieces of the text, in order. */
  trace: Piece[];
  key: PassageKey;
}

/** Throws unless a list of real articles can fill a prompt of `needed` messages. */
export function requireArticles(news: readonly Article[] | undefined, needed: number): void {
  if (!news || news.length >= needed) return;
  throw new InputError(
    `news has ${news.length} usable articles, and ${needed} are needed. Removed, untitled and repeated articles do not count. Fetch more with "promptfoo-attention news", or choose tasks with fewer messages.`,
  );
}

/** Deals the messages to the blocks in turn, at random places. Each message keeps its place when more are added. */
function mixIn(random: Random, blocks: readonly Language[][], articles: readonly Article[]): Piece[][] {
  const timed = blocks.map((languages) =>
    languages.map((language, time): { time: number; piece: Piece } => ({
      time,
      piece: { kind: 'phrase', text: PHRASES[language], language },
    })),
  );
  for (const [index, article] of articles.entries()) {
    const block = index % blocks.length;
    const gap = integer(random, 0, (blocks[block] as Language[]).length - 2);
    timed[block]?.push({
      time: gap + random(),
      piece: { kind: 'message', text: formatMessage(article), language: 'English' },
    });
  }
  return timed.map((block) => block.sort((a, b) => a.time - b.time).map(({ piece }) => piece));
}

export function buildPassage(shape: PassageShape): Passage {
  const { seed, sample, blocks, load, news } = shape;
  const loadKey = shape.draws === 'independent' ? ['at', load] : [];
  const streamFor = (purpose: string): Random => stream(seed, 'distraction', blocks, sample, purpose, ...loadKey);
  requireArticles(news, load);
  const languages =
    shape.counts === 'fixed'
      ? fixedBlocks(streamFor('blocks'), blocks)
      : variedBlocks(streamFor('blocks'), blocks, drawEvenly(COUNT_SHIFTS, sample, seed, 'counts', blocks, ...loadKey));
  const articles = news ? shuffled(streamFor('news'), news).slice(0, load) : inventNews(streamFor('news'), load);
  const [first = [], ...rest] = mixIn(streamFor('places'), languages, articles);

  const layOut = (texts: readonly [string, string]): Piece[] => [
    { kind: 'question', text: texts[0], language: 'English' },
    ...first,
    { kind: 'question', text: texts[1], language: 'English' },
    ...rest.flatMap((block): Piece[] => [...block, { kind: 'stop', text: STOP_LINE, language: 'English' }]),
  ];
  const count = countChanges(withoutMessages(layOut(['', ''])));
  const questions = drawQuestions(streamFor('questions'), count, shape.questions);
  if (!questions) {
    throw new InputError(
      `questions has no two entries whose answers differ from each other and from the count, ${count}. Add questions with other answers.`,
    );
  }
  const trace = layOut([questions[0].question, questions[1].question]);
  return {
    prompt: INSTRUCTIONS + trace.map(({ text }) => text).join(' '),
    trace,
    key: { count, questions: questions.map(({ question: _question, ...key }) => key) },
  };
}
