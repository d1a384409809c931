// Finds the prompts to which documents cannot fairly be added, before any call is made.
import { digest } from '../../core/identity.js';
import type { HostPrompt, HostSuite } from '../../promptfoo/host-suite.js';
import { mapLeaves } from '../../promptfoo/leaves.js';
import { valueAt, withValue } from '../../promptfoo/records.js';
import { renderPrompt } from '../../promptfoo/render.js';
import { isHosted, tagsNaming, withoutTags } from '../../promptfoo/templates.js';
import { switchesOf } from './audience.js';
import { type DocumentSet, documentsIn } from './document-shapes.js';
import type { RoutedTest } from './source-tests.js';
import { questionVar } from './var-names.js';

/** Verbs for a task on all of a text. Added documents would become a part of that task. */
const WHOLE_TEXT_TASK =
  /\b(summari[sz]e|summary of|tl;?dr|translate|rewrite|paraphrase|proofread|classify|categori[sz]e|sentiment)\b/i;
const THE_TEXT = '(documents?|texts?|articles?|context|passages?|sources?|results|above|following)';
const WHOLE_TEXT_QUESTION = new RegExp(
  `${WHOLE_TEXT_TASK.source}( of| all| (the|this|these|that))* ?(${THE_TEXT}\\b|(it|this)?[.?]?$)|\\bhow many ${THE_TEXT}\\b|\\b(this|the) ${THE_TEXT} about\\b|\\bmain (point|idea|topic)s? of (this|the) ${THE_TEXT}`,
  'i',
);

/** Whether a test has its prompt work on all of a var, as a summary does, and not look something up in it. */
export function worksOnWholeText(
  { knownVars }: Pick<RoutedTest, 'knownVars'>,
  prompt: HostPrompt,
  name: string,
): boolean {
  const question = knownVars[questionVar(knownVars, name) ?? ''];
  return question === undefined
    ? WHOLE_TEXT_TASK.test(withoutTags(prompt.raw))
    : WHOLE_TEXT_QUESTION.test(String(question));
}

/** Whether a template picks entries of a list by their place, as `{{context[0]}}` does. */
export const readsByPlace = ({ raw }: HostPrompt, name: string): boolean =>
  tagsNaming(raw, name).some((tag) =>
    tag
      .split(name)
      .slice(1)
      .some((after) => /^\s*(\[\s*\d+\s*\]|\|\s*(first|last)\b)/.test(after)),
  );

/** Whether a test expects a citation by number, as in "[1]", from a prompt that numbers the documents by their place. */
export const citesByPlace = ({ raw }: HostPrompt, wanted: readonly string[]): boolean =>
  /\bloop\.index|\benumerate\(|\.map\(\(\w+, *\w+\)/.test(raw) &&
  wanted.some((text) => /\[\^?\d+\\?\]|\b(doc|document|source|passage|chunk) ?#?\d/i.test(text));

/** Short, so that no prompt's limit on length is reached, and of one case, so that no filter changes them. */
const ADDED_MARK = '70417';
const ownMark = (at: number): string => `90${at}417`;

async function tryAdding(
  prompt: HostPrompt,
  { knownVars }: RoutedTest,
  name: string,
  { entries, textPath, isOneText, withEntries }: DocumentSet,
  suite: HostSuite,
): Promise<string | undefined> {
  const withText = (entry: unknown, text: string): unknown => (textPath ? withValue(entry, textPath, text) : text);
  const own = entries.map((entry, at) =>
    withText(entry, `${ownMark(at)} ${textPath ? valueAt(entry, textPath) : entry}`),
  );
  const render = (some: unknown[]): Promise<string | undefined> =>
    renderPrompt(prompt, { ...knownVars, [name]: withEntries(some) }, suite).then(
      ({ text }) => text,
      () => undefined,
    );

  const plain = await render(own);
  // It needs what only a run can give, such as a script's var.
  if (plain === undefined) return undefined;
  const shown = own.map((_, at) => ownMark(at)).filter((mark) => plain.includes(mark));
  const loopsOverText = isOneText && tagsNaming(prompt.raw, name).some((tag) => /^\{%-?\s*for\b/.test(tag));
  if (shown.length === 0 && loopsOverText)
    return `its prompt loops over ${name}, which is one text (to keep a list whole, set disableVarExpansion: true under defaultTest.options)`;
  if (shown.length === 0) return `its prompt, once rendered, does not show its ${name}`;
  // Its id must differ too, for a prompt that drops repeats.
  const other = mapLeaves(entries[own.findIndex((_, at) => ownMark(at) === shown[0])], (value, path) =>
    /id$|url|source/i.test(path) && typeof value === 'string' ? `${value}2` : value,
  );
  const added = withText(other, ADDED_MARK);
  const [before, after] = [await render([added, ...own]), await render([...own, added])];
  if (before === undefined || after === undefined)
    return `its prompt cannot be rendered once ${name} has more documents`;
  if (![before, after].every((text) => shown.every((mark) => text.includes(mark))))
    return `its prompt has no room for one more document, which would displace its own`;
  return `${before}${after}`.includes(ADDED_MARK) ? undefined : `its prompt would not show documents added to ${name}`;
}

/**
 * Gives a function that renders a test's prompt with one more document, and says why that went wrong, if it did. A prompt
 * in Python is slow to start, so tests whose vars are alike share one try.
 */
export function promptChecker(
  name: string,
  suite: HostSuite,
): (test: RoutedTest, prompt: HostPrompt) => Promise<string | undefined> {
  const tries = new Map<string, Promise<string | undefined>>();
  return async (test, prompt) => {
    const { knownVars, source } = test;
    const set = documentsIn(knownVars[name]);
    if (!set || source.options.transformVars || isHosted(prompt)) return undefined;
    const switches = switchesOf(knownVars, name, [prompt], prompt.function !== undefined);
    const key = digest([suite.prompts.indexOf(prompt), set.entries.length, set.textPath, set.isOneText, switches]);
    if (!tries.has(key)) tries.set(key, tryAdding(prompt, test, name, set, suite));
    return tries.get(key);
  };
}
