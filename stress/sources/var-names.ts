// What a var's name, or a field's, says about what it holds.
import type { Vars } from '../../promptfoo/host-suite.js';

/** A name's words, in lower case: "retrievedDocs" and "retrieved_docs" both give "retrieved docs". */
export const nameWords = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')
    .trim()
    .toLowerCase();

const named =
  (pattern: RegExp) =>
  (name: string): boolean =>
    pattern.test(nameWords(name));

/** Names such as `context`, `docs` and `search_results`, which say outright that they hold retrieved text. */
export const namesDocuments = named(
  /\b(contexts?|ctx|docs|documents|passages?|chunks?|sources|snippets?|excerpts?|knowledge|kb|retrieved|retrieval|evidence|corpus|articles|(search|query) results)\b/,
);

/** Names for one text, which may be read for an answer, or may be what the task works on. */
export const namesOneText = named(
  /\b(doc|document|article|source|text|content|transcript|policy|policies|faqs?|notes|manual|report|contract|record|story|paragraphs?|background|facts)\b/,
);

/** Names for what is never a document: an expected reply, an instruction, a chat, a tool, or a fact about a document. */
export const namesOtherRole = named(
  /\b(expected|answers?|truth|gold|golden|ideal|rubric|criteria|system|instructions?|persona|messages|history|conversation|tools|functions|schema|examples?)\b|\b(ids?|names?|titles?|types?|urls?|count|size|length|language)$/,
);

/** The surer kind of name comes first. */
const QUESTION_NAMES = [
  /question|query|inquiry|frage|pregunta/i,
  /^(user_?)?(q|input|message|prompt|request|instruction|task|topic|text)$/i,
];

export const namesQuestion = (name: string): boolean => QUESTION_NAMES[0]?.test(name) === true && !namesDocuments(name);

/** The var that most likely holds a test's question. `documents` is the var that holds its documents. */
export function questionVar(vars: Vars, documents: string): string | undefined {
  const texts = Object.keys(vars).filter((name) => name !== documents && typeof vars[name] === 'string');
  const [first] = [
    ...QUESTION_NAMES.flatMap((pattern) => texts.filter((name) => pattern.test(name) && !namesDocuments(name))),
    ...texts.filter((name) => /[?？]\s*$/.test(String(vars[name]))),
  ];
  return first;
}

/** A test's question. With no var for one, it is whatever else the test fills into its prompt, which may be nothing. */
export function questionOf(vars: Vars, documents: string): string {
  const name = questionVar(vars, documents);
  const others = Object.keys(vars).filter((each) => each !== documents && !namesOtherRole(each));
  return (name ? [name] : others.sort())
    .flatMap((each) => (typeof vars[each] === 'object' ? [] : (vars[each] ?? [])))
    .join(' ');
}
