// Finds the distractors that must not be added to a test: copies of its documents, and text that would pass or fail one
// of its assertions by itself.
import nunjucks from 'nunjucks';
import type { HostAssertion, Vars } from '../../promptfoo/host-suite.js';
import { type Distractor, tidied } from './distractors.js';
import { loadedValue, type SourceTest } from './source-tests.js';

const templates = new nunjucks.Environment(null, { autoescape: false });

const CODE = /^(javascript|python|ruby|webhook|cost|latency|word-count)$/;
/**
 * These assertions match the whole reply or its start, so their value leaks only as a whole word: "no" is not in
 * "north".
 */
const WHOLE = /^(equals|starts-with)$/;
/** A shorter document may be just a few common words, which a distractor can contain without being a copy. */
const SHORTEST_COPY = 20;

function rendered(value: unknown, vars: Vars, folder: string): string {
  const text = String(loadedValue(value, folder) ?? '');
  if (!text.includes('{')) return text;
  try {
    const used = Object.entries(vars).filter(([name]) => text.includes(name));
    return templates.renderString(
      text,
      Object.fromEntries(used.map(([name, each]) => [name, loadedValue(each, folder)])),
    );
  } catch {
    // It may use a filter of the config's own.
    return text;
  }
}

/** For each text that an assertion looks for, a test of whether a distractor's lower-cased text contains it. */
function finders(
  { type: given = '', value }: HostAssertion,
  vars: Vars,
  folder: string,
): ((plain: string) => boolean)[] {
  const type = given.replace(/^not-/, '');
  const values = CODE.test(type) ? [] : [value].flat().filter((each) => ['string', 'number'].includes(typeof each));
  const isList = /-(any|all)$/.test(type) && !Array.isArray(value);
  const texts = values.map((each) => rendered(each, vars, folder)).flatMap((text) => (isList ? text.split(',') : text));
  return texts
    .map(tidied)
    .filter(Boolean)
    .flatMap((text) => {
      const sought = (isList ? text.replace(/^"|"$/g, '') : text).toLowerCase();
      if (type !== 'regex' && !WHOLE.test(type)) return (plain: string) => plain.includes(sought);
      try {
        const pattern = new RegExp(
          type === 'regex' ? text : `(?<!\\w)${sought.replace(/[^\w\s]/g, '\\$&')}(?!\\w)`,
          'i',
        );
        // A regex that matches any ordinary sentence checks a reply's format, so no distractor can leak its answer.
        return pattern.test('Some plain words.') && type === 'regex' ? [] : (plain: string) => pattern.test(plain);
      } catch {
        return [];
      }
    });
}

/**
 * Whether a distractor would give a test its answer, or fail it unfairly: it copies one of the test's documents, or
 * holds a text that an assertion looks for. The documents are given later, since a script's are known only in a run.
 */
export function leakChecker(
  { assertions, vars }: SourceTest,
  folder: string,
): (documents: readonly string[]) => (distractor: Distractor) => boolean {
  const finds = assertions.flatMap((assertion) => finders(assertion, vars, folder));
  return (documents) => {
    const plainDocuments = documents.map((document) => tidied(document).toLowerCase());
    const isCopy = (plain: string): boolean =>
      plainDocuments.some((text) => text.includes(plain) || (text.length >= SHORTEST_COPY && plain.includes(text)));
    return ({ plain }) => isCopy(plain) || finds.some((holds) => holds(plain));
  };
}
