// Generates fictional news articles from templates: the distractors that are used when the user supplies no news.
import { integer, pick, type Random } from '../../core/random.js';
import type { Article } from './articles.js';
import { TOPICS } from './news-topics.js';

const list = (text: string): string[] => text.split('|');

const STEMS = list(
  'Bral|Cald|Dorv|Esk|Farn|Gilv|Harn|Isk|Jorv|Kelm|Lurn|Morv|Nesk|Orl|Prav|Quen|Rusk|Selv|Torm|Ulv|Vesk|Wend|Yarv|Zelm',
);
const TOWN_ENDS = list('amere|enwick|ovia|adale|ermouth|iston|aholm|uby|eford|onia|ithorpe|ashore');
const GIVEN_ENDS = list('a|o|ia|en|is|ette|ar|une');
const FAMILY_ENDS = list('erby|owin|astra|icott|enko|umar|edal|ovane');
const OUTLETS = list('Courier|Dispatch|Ledger|Bulletin|Wire|Observer|Post|Radio|Weekly|Beacon');
const TIMES = list(
  'on Monday|on Tuesday night|late on Wednesday|on Thursday|early on Friday|over the weekend|last month|this spring|earlier this week',
);

const HEADLINES = [
  '{Town} approves {thing} after years of argument',
  '{Groups} in {Town} push back against {thing}',
  'Is the {Town} {thing} worth the money?',
  'Why are {groups} so worried about the {thing} in {Town}?',
  '{Town} {thing} to open with {number} {units}',
  '{Person} named {role} as {Town} rethinks its {thing}',
  '{few} things to know about the new {thing} in {Town}',
  'Cost of {Town} {thing} climbs by {percent}%',
  'How {event}, and what {Town} did next',
  '"We were not ready": {Town} {role} speaks out',
  'Can {Town} really manage {number} {units}?',
  'Opinion: {Town} should learn from the {thing} in {Other}',
  '{Town} and {Other} strike deal on shared {thing}',
  'In pictures: the day {event} in {Town}',
  'Court halts {thing} in win for {Town} {groups}',
  'Who will pay for the {thing} that {Town} was promised?',
  'Report finds {percent}% of {Town} {groups} back the {thing}',
  '{Thing} delayed again, {Town} {role} admits',
  'Live: {groups} gather in {Town} ahead of vote',
  '{Town} passes {number} {units} for the first time',
];

const LEADS = [
  'The move comes after {event} {time}.',
  '{Event} {time}, according to {groups}.',
  'Figures released {time} put the total at {number} {units}.',
  '{Groups} met {time} to weigh {few} rival proposals.',
  'It began when {event}.',
  'Few had heard of the {thing} until {event}.',
  'A leaked memo suggests that the {thing} is {few} months behind.',
  'With {number} {units} at stake, tempers are running high.',
  'Nobody expected much, but {time} {event}.',
  'After {few} rounds of talks, {groups} remain divided.',
  'Officials confirmed {time} that {event}.',
  "For {role} {Person}, the {thing} has been a life's work.",
];

const FOLLOW_UPS = [
  '"This changes everything," said {role} {Person}.',
  '{Person}, a {Town} {role}, urged patience.',
  'A decision is due within {few} weeks.',
  '{Other} tried much the same, with mixed results.',
  'Critics call the {thing} a costly distraction.',
  'Will anyone in {Town} notice the difference?',
  'Support among {groups} stands at {percent}%.',
  'The {role} declined to comment.',
  'Here is what it means for {groups} in {Other}.',
  '"Ask me again next year," {Person} told reporters.',
  'Backers hope for {number} more {units} by autumn.',
  'An inquiry led by {Person} opens shortly.',
  'Not everyone in {Other} is convinced.',
];

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** One story about made-up people in made-up towns. */
function inventArticle(random: Random): Article {
  const word = (ends: readonly string[]): string => pick(random, STEMS) + pick(random, ends);
  const person = (): string => `${word(GIVEN_ENDS)} ${word(FAMILY_ENDS)}`;
  const topic = pick(random, TOPICS);
  const facts: Record<string, string> = {
    town: word(TOWN_ENDS),
    other: word(TOWN_ENDS),
    person: person(),
    groups: pick(random, topic.groups),
    role: pick(random, topic.roles),
    thing: pick(random, topic.things),
    units: pick(random, topic.units),
    event: pick(random, topic.events),
    time: pick(random, TIMES),
  };
  const figures: Record<string, () => number> = {
    number: () => 10 * integer(random, 4, 95),
    few: () => integer(random, 3, 9),
    percent: () => integer(random, 11, 79),
  };
  const fill = (shapes: readonly string[]): string =>
    pick(random, shapes).replace(/\{(\w+)\}/g, (_slot, name: string) => {
      const text = facts[name.toLowerCase()] ?? String(figures[name]?.());
      return name === name.toLowerCase() ? text : capital(text);
    });
  const published = new Date(Date.UTC(2025, 0, 1) + 60_000 * integer(random, 0, 525_599));
  return {
    source: `${word(TOWN_ENDS)} ${pick(random, OUTLETS)}`,
    author: person(),
    publishedAt: published.toISOString().replace('.000Z', 'Z'),
    title: fill(HEADLINES),
    description: `${fill(LEADS)} ${fill(FOLLOW_UPS)}${random() < 0.3 ? ` ${fill(LEADS.slice(2, 4))}` : ''}`,
  };
}

/** `count` stories with different headlines. A longer list starts with the shorter one. */
export function inventNews(random: Random, count: number): Article[] {
  const byTitle = new Map<string, Article>();
  while (byTitle.size < count) {
    const article = inventArticle(random);
    if (!byTitle.has(article.title)) byTitle.set(article.title, article);
  }
  return [...byTitle.values()];
}
