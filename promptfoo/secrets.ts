// Keeps a config's secrets out of names and error messages, which end up in terminals, CI logs and committed files.
//
// promptfoo names a provider that has no label by its id, and an id can be a whole address or command line, with its
// templates filled in. Its error messages quote the same, and sometimes the request and the response as well.
import { unescape as percentDecoded } from 'node:querystring';
import { isRecord } from './records.js';

const HIDDEN = '[hidden]';
/** Shorter values, such as "true" or "json", are ordinary words in a message. */
const SHORTEST_SECRET = 6;

/** An address, as its scheme, user part, host, path, and query or fragment. */
const ADDRESS = /\b((?:https?|wss?):\/\/)(?:([^\s/?#]*)@)?([^\s/?#]*)([^\s?#"<>]*)([?#]\S*)?/g;
/** A word, a version, or a short part of a model's name, such as "70b". */
const PLAIN_WORD = /^([A-Z]?[a-z]{0,15}|[A-Za-z\d]{1,4}|v\d+[a-z]*)$/;
const NAMES_A_KEY = /^((api|access)[-_]?)?(key|token|secret|password)s?$/i;
/** A key that is known by its look, for one that no config at hand holds. */
const PLAIN_KEY =
  /(?<=\bBearer )[\w.~+/=-]{12,}|(?<=\bBasic )(?=[a-z]*[A-Z\d]\w*[A-Z\d])[\w+/]{12,}=*|\b(?:sk-|gsk_|xai-|AIza)[\w-]{16,}/g;
const COMMAND = /^exec:\s*/;
const SECRET_SETTING = /key|token$|secret|password|cookie|authorization|credential/i;

/** Whether a segment of a URL's path could be an API key. Only a segment made of plain words is taken to be safe. */
function couldBeKey(step: string, at: number, steps: readonly string[]): boolean {
  return NAMES_A_KEY.test(steps[at - 1] ?? '') || !step.split(/[-_.]/).every((part) => PLAIN_WORD.test(part));
}

function withoutKeys(path: string): string {
  // Punctuation at its end belongs to the sentence that quotes the address.
  const [, steps = '', end = ''] = /^(.*?)([.,:;)"']{0,4})$/.exec(path) ?? [];
  const shown = steps.split('/').map((step, at, all) => (couldBeKey(step, at, all) ? HIDDEN : step));
  return shown.join('/') + end;
}

const withBareAddresses = (text: string): string =>
  text.replace(ADDRESS, (_all, scheme, _user, host, path) => scheme + host + withoutKeys(path));

/** The words of an `exec:` id, and the one that names its program. Settings such as `TOKEN=x` may come before it. */
function commandIn(id: string): { program: string; words: string[] } {
  const words: string[] = id.replace(COMMAND, '').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return { program: words.find((word) => !/^\w+=/.test(word)) ?? '', words };
}

/** A provider's name, less any query, user part or argument. */
export function safeProviderName(name: string): string {
  const [prefix] = COMMAND.exec(name) ?? [];
  if (prefix) return prefix + commandIn(name).program;
  // A query may hold spaces, which would end an address inside other text.
  return withBareAddresses(/^(webhook:)?(https?|wss?):\/\//.test(name) ? name.replace(/[?#].*/s, '') : name);
}

/** The parts of an id that its safe name leaves out. */
function secretsInId(id: string): string[] {
  if (COMMAND.test(id)) {
    const { program, words } = commandIn(id);
    return words.filter((word) => word !== program).map((word) => word.replace(/^[\w-]+=|^--.*|["']/g, ''));
  }
  return [...id.matchAll(ADDRESS)].flatMap(([, , user = '', , path = '', query = '']) => [
    ...user.split(':'),
    // A user part is sent as a Basic header, which a server may quote.
    Buffer.from(percentDecoded(user)).toString('base64'),
    ...path
      .split('/')
      .filter(couldBeKey)
      .flatMap((step) => step.split(/[;=:]/)),
    ...query.split(/[?#&]/).map((pair) => pair.replace(/^[^=]*=/, '')),
  ]);
}

/** A header's value can be "Bearer x", and a server may quote only the x. */
function secretsInConfig(value: unknown, isSecret: boolean, depth = 0): string[] {
  if (typeof value === 'string') {
    const variables = [...value.matchAll(/\{\{\s*env\.(\w+)/g)].map(([, name]) => process.env[name as string] ?? '');
    return [...variables, ...secretsInId(value), ...(isSecret ? value.split(/[\s;=]+/) : [])];
  }
  if (!isRecord(value) || depth > 3) return [];
  return Object.entries(value).flatMap(([name, each]) =>
    secretsInConfig(each, isSecret || /^(headers|queryParams)$/.test(name) || SECRET_SETTING.test(name), depth + 1),
  );
}

/** An error's own words, without a stack trace, or the request and the response that promptfoo adds to some. */
function withoutDumps(message: string): string {
  return message
    .replace(/\n +at .*/g, '')
    .replace(/(Command failed: \S+).*?\{"vars":[^\n]*\n?/s, '$1: ')
    .replace(/(Failed to transform response: .*?) : .*"status":([45]\d\d),"statusText".*/s, 'HTTP $2: $1')
    .replace(/(Failed to transform response: .*?) : .*/s, '$1')
    .trim();
}

/** An error message that is fit to print and to store. `config` is the provider's, where it is at hand. */
export function safeMessage(message: string, providerId: string, config?: unknown): string {
  return [...secretsInId(providerId), ...secretsInConfig(config, false)]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, HIDDEN), withBareAddresses(withoutDumps(message)))
    .replace(PLAIN_KEY, HIDDEN);
}
