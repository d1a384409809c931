import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import undiciClock from 'undici/lib/util/timers.js';
import { expect, test, vi } from 'vitest';
import { failureOf } from '../../core/io/failure.js';
import { KaggleProvider } from '../../index.js';
import { atEnd } from '../support/clean-up.js';
import { project } from '../support/project.js';
import { certificate, completion, serve } from '../support/server.js';

const FEED = {
  body: '<rss version="2.0"><channel><title>Daily</title><item><title>Story</title></item></channel></rss>',
};

/** A loopback proxy that tunnels HTTPS and forwards HTTP, if it is given the password "secret". */
async function proxy() {
  const seen = [];
  const allows = ({ method, headers }) =>
    seen.push(method) && headers['proxy-authorization'] === `Basic ${btoa('user:secret')}`;
  const server = createServer((incoming, outgoing) => {
    if (!allows(incoming)) return outgoing.writeHead(407).end();
    const { method, headers } = incoming;
    incoming.pipe(
      forward(incoming.url, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on('connect', (incoming, socket) => {
    if (!allows(incoming)) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    const onward = connect(Number(incoming.url.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { seen, host, url: `http://user:secret@${host}` };
}

const ask = (server, env, config) =>
  new KaggleProvider({
    config: { model: 'a/b', maxRetries: 0, ...config },
    env: { MODEL_PROXY_URL: server.url, MODEL_PROXY_API_KEY: 'token', no_proxy: undefined, NO_PROXY: '', ...env },
  }).callApi('Hello');

test('news goes through HTTPS_PROXY unless NO_PROXY names the host, and names what stops it', async () => {
  const [tls, through] = [await certificate(), await proxy()];
  const [server, folder] = [await serve(() => FEED, tls), project()];
  const trusting = { ...folder.env, NODE_EXTRA_CA_CERTS: folder.write('ca.pem', tls.cert) };
  const news = async (env, base = trusting) => {
    const { code, stderr } = await folder.launch('promptfoo-attention', ['news', '--feed', server.url], {
      env: { ...base, ...env },
    }).done;
    expect(stderr).not.toMatch(/secret|wrong/);
    return [code === 0 ? 'fetched' : stderr, through.seen.splice(0)];
  };
  expect(await news({ HTTPS_PROXY: through.url })).toEqual(['fetched', ['CONNECT']]);
  expect(await news({ https_proxy: `user:secret@${through.host}` })).toEqual(['fetched', ['CONNECT']]);
  expect(await news({ HTTPS_PROXY: through.url, NO_PROXY: 'example.com, 127.0.0.1' })).toEqual(['fetched', []]);
  expect(await news({ HTTPS_PROXY: `http://user:wrong@${through.host}` })).toEqual([
    expect.stringMatching(/refused by the proxy .*\(407\)/),
    ['CONNECT'],
  ]);
  expect(await news({ HTTPS_PROXY: 'socks5://user:secret@127.0.0.1:1' })).toEqual([
    expect.stringMatching(/HTTPS_PROXY must be/),
    [],
  ]);
  expect(await news({}, folder.env)).toEqual([
    expect.stringMatching(/certificate that is not trusted.*NODE_EXTRA_CA_CERTS/),
    [],
  ]);
});

test("KaggleProvider takes its proxy from the config's env too, and tells a dead proxy from a dead server", async () => {
  const [server, through] = [await serve(() => completion('Hi')), await proxy()];
  expect([(await ask(server, { http_proxy: through.url })).output, through.seen]).toEqual(['Hi', ['POST']]);
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const url = `http://127.0.0.1:${closed.address().port}`;
  await once(closed.close(), 'close');
  expect((await ask(server, { http_proxy: url })).error).toMatch(
    /because the proxy 127.0.0.1:\d+ could not \(ECONNREFUSED\)/,
  );
  expect((await ask({ url })).error).toMatch(/could not be reached \(connection refused\)/);
});

test.each([
  [900, { output: 'Hi' }],
  [1e9, { output: 'Hi' }],
  [400, { error: expect.stringMatching(/did not answer within 400 s/) }],
])('with timeoutSeconds: %d, a reply after 800 s gives %j', async (timeoutSeconds, expected) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const server = await serve(async () => {
      // undici keeps a clock of its own. Its first tick starts a timer, and the second moves it on.
      for (const step of [1000, 800_000]) undiciClock.tick(step);
      await vi.advanceTimersByTimeAsync(800_000);
      return completion('Hi');
    });
    for (const env of [{}, { http_proxy: (await proxy()).url }])
      expect(await ask(server, env, { timeoutSeconds })).toMatchObject(expected);
  } finally {
    vi.useRealTimers();
  }
});

test('a proxy on its default port is blamed for its own refusal', () => {
  const refused = Object.assign(new Error('fetch failed'), {
    cause: { code: 'ECONNREFUSED', address: '127.0.0.1', port: 80 },
  });
  expect(failureOf(refused, 1, 'http://proxy.test').what).toContain('because the proxy proxy.test could not');
});
