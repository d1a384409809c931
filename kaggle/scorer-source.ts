// Bundles the Python scorer's modules into one source text, which each exported Kaggle task embeds.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** In the order that they depend on each other. */
const MODULES = [
  'patterns',
  'text',
  'figures',
  'words',
  'claims',
  'asserted',
  'free_answer',
  'untagged',
  'reading',
  'places',
  'list_reading',
  'scoring',
  'running',
  'chat',
];

const IMPORT = /^(?:import .*|from \S+ import (?:\([^)]*\)|.*))\n/gm;

/** The Python scorer as one text, with the imports gathered at the top. */
export function scorerSource(): string {
  const root = dirname(createRequire(import.meta.url).resolve('promptfoo-attention/package.json'));
  const sources = MODULES.map((name) =>
    readFileSync(join(root, 'kaggle', 'scorer', `${name}.py`), 'utf8').replaceAll('\r\n', '\n'),
  );
  const imports = new Set(
    sources.flatMap((source) => source.match(IMPORT) ?? []).filter((line) => !line.startsWith('from .')),
  );
  const bodies = sources.map((source) => source.replace(IMPORT, '').replace(/^"""(.*)"""\n+/, '# $1\n\n'));
  return [[...imports].sort().join(''), ...bodies].join('\n\n');
}
