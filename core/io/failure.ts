// Turns a network error from fetch into a plain description and advice.

type Cause = Partial<NodeJS.ErrnoException & { errors: Cause[]; address: string; port: number; hostname: string }>;

/** What went wrong on the way to a server, and whether trying again could help. */
export interface Failure {
  what: string;
  advice: string;
  /** Retrying would not help. */
  lasting?: boolean;
}

/** fetch wraps the real error once or twice, and lists one for each address that it tried. */
function innermost(error: Cause): Cause {
  const inner = (error.cause as Cause | undefined) ?? error.errors?.[0];
  return inner ? innermost(inner) : error;
}

export function failureOf(error: Error, seconds: number, proxy: string): Failure {
  if (error.name === 'TimeoutError')
    return { what: `did not answer within ${seconds} s`, advice: 'Allow it more time, or try again later.' };
  const { code: given, message = '', address, port, hostname } = innermost(error);
  const code = String(given ?? '');
  const via = proxy ? new URL(proxy) : undefined;
  const refusal = /Proxy (?:response|Authentication Required) \((\d+)\)/.exec(message)?.[1];
  if (via && refusal)
    return {
      what: `was refused by the proxy ${via.host} (${refusal})`,
      advice: "Check the proxy's address and password, or NO_PROXY.",
      lasting: refusal < '500',
    };
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
    return {
      what: `has a certificate that is not trusted (${code})`,
      advice: "If it is your network's own, name its authority in NODE_EXTRA_CA_CERTS.",
      lasting: true,
    };
  if (
    via &&
    (hostname === via.hostname ||
      (address !== undefined && port === Number(via.port || (via.protocol === 'https:' ? 443 : 80))))
  )
    return {
      what: `could not be reached, because the proxy ${via.host} could not (${code})`,
      advice: 'Check HTTPS_PROXY and HTTP_PROXY.',
    };
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET/.test(code))
    return { what: 'closed the connection before its answer was whole', advice: 'Try again later.' };
  const words = {
    ENOTFOUND: 'no such host',
    EAI_AGAIN: 'its name could not be looked up',
    ECONNREFUSED: 'connection refused',
  }[code];
  return {
    what: `could not be reached (${words ?? (code || message)})`,
    advice: 'Check the address and the network, and try again.',
  };
}
