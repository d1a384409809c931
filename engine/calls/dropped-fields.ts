// A journal keeps no raw body or header. So its copy of a reply will not do if the user's own code is about to read one:
// an assertion would fail a reply that was right. Such a call is made again.
import type { HostProvider, HostTest } from '../../promptfoo/host-suite.js';
import { filesNamedIn } from '../../promptfoo/named-files.js';
import { valueAt } from '../../promptfoo/records.js';
import type { Response } from '../../promptfoo/response.js';

/** The names of the fields, in a response or its metadata, that its kept copy lacks. */
export function droppedFields(whole: Response, kept: Response): string[] {
  const lacking = (all: object = {}, some: object = {}): string[] =>
    Object.entries(all).flatMap(([name, value]) => (value === undefined || name in some ? [] : name));
  const session = whole.sessionId ? ['sessionId'] : [];
  return [...lacking(whole, kept), ...lacking(whole.metadata, kept.metadata), ...session];
}

/** Transforms run on every reply, and assertions only on one that has no grade yet. */
export function readersOf(test: HostTest, provider: HostProvider, { isGraded }: { isGraded: boolean }): unknown[] {
  const transforms = [provider.transform, valueAt(test, 'options.transform'), valueAt(test, 'options.postprocess')];
  return isGraded ? transforms : [...transforms, test.assert];
}

/** The two names by which promptfoo hands code more of a response than its output. */
const WAY_IN = /providerResponse|metadata/;

/** Code that passes one of those on whole, or turns its whole context into text, may read any field. */
const READS_WHOLE =
  /\b(providerResponse|metadata)\b(?!(\\?["'][\])])?\s*(\??\.|\[))|\b(stringify|dumps|str)\(\s*(context|ctx)\s*[,)]/;

/** A grader is left out, as it is given only the output. */
const asText = (name: string, value: unknown): unknown =>
  name === 'provider' ? undefined : typeof value === 'function' ? String(value) : value;

/** Gives a check of whether some code, or a file that it names or imports, may read one of a response's fields. */
export function fieldMentions(folder: string): (readers: unknown[], fields: readonly string[]) => boolean {
  const checks = new Map<string, (field: string) => boolean>();
  const checkFor = (written: string): ((field: string) => boolean) => {
    const files = filesNamedIn(written, folder).filter(({ isCode }) => isCode);
    const code = [written.replaceAll('\\n', ' '), ...files.map(({ text }) => text)].join('\n');
    if (READS_WHOLE.test(code)) return () => true;
    const words = new Set(WAY_IN.test(code) ? code.match(/\w+/g) : []);
    return (field) => Boolean(field.match(/\w+/g)?.every((word) => words.has(word)));
  };
  return (readers, fields) => {
    if (fields.length === 0) return false;
    const written = JSON.stringify(readers, asText);
    const mayRead = checks.get(written) ?? checkFor(written);
    checks.set(written, mayRead);
    return fields.some(mayRead);
  };
}
