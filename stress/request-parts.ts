// Cuts the request of a stored row into the test's own material, the added items, and the rest of the prompt.
//
// A row stores its items, but not where they ended up: the user's own template or code may have numbered, reordered or
// cut them. So each is looked for in the request. What cannot be found is left as plain text, and is never marked wrongly.
import type { PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { joinedParts, type RequestPart, type ShownCall } from '../analysis/shown-call.js';
import { visitLeaves } from '../promptfoo/leaves.js';
import type { Turn } from '../promptfoo/messages/chat.js';
import { readChat, writtenChat } from '../promptfoo/messages/read-chat.js';
import { jsonIn, valueAt } from '../promptfoo/records.js';
import { findCalls, resultsIn, toolsIn } from '../promptfoo/tools/shapes.js';
import { formatCall } from '../promptfoo/tools/wording.js';
import type { Item } from './axes/axis.js';
import { sentRequest, varsBeside } from './show-request.js';
import { textsIn } from './sources/document-shapes.js';

/** Longer text between two added items is taken for a part of the prompt. */
const LONGEST_JOINT = 300;

/** A message, a tool or a var, as text to read. */
interface Block {
  heading: string;
  text: string;
  /** Every text in its data, by which an added item is known. */
  leaves: string[];
}

function leavesOf(data: unknown): string[] {
  const leaves: string[] = [];
  visitLeaves(data, (value) => typeof value === 'string' && value.trim() && leaves.push(value.trim()));
  return leaves;
}

function turnBlock({ role, text, written }: Turn): Block {
  const calls = role === 'tool' ? findCalls(written).map(({ value }) => formatCall(value)) : [];
  const results = role === 'tool' ? resultsIn(written).map((result) => result.text) : [];
  const lines = [...new Set([text, ...calls, ...results])].filter(Boolean);
  const heading = role === 'tool' ? (calls.length > 0 ? 'tool call' : 'tool result') : role;
  return { heading, text: lines.join('\n') || JSON.stringify(written), leaves: [...leavesOf(written), ...results] };
}

const textBlock = (heading: string, text: string): Block => ({ heading, text, leaves: [text.trim()] });

/** `isChat` reads plain text as the provider would: as one turn, or as `role:` lines. */
function promptBlocks(prompt: string, providerId: string, isChat: boolean): Block[] {
  const chat = isChat ? readChat(prompt, providerId) : writtenChat(prompt);
  const system = ['system_instruction', 'systemInstruction'].flatMap((name) => leavesOf(valueAt(jsonIn(prompt), name)));
  return chat
    ? [...system.map((text) => textBlock('system', text)), ...chat.turns.map(turnBlock)]
    : [textBlock('', prompt)];
}

const toolBlocks = (tools: readonly unknown[] = []): Block[] =>
  toolsIn(tools).map(({ name, description }) => ({
    heading: 'tool',
    text: `${name}: ${description}`,
    leaves: [name],
  }));

const headed = ({ heading }: Block): string => (heading ? `[${heading}] ` : '');

const addedPart = (text: string, item: Item | undefined, culprits: ReadonlySet<string>): RequestPart => ({
  kind: item && culprits.has(item.id) ? 'culprit' : 'added',
  text,
  items: item ? [item.id] : [],
});

/** For an axis that adds whole messages or tools. A block is the test's own if the request has it with no load too. */
function byBlocks(
  blocks: readonly Block[],
  unloaded: readonly Block[],
  items: readonly Item[],
  culprits: ReadonlySet<string>,
): RequestPart[] {
  const own = new Set(unloaded.map((block) => headed(block) + block.text));
  // A text that two items share, such as the name of a role, tells neither.
  const owners = new Map<string, Item | undefined>();
  for (const item of items)
    for (const leaf of new Set(leavesOf(item.value))) owners.set(leaf, owners.has(leaf) ? undefined : item);
  for (const leaf of unloaded.flatMap(({ leaves }) => leaves)) owners.delete(leaf);
  return blocks.map((block) => {
    const text = headed(block) + block.text;
    const item = block.leaves.map((leaf) => owners.get(leaf)).find(Boolean);
    return own.has(text) ? { kind: 'own', text: `${text}\n`, items: [] } : addedPart(`${text}\n`, item, culprits);
  });
}

/** For an axis that adds to a var, whose texts a template has put somewhere in the prompt. */
function byTexts(
  whole: string,
  ownTexts: readonly string[],
  items: readonly Item[],
  culprits: ReadonlySet<string>,
): RequestPart[] {
  const longest = (item: Item): string => leavesOf(item.value).sort((a, b) => b.length - a.length)[0] ?? '';
  const sought = [
    ...ownTexts.map((text) => ({ text: text.trim(), item: undefined })),
    ...items.map((item) => ({ text: longest(item), item })),
  ];
  const found = sought.flatMap(({ text, item }) => {
    const form = [text, JSON.stringify(text).slice(1, -1)].find((each) => each && whole.includes(each));
    return form ? { start: whole.indexOf(form), form, item } : [];
  });
  const parts: RequestPart[] = [];
  let done = 0;
  for (const { start, form, item } of found.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const part: RequestPart = item ? addedPart(form, item, culprits) : { kind: 'own', text: form, items: [] };
    // What stands between two added items, such as a number or a title, is there because of them.
    const isAmongAdded = part.kind === 'added' && parts.at(-1)?.kind === 'added' && start - done <= LONGEST_JOINT;
    parts.push({ kind: isAmongAdded ? 'added' : 'plain', text: whole.slice(done, start), items: [] }, part);
    done = start + form.length;
  }
  return [...parts, { kind: 'plain', text: whole.slice(done), items: [] }];
}

/** `culprits` are the ids of the items to mark. */
export function requestParts(
  raw: PromptfooResult,
  culprits: ReadonlySet<string>,
): Pick<ShownCall, 'request' | 'notes'> {
  const { notes, prompt, rebuilt } = sentRequest(raw);
  const providerId = String(raw.provider?.id);
  const asText = (blocks: readonly Block[]): string => blocks.map((block) => headed(block) + block.text).join('\n');
  if (!rebuilt) {
    return { notes, request: [{ kind: 'plain', text: asText(promptBlocks(prompt, providerId, false)), items: [] }] };
  }
  const { axis, stored, vars, tools, earlier = [] } = rebuilt;
  if (axis.changes === 'vars') {
    const carried = varsBeside(prompt, vars).map(([name, text]) => textBlock(`var ${name}`, text));
    const setting = stored.setting ? [textBlock('set', stored.setting)] : [];
    const whole = asText([...promptBlocks(prompt, providerId, false), ...carried, ...setting]);
    const own = textsIn(stored.ownVars[stored.var] ?? valueAt(raw.vars, stored.var));
    return { notes, request: joinedParts(byTexts(whole, own, stored.items, culprits)) };
  }
  const blocks = [
    ...earlier.map((message) => textBlock('sent first, in the same session', message)),
    ...promptBlocks(prompt, providerId, true),
    ...toolBlocks(tools),
  ];
  const unloaded = [...promptBlocks(String(raw.prompt?.raw), providerId, true), ...toolBlocks(stored.ownTools)];
  return { notes, request: joinedParts(byBlocks(blocks, unloaded, stored.items, culprits)) };
}
