// Some providers split a prompt that is plain text into turns, at lines such as `user: …`.
import type { Message } from '../core/suite.js';

export const splitsAtRoles = (id: string): boolean =>
  /^anthropic:(?!completion)|^bedrock:(converse:|.*anthropic\.claude)|^vertex:(chat:)?claude/.test(id);

/** The colon after a role that starts a line. Only Converse takes a role in any letter case. */
export const roleColon = (id: string): RegExp =>
  new RegExp('(?<=^[^\\S\\n]*(?:user|assistant|system|thinking)):', id.startsWith('bedrock:converse:') ? 'gmi' : 'gm');

/** The messages that a provider finds in plain text. For most, that is one from the user. */
export function messagesInLines(prompt: string, providerId: string): Message[] {
  if (!splitsAtRoles(providerId)) return [{ role: 'user', content: prompt }];
  const colon = roleColon(providerId);
  const turns: Message[] = [];
  let system: Message | undefined;
  for (const line of prompt.split('\n')) {
    const at = line.search(colon);
    const role = line.slice(0, Math.max(0, at)).trim().toLowerCase();
    const content = line.slice(at + 1);
    const last = turns.at(-1);
    if (role === 'system') system = { role, content };
    else if (role === 'user' || role === 'assistant') turns.push({ role, content });
    else if (last) last.content += `\n${line}`;
    else turns.push({ role: 'user', content: line });
  }
  return [system ?? [], turns]
    .flat()
    .map(({ role, content }) => ({ role, content: content.trim() }))
    .filter(({ content }) => content !== '');
}
