import { jsonIn } from '../../promptfoo/records.js';
import type { Remedy } from './remedy.js';

export const numberedDocuments: Remedy = {
  name: 'numbered-documents',
  advice: 'Put a number before each document.',
  axes: ['documents'],
  // A template that prints the var in any other way already gives each document a form of its own.
  rewrite({ text }, { documents, isTemplate }) {
    const tag = text.match(/\{\{\s*[\w$]+\s*\}\}/g)?.find((each) => each.slice(2, -2).trim() === documents);
    if (!isTemplate || !tag) return undefined;
    const list = `(${documents}.split('\\n\\n') if ${documents} is string else ${documents})`;
    const loop = `{% for document in ${list} %}Document {{ loop.index }}: {{ document }}\n\n{% endfor %}`;
    return text.replace(tag, () => (jsonIn(text) ? JSON.stringify(loop).slice(1, -1) : loop));
  },
};
