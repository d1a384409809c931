// What a test's assertions expect of a reply, as far as that can be read from the config.

import type { HostAssertion, HostPrompt, Vars } from '../../promptfoo/host-suite.js';
import { fillTemplate } from '../../promptfoo/render.js';
import { searchable } from './distractors.js';
import { loadedValue, type SourceTest } from './source-tests.js';

/** Whether a text, as `searchable` gives it, holds something. */
type Finder = (plain: string) => boolean;

export interface Expectations {
  /** A text holds something that an assertion wants or forbids, so it could pass or fail the test by itself. */
  isLookedFor: Finder;
  /** A text holds something that an assertion wants. */
  isWanted: Finder;
  /** The texts that assertions want, or the rubrics that they give. */
  wanted: string[];
  /** It only checks a reply's form, or what a reply must not say. A reply to no documents can do that too. */
  isAboutForm: boolean;
  /** The right reply is a refusal, or that the documents do not say. */
  isRefusal: boolean;
}

const CODE = /^(javascript|python|ruby)$/;
const HAS_NO_TEXT = /^(javascript|python|ruby|webhook|cost|latency|word-count)$/;
const ABOUT_FORM =
  /^(not-|is-|contains-(json|xml|html|sql)$|cost$|latency$|word-count$|finish-reason$|perplexity|moderation$|guardrails$)/;
/**
 * These assertions match the whole reply or its start, so their value leaks only as a whole word: "no" is not in
 * "north".
 */
const WHOLE = /^(equals|starts-with)$/;

/** How a test words a refusal, or an answer that the documents lack. */
const NOT_FOUND =
  /\bnot[ _](found|in the|mentioned|covered|available|provided|specified|stated|enough|sure)|\b(do not|don.?t|does not|doesn.?t) (know|have|say|contain|mention|cover)|\b(cannot|can.?t|could not|couldn.?t|unable to) (find|answer|help|determine|be answered)|\bno (idea|information|answer|relevant)|\b(unknown|unanswerable|insufficient|refus(e|es|al)|declines?|n\/a)\b/i;

function rendered(value: unknown, vars: Vars, folder: string): string {
  const text = String(loadedValue(value, folder) ?? '');
  if (!text.includes('{')) return text;
  try {
    const used = Object.entries(vars).filter(([name]) => text.includes(name));
    return fillTemplate(text, Object.fromEntries(used.map(([name, each]) => [name, loadedValue(each, folder)])));
  } catch {
    // It may use a filter of the config's own.
    return text;
  }
}

const kindOf = ({ type = '' }: HostAssertion): string => type.replace(/^not-/, '');

function textsOf(assertion: HostAssertion, vars: Vars, folder: string): string[] {
  const { value } = assertion;
  if (HAS_NO_TEXT.test(kindOf(assertion))) return [];
  const isList = /-(any|all)$/.test(kindOf(assertion)) && !Array.isArray(value);
  return [value]
    .flat()
    .filter((each) => ['string', 'number'].includes(typeof each))
    .map((each) => rendered(each, vars, folder))
    .flatMap((text) => (isList ? text.split(',').map((part) => part.trim().replace(/^"|"$/g, '')) : text))
    .filter((text) => text.trim() !== '');
}

/** Nothing for a regex that matches any ordinary sentence. That checks a reply's format, so no text can leak it. */
function finderOf(kind: string, text: string): Finder | undefined {
  const sought = searchable(text);
  if (kind !== 'regex' && !WHOLE.test(kind)) return (plain) => plain.includes(sought);
  try {
    const pattern = new RegExp(kind === 'regex' ? text : `(?<!\\w)${sought.replace(/[^\w\s]/g, '\\$&')}(?!\\w)`, 'i');
    return kind === 'regex' && pattern.test('Some plain words.') ? undefined : (plain) => pattern.test(plain);
  } catch {
    return undefined;
  }
}

/** The words of an assertion that is code: the code itself, or the name of its file. */
const codeOf = ({ type = '', value }: HostAssertion): string =>
  CODE.test(type) ? String(value).replace(/^file:.*\//, '') : '';

export function expectationsOf(
  { assertions, vars }: SourceTest,
  prompts: readonly HostPrompt[],
  folder: string,
): Expectations {
  const read = assertions.map((assertion) => {
    const texts = textsOf(assertion, vars, folder);
    const finders = texts.flatMap((text) => finderOf(kindOf(assertion), text) ?? []);
    const type = assertion.type ?? '';
    const isAboutForm = ABOUT_FORM.test(type) || (type === 'regex' && finders.length === 0);
    return { assertion, texts, finders, isAboutForm };
  });
  const positive = read.filter(({ isAboutForm }) => !isAboutForm);
  const wanted = positive.flatMap(({ texts }) => texts);
  const [allFinders = [], wantedFinders = []] = [read, positive].map((some) => some.flatMap(({ finders }) => finders));
  // In any language, a prompt spells out the set phrase that it wants for an answer that is not there.
  const isSetPhrase = (text: string): boolean =>
    /\S\s+\S/.test(text) && prompts.some(({ raw }) => searchable(raw).includes(searchable(text)));
  return {
    isLookedFor: (plain) => allFinders.some((holds) => holds(plain)),
    isWanted: (plain) => wantedFinders.some((holds) => holds(plain)),
    wanted,
    isAboutForm: positive.length === 0,
    isRefusal:
      assertions.some(({ type }) => type === 'is-refusal') ||
      wanted.some((text) => NOT_FOUND.test(text) || isSetPhrase(text)) ||
      positive.some(({ assertion }) => NOT_FOUND.test(codeOf(assertion))),
  };
}
