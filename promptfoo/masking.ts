// Gets added text past promptfoo's templates and parsers, so that a model reads it as it was written.
//
// The text must be in its var while the prompt is rendered, since the user's own template or code may cut, number or
// reorder it. But promptfoo would run a `{{env.KEY}}` in it as a template, and take a `user:` line for a new turn. So
// each such character is masked: it is swapped for a stand-in, and swapped back once the prompt has been rendered. A
// stand-in is one of Unicode's noncharacters, which are set aside for such use, so masked text keeps its length.
import { dump } from 'js-yaml';
import { parseYaml } from '../core/io/data-file.js';
import { looksLikeChat } from './chats.js';
import { isModelApi, takesOnlyText } from './families.js';
import type { HostPrompt } from './host-suite.js';
import { mapTexts } from './leaves.js';
import { jsonIn } from './records.js';
import { messagesInLines, roleColon, splitsAtRoles } from './role-lines.js';

/** Stored prompts hold stand-ins, so this order never changes. */
const MASKED = '{#:-["\\\n\t\'}],&*!|>%@`?';
const FIRST_STAND_IN = 0xfdd0;
const STAND_IN = /[\ufdd0-\ufdef]/g;
/** Python's `json.dumps` and `repr` spell a stand-in out. */
const ANY_STAND_IN = /[\ufdd0-\ufdef]|\\u(fd[de][0-9a-f])/g;

/** The delimiters of a template, and a start that would make a whole prompt look like JSON or YAML. */
const TEMPLATE_SYNTAX = /\{(?=[{%#]|$)|#(?=\}|$)|^(?:-(?= role:)|[{[](?=\s*["{[\d-]))/g;
const CHAT_SYNTAX = /[^\P{ASCII}\w .;/()=+<$^~]/gu;

const standInFor = (character: string): string =>
  MASKED.includes(character) ? String.fromCharCode(FIRST_STAND_IN + MASKED.indexOf(character)) : character;

export const withoutStandIns = (text: string): string => text.replace(STAND_IN, '');

/** Masks every text in some data. */
export function masked<T>(data: T, providerId: string): T {
  const colon = splitsAtRoles(providerId) && roleColon(providerId);
  return mapTexts(data, (text) =>
    (colon ? text.replace(colon, standInFor) : text).replace(TEMPLATE_SYNTAX, standInFor),
  );
}

/**
 * Whether a template builds a chat's JSON or YAML as text, so that a quote or a line break in a var would break it.
 * promptfoo escapes vars only in a template that is valid JSON as it stands.
 */
export const buildsChatAsText = ({ raw, function: code }: HostPrompt): boolean =>
  !code && looksLikeChat(raw) && jsonIn(raw) === undefined;

/** For such a template: also masks all that means something in JSON or YAML. */
export const maskedForChat = <T>(data: T): T => mapTexts(data, (text) => text.replace(CHAT_SYNTAX, standInFor));

function unmaskedText(text: string): string {
  if (text.search(ANY_STAND_IN) < 0) return text;
  const isJson = jsonIn(text) !== undefined;
  return text.replace(ANY_STAND_IN, (found, hex?: string) => {
    const character = MASKED[(hex ? Number.parseInt(hex, 16) : found.charCodeAt(0)) - FIRST_STAND_IN] ?? found;
    return isJson ? JSON.stringify(character).slice(1, -1) : character;
  });
}

/** Puts the characters back into every text in some data. A text that is JSON stays valid. */
export const unmasked = <T>(data: T): T => mapTexts(data, unmaskedText);

/** In JSON or YAML, the characters go back into the data, where they get escaped. */
function unmaskedPrompt(prompt: string): string {
  if (prompt.search(ANY_STAND_IN) < 0) return prompt;
  if (prompt.trimStart().startsWith('- role:'))
    return dump(unmasked(parseYaml(prompt, 'The prompt')), { lineWidth: -1 });
  const data = jsonIn(prompt);
  return data ? JSON.stringify(unmasked(data), null, 2) : unmasked(prompt);
}

const STARTS_AS_DATA = /^\s*(- role:|[[{])/;

/** Whether promptfoo would misread the added text in a prompt that is plain text, unless it is sent as messages. */
function needsMessages(prompt: string, providerId: string): boolean {
  if (!isModelApi(providerId) || takesOnlyText(providerId) || STARTS_AS_DATA.test(prompt)) return false;
  return splitsAtRoles(providerId) || STARTS_AS_DATA.test(unmasked(prompt.trimStart().slice(0, 10)));
}

/** What a provider is sent for a prompt that was rendered with masked text. */
export const promptAsSent = (prompt: string, providerId: string): string =>
  needsMessages(prompt, providerId)
    ? JSON.stringify(unmasked(messagesInLines(prompt, providerId)))
    : unmaskedPrompt(prompt);
