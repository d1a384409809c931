// Starts a command's worker: promptfoo's own `eval` on the user's config, in a child process, with our hooks added.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onExit } from 'signal-exit';
import type { HostConfig } from '../promptfoo/config.js';
import { entryOf } from '../promptfoo/provider-setup.js';
import { isRecord } from '../promptfoo/records.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { promptfooCommand } from '../promptfoo/stored-eval.js';
import { type JobOrder, type PlanReply, WORKER_VARIABLE, type WorkerMessage } from './messages.js';
import { workerHook, workerStarter } from './worker-hooks.js';

export interface WorkerStart {
  config: HostConfig;
  order: JobOrder;
  flags: readonly string[];
  env: Record<string, string>;
  /** Its value, if it gives one, is sent back. */
  onMessage(message: WorkerMessage): Promise<PlanReply> | undefined;
}

export interface WorkerEnd {
  /** It was not ended by a signal. */
  exited: boolean;
  /** Another process had promptfoo's database, and promptfoo said so. */
  foundDatabaseBusy: boolean;
  /** The last lines that promptfoo printed, with no secrets. */
  output: string;
}

const NOISE = /^\s*$|^\s+at |^Node\.js |^\(node:|^\(Use `node|^file:\/\/.*:\d+$/;

function lastLines(output: string, { providers }: HostConfig): string {
  return providers
    .flatMap((provider) => entryOf(provider) ?? [])
    .reduce((text, { id, config }) => safeMessage(text, id, config), stripVTControlCharacters(output))
    .split('\n')
    .filter((line) => !NOISE.test(line))
    .slice(-12)
    .join('\n');
}

export async function runWorker({ config, order, flags, env, onMessage }: WorkerStart): Promise<WorkerEnd> {
  const hooks = ['-x', workerHook('beforeAll'), workerHook('afterAll')];
  const args = [promptfooCommand(), 'eval', ...hooks, '-c', config.path, '--no-table', '--no-share', ...flags];
  const child = spawn(process.execPath, [workerStarter(), ...args], {
    env: { ...process.env, ...env, [WORKER_VARIABLE]: '1' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  // If this process is killed outright, the worker ends itself when the channel closes.
  const stopWatching = onExit(() => void child.kill('SIGKILL'));
  // A send fails only if the worker has ended, which its exit reports.
  const send = (message: object): unknown => child.send(message, () => undefined);
  send(order);
  // The user's own code shares the channel, and may send what it likes.
  child.on(
    'message',
    (message) => isRecord(message) && message.attention && onMessage(message.attention as WorkerMessage)?.then(send),
  );
  let output = '';
  let foundDatabaseBusy = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (text) => {
      foundDatabaseBusy ||= String(text).includes('SQLITE_BUSY');
      output = (output + text).slice(-20_000);
    });
  }
  const [code] = await once(child, 'close');
  stopWatching();
  return { exited: code !== null, foundDatabaseBusy, output: lastLines(output, config) };
}
