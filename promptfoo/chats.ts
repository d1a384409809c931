// A row that is a chat must reach the model as separate turns. When promptfoo cannot do that, it silently flattens the
// chat into one message of JSON. This file detects that, before a run and after each call.
import { InputError } from '../core/input-error.js';
import { chatIn } from '../core/input-text.js';
import { takesOnlyText } from './families.js';
import { isListed } from './lists.js';
import { entryOf } from './provider-setup.js';
import { valueAt } from './records.js';

export const CHAT_FLATTENED =
  'The row is a chat, and it reached the model as one message. Use a chat endpoint, and the bare prompt {{prompt}} with no prefix or suffix.';

/** Whether any turn of the row is missing from what was sent. Extra turns, such as a system message, are allowed. */
export function losesTurns(row: string, sent: string): boolean {
  const turns = sent === row ? undefined : chatIn(row);
  if (!turns) return false;
  const kept = new Set(chatIn(sent)?.map(({ content }) => content));
  return !turns.every(({ content }) => kept.has(content));
}

/** A config as it is written, or as promptfoo has loaded it. */
export interface ChatSetting {
  prompts?: readonly unknown[] | undefined;
  providers?: readonly unknown[] | undefined;
  defaultTest?: unknown;
}

const BARE_PROMPT = /^\s*\{\{-?\s*prompt\s*(?:\|\s*(?:safe|trim)\s*)*-?\}\}\s*$/;

/**
 * Whether a prompt template puts other text around `{{prompt}}`. A prompt function or an unread file cannot be judged
 * here, so the assertion checks what was really sent.
 */
function wraps(prompt: unknown): boolean {
  const raw = typeof prompt === 'string' ? prompt : valueAt(prompt, 'raw');
  if (typeof raw !== 'string' || valueAt(prompt, 'function')) return false;
  return /\{\{[^}]*\bprompt\b/.test(raw) && !BARE_PROMPT.test(raw);
}

function faultFor(row: unknown, { prompts = [], providers = [], defaultTest }: ChatSetting): string | undefined {
  const setting = (path: string): unknown => valueAt(row, path) ?? valueAt(defaultTest, path);
  const added = ['prefix', 'suffix'].find((name) =>
    String(setting(`options.${name}`) ?? '').replace(/\{#.*?#\}|\s/g, ''),
  );
  if (added) return `its ${added} would turn each into one message. Remove it, or set promptLabel on these rows`;

  const wrapping = prompts.find((prompt) => isListed(setting('prompts'), valueAt(prompt, 'label')) && wraps(prompt));
  if (wrapping)
    return `its prompt "${String(valueAt(wrapping, 'label') ?? wrapping).slice(0, 60)}" would turn each into one message. Use the bare prompt {{prompt}}`;

  const plain = providers
    .flatMap((provider) => entryOf(provider) ?? [])
    .find((entry) => takesOnlyText(entry.id) && isListed(setting('providers'), entry.label, entry.id));
  return plain && `${plain.id} takes only plain text. Use its chat endpoint, as in ollama:chat:MODEL`;
}

/** Throws, before any call, if a config would flatten a row of ours that is a chat. */
export function requireWholeChats(rows: readonly unknown[], setting: ChatSetting): void {
  for (const row of rows) {
    const isChat = valueAt(row, 'metadata.protocol') && String(valueAt(row, 'vars.prompt')).startsWith('[{"role"');
    const fault = isChat && !valueAt(row, 'metadata.scoring') && faultFor(row, setting);
    if (fault) throw new InputError(`This config has rows that are chats, but ${fault}.`);
  }
}

/** promptfoo takes a prompt that starts like this for a chat, in JSON or YAML. */
export const looksLikeChat = (prompt: string): boolean =>
  /^\s*(- role:|\[\s*(\{%[^%]*%\}\s*)*\{\s*"(role|content)")/.test(prompt);

export const BROKEN_CHAT =
  'The added text cannot stand in this chat prompt. Write the prompt as a list of role and content, and pass vars through "| dump" if it is not plain JSON.';
