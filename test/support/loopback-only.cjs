// Preloaded into every test process. promptfoo calls home even with telemetry off, and its
// viewer listens on every interface, so both directions are held to this machine.
const net = require('node:net');

const isLoopback = (host) => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/.test(host);

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function guardedConnect(...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : second;
  if (typeof host !== 'string' || isLoopback(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(Object.assign(new Error(`Tests may not reach ${host}`), { code: 'EACCES' })));
  return this;
};

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function guardedListen(port, ...rest) {
  const onEveryInterface = /^\d+$/.test(String(port)) && typeof rest[0] !== 'string';
  return listen.call(this, port, ...(onEveryInterface ? ['127.0.0.1', ...rest] : rest));
};
