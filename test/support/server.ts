import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { generate } from 'selfsigned';
import { play } from '../../providers/baseline/play.js';
import { atEnd } from './clean-up.js';

/** A loopback server. `answer` gives `{ status, headers, body }`, or nothing to leave the request hanging. */
export async function serve(answer, tls) {
  const requests = [];
  const server = (tls ? createSecureServer : createServer)(tls ?? {}, async (incoming, outgoing) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { url: new URL(incoming.url, 'http://localhost'), headers: incoming.headers, text };
    if (text) request.json = JSON.parse(text);
    requests.push(request);
    const reply = await answer(request, requests.length);
    if (!reply) return;
    const { status = 200, headers = {}, body = '' } = reply;
    const isJson = typeof body === 'object' && !Buffer.isBuffer(body);
    outgoing.writeHead(status, { ...(isJson && { 'content-type': 'application/json' }), ...headers });
    outgoing.end(isJson ? JSON.stringify(body) : body);
  });
  // On a busy machine, a client could reuse a connection just as the server closed it for being idle.
  server.keepAliveTimeout = 0;
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  atEnd(() => server.close().closeAllConnections());
  return { url: `http${tls ? 's' : ''}://127.0.0.1:${server.address().port}`, requests };
}

/** A key and a certificate of its own for a loopback server. */
export async function certificate() {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
  const pems = await generate([{ name: 'commonName', value: 'localhost' }], {
    algorithm: 'sha256',
    keySize: 2048,
    extensions,
  });
  return { key: pems.private, cert: pems.cert };
}

export const promptOf = ({ json }) => json.messages.at(-1).content;

export const solve = (request, player = { kind: 'solver' }) => play(promptOf(request), player);

/** An OpenAI chat completion. */
export function completion(content, { finish = 'stop', message = {}, usage = {} } = {}) {
  const choice = { index: 0, finish_reason: finish, message: { role: 'assistant', content, ...message } };
  const counts = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120, ...usage };
  return { body: { id: 'c', object: 'chat.completion', created: 0, model: 'm', choices: [choice], usage: counts } };
}

/** promptfoo's own OpenAI provider, pointed at a loopback server. */
export const openai = (server, model, config = {}) => ({
  id: `openai:chat:${model}`,
  label: model,
  config: { apiBaseUrl: `${server.url}/v1`, apiKey: 'test', maxRetries: 0, ...config },
});

/** A completion that reports about as many tokens as its prompt has, so that a search soon meets its budget. */
export function billed(request, content) {
  const prompt_tokens = Math.ceil(promptOf(request).length / 3);
  return completion(content, { usage: { prompt_tokens, total_tokens: prompt_tokens + 20 } });
}
