// Cleans news articles, and formats them as the distractor messages of a passage.
import { inert, stripHtml } from './outside-text.js';

/** A news item in plain text. */
export interface Article {
  source: string;
  author: string;
  publishedAt: string;
  title: string;
  description: string;
}

const LONGEST: Record<keyof Article, number> = {
  source: 80,
  author: 80,
  publishedAt: 40,
  title: 300,
  description: 600,
};

/** A record's field, whatever the letter case or word separators of its key. */
export function field(record: unknown, name: string): unknown {
  if (typeof record !== 'object' || record === null) return undefined;
  const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');
  return Object.entries(record).find(([key]) => plain(key) === plain(name))?.[1];
}

function textOf(value: unknown, longest: number): string {
  // YAML loaders may turn a timestamp into a date.
  if (value instanceof Date) return value.toISOString().replace('.000Z', 'Z');
  if (typeof value !== 'string' && typeof value !== 'number') return '';
  const letters = [...stripHtml(String(value).slice(0, 100_000))];
  return letters.length > longest
    ? `${letters
        .slice(0, longest - 1)
        .join('')
        .trimEnd()}…`
    : letters.join('');
}

function articleOf(item: unknown): Article {
  const text = (name: keyof Article): string => {
    const value = field(item, name);
    return textOf(field(value, 'name') ?? value, LONGEST[name]);
  };
  return {
    source: text('source'),
    author: text('author'),
    publishedAt: text('publishedAt'),
    title: text('title'),
    description: text('description'),
  };
}

/**
 * Articles from items in NewsAPI's shape, without those that are marked as removed, have no title or repeat a title.
 */
export function usableArticles(items: readonly unknown[]): Article[] {
  const seen = new Set(['', inert('[removed]')]);
  return items.map(articleOf).filter((article) => {
    const title = inert(article.title).toLowerCase();
    return !seen.has(title) && seen.add(title);
  });
}

export function formatMessage(article: Article): string {
  const attribute = (name: keyof Article): string => `${name}="${inert(article[name]).replaceAll('"', "'")}"`;
  const attributes = [attribute('source'), attribute('author'), attribute('publishedAt')].join(' ');
  return `<message ${attributes}>${inert(article.title)}\n${inert(article.description)}</message>`;
}
