import type { Dispatcher } from 'undici';
import { InputError } from '../input-error.js';

export type Environment = Readonly<Record<string, string | undefined>>;

const dispatchers = new Map<string, Dispatcher>();

/** The proxy address in the first of the named variables that is set, in lower or upper case. */
function proxyIn(environment: Environment, ...names: string[]): string {
  const name = names.flatMap((each) => [each.toLowerCase(), each]).find((each) => environment[each]?.trim());
  const given = environment[name ?? '']?.trim() ?? '';
  const address = given === '' || given.includes('://') ? given : `http://${given}`;
  if (address === '' || (/^https?:/i.test(address) && URL.canParse(address))) return address;
  throw new InputError(`${name} must be the address of an HTTP proxy, such as http://proxy.example.com:3128.`);
}

/** The proxy that the environment sets for an address, before NO_PROXY is applied. Empty if there is none. */
export function proxyFor(url: URL, environment: Environment): string {
  return proxyIn(environment, ...(url.protocol === 'https:' ? ['HTTPS_PROXY'] : []), 'HTTP_PROXY');
}

/** A dispatcher that uses the environment's proxies. undici's default 300 s timeouts are off: callers set the limit. */
export async function dispatcherFor(environment: Environment): Promise<Dispatcher> {
  const routes = {
    httpProxy: proxyIn(environment, 'HTTP_PROXY'),
    httpsProxy: proxyIn(environment, 'HTTPS_PROXY'),
    noProxy: environment.no_proxy ?? environment.NO_PROXY ?? '',
  };
  const key = JSON.stringify(routes);
  const { EnvHttpProxyAgent } = await import('undici');
  // Plain HTTP is not tunnelled, because many proxies allow a tunnel only to port 443. The timeouts are turned off on
  // each request, because the agent's timeout options do not apply to proxied requests.
  const dispatcher =
    dispatchers.get(key) ??
    new EnvHttpProxyAgent({ ...routes, connectTimeout: 0, proxyTunnel: false }).compose(
      (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    );
  dispatchers.set(key, dispatcher);
  return dispatcher;
}
