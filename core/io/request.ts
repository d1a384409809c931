import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestInit, Response } from 'undici';
import { InputError } from '../input-error.js';
import { failureOf } from './failure.js';
import { dispatcherFor, type Environment, proxyFor } from './proxy.js';

export interface Limits {
  /** For each try, from connecting to the last byte. */
  seconds: number;
  megabytes: number;
  retries: number;
  /** Where to look for the proxy settings, if not in the process's own variables. */
  environment?: Environment;
}

export interface Received {
  status: number;
  contentType: string;
  body: Buffer;
}

const TRANSIENT = new Set([408, 409, 429, 500, 502, 503, 504, 529]);
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
/** About 25 days. A timer set for longer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An address without its query or password, which may hold a secret. */
export function shownUrl(url: URL): string {
  return `${url.origin}${url.pathname}`;
}

export function webAddress(text: string, what: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.password) return url;
  throw new InputError(`${what} must be an address that starts with https:// or http://, with no password in it.`);
}

async function bodyOf(response: Response, url: URL, megabytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > megabytes * 1e6)
      throw new InputError(`${shownUrl(url)} sent more than the limit of ${megabytes} MB. Check the address.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * A request within limits of time and size. Dropped connections, transient statuses and
 * whatever `isTransient` adds are tried again. The last response is returned, whatever its status.
 */
export async function request(
  url: URL,
  init: RequestInit,
  limits: Limits,
  isTransient: (received: Received) => boolean = () => false,
): Promise<Received> {
  const { environment = process.env } = limits;
  const { fetch } = await import('undici');
  const dispatcher = await dispatcherFor(environment);
  for (let attempt = 0; ; attempt++) {
    const isLast = attempt >= limits.retries;
    let wait = Number(environment.PROMPTFOO_REQUEST_BACKOFF_MS ?? FIRST_WAIT_MS) * 2 ** attempt;
    const timeout = new AbortController();
    const timer = setTimeout(
      () => timeout.abort(new DOMException('timed out', 'TimeoutError')),
      Math.min(limits.seconds * 1000, LONGEST_TIMER_MS),
    );
    try {
      const response = await fetch(url, {
        ...init,
        dispatcher,
        signal: AbortSignal.any([timeout.signal, ...(init.signal ? [init.signal] : [])]),
      });
      const body = await bodyOf(response, url, limits.megabytes);
      const received = { status: response.status, contentType: response.headers.get('content-type') ?? '', body };
      wait = Math.max(wait, 1000 * Number(response.headers.get('retry-after')) || 0);
      if (isLast || wait > LONGEST_WAIT_MS || !(TRANSIENT.has(response.status) || isTransient(received)))
        return received;
    } catch (error) {
      if (error instanceof InputError || init.signal?.aborted) throw error;
      const { what, advice, lasting } = failureOf(error as Error, limits.seconds, proxyFor(url, environment));
      if (isLast || lasting)
        throw new InputError(`${shownUrl(url)} ${what}${attempt > 0 ? `, in ${attempt + 1} tries` : ''}. ${advice}`);
    } finally {
      clearTimeout(timer);
    }
    await sleep(Math.min(wait, LONGEST_WAIT_MS));
  }
}

/** A body's JSON, or undefined if it has none. */
export function jsonOf({ body }: Received): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}
