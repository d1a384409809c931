import { LANGUAGES, PHRASES, STOP_LINE } from './languages.js';
import { INSTRUCTIONS, type Piece } from './pieces.js';

const PHRASE_PIECES = new Map<string, Piece>([
  [STOP_LINE, { kind: 'stop', text: STOP_LINE, language: 'English' }],
  ...LANGUAGES.map((language): [string, Piece] => [
    PHRASES[language],
    { kind: 'phrase', text: PHRASES[language], language },
  ]),
]);

const BOUNDARY = new RegExp(`(<message [^<]*</message>|${[...PHRASE_PIECES.keys()].join('|')})`);

/** A passage's pieces, from its prompt. Rows carry no trace: it is read back when needed. */
export function readPassage(prompt: string): Piece[] {
  return prompt
    .slice(INSTRUCTIONS.length)
    .split(BOUNDARY)
    .map((part) => part.trim())
    .filter((text) => text !== '')
    .map(
      (text) =>
        PHRASE_PIECES.get(text) ?? {
          kind: text.startsWith('<message ') ? 'message' : 'question',
          text,
          language: 'English',
        },
    );
}
