const SECONDS: Record<string, number> = { minutes: 60, hours: 3600, days: 86_400, weeks: 604_800 };
const MEASURES: Record<string, number> = { ...SECONDS, centimetres: 1, metres: 100, months: 1, years: 12 };

/** Names come from the calendar itself. January 2001 began on a Monday. */
function calendar(part: 'weekday' | 'month', length: number): string[] {
  const format = new Intl.DateTimeFormat('en', { [part]: 'long', timeZone: 'UTC' });
  return Array.from({ length }, (_, at) =>
    format.format(part === 'month' ? Date.UTC(2001, at) : Date.UTC(2001, 0, 1 + at)),
  );
}

let names: string[][] | undefined;

function shifted(question: string, by: number): string | undefined {
  names ??= [calendar('weekday', 7), calendar('month', 12)];
  for (const cycle of names) {
    const at = cycle.findIndex((name) => question.includes(name));
    if (at >= 0) return cycle.at((at + by) % cycle.length);
  }
  return undefined;
}

/** Works out a simple question from its words. Undefined for one that it does not understand. */
export function solveQuestion(question: string): string | number | undefined {
  const numbers = (question.match(/\d+/g) ?? []).map(Number);
  const [a = 1, b = 0] = numbers;
  if (/\d plus \d/.test(question)) return a + b;
  if (/\d minus \d/.test(question)) return a - b;
  if (/\d times \d/.test(question)) return a * b;
  if (/half of \d/.test(question)) return a / 2;
  if (/largest/.test(question) && numbers.length > 1) return Math.max(...numbers);
  const [, small = '', large = ''] = /many (\w+) .*in \d+ (\w+)/.exec(question) ?? [];
  if (MEASURES[small] && MEASURES[large]) return (a * MEASURES[large]) / MEASURES[small];
  const direction = /\b(after|before)\b/.exec(question)?.[1];
  if (!direction) return undefined;
  const sign = direction === 'after' ? 1 : -1;
  return shifted(question, sign * a) ?? (numbers.length === 1 ? a + sign : undefined);
}
