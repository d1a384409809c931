// Reads a rendered prompt as the chat that a provider would make of it.
import { parseYaml } from '../../core/io/data-file.js';
import { looksLikeChat } from '../chats.js';
import { jsonIn } from '../records.js';
import { messagesInLines, splitsAtRoles } from '../role-lines.js';
import type { Chat } from './chat.js';
import { gemini } from './gemini.js';
import { messageList } from './message-list.js';

const SHAPES = [messageList, gemini];

/** The chat that a prompt spells out in JSON or YAML. Nothing if it is plain text, or other data. */
export function writtenChat(prompt: string): Chat | undefined {
  const data = prompt.trimStart().startsWith('- role:') ? parseYaml(prompt, 'The prompt') : jsonIn(prompt);
  return SHAPES.map((shape) => shape(data)).find(Boolean);
}

/** Plain text is one user turn, unless the provider splits it at roles. Nothing if the prompt is a chat that is broken. */
export function readChat(prompt: string, providerId: string): Chat | undefined {
  // Those providers take YAML for plain text.
  const isPlainYaml = splitsAtRoles(providerId) && prompt.trimStart().startsWith('- role:');
  const written = isPlainYaml ? undefined : writtenChat(prompt);
  return (
    written ?? (looksLikeChat(prompt) && !isPlainYaml ? undefined : messageList(messagesInLines(prompt, providerId)))
  );
}
