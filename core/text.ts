/** Control characters and direction overrides, which a terminal or a browser would act on. */
export const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Outside text with its control characters spelled out. */
export function printable(text: string, keepLines = false): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (character) => {
    if (character !== '\n' && character !== '\t') return escaped(character);
    return keepLines ? character : ' ';
  });
}

export function fixed(value: number, decimals = 2): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export const percent = (share: number): string => `${fixed(100 * share, 1)}%`;

/** Made on first use: the first collator of a process takes milliseconds, and every eval imports this file. */
let numbersByValue: Intl.Collator | undefined;

/** Sorts "test 2" before "test 10". */
export function byName(a: string, b: string): number {
  numbersByValue ??= new Intl.Collator('en', { numeric: true });
  return numbersByValue.compare(a, b);
}

/** A path or a name as one word of a shell command. */
export const shellWord = (text: string): string =>
  /^[\w./\\:=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** "a, b and c". A long list ends with how many more there are. */
export function listed(items: readonly string[], most = 6): string {
  const more = items.length - most;
  const shown = more > 1 ? [...items.slice(0, most), `${more} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** A long text's start and end. */
export function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest / 2)}\n[${text.length - longest} characters left out]\n${text.slice(-longest / 2)}`;
}

/** A text's start, on one line. */
export function excerpt(text: string, longest: number): string {
  const line = text
    .slice(0, 10 * longest)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > longest ? `${line.slice(0, longest - 1).replace(/\p{Cs}$/u, '')}…` : line;
}
