// promptfoo's own `eval` on the user's config, in a process of its own, with the hook added.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { onExit } from 'signal-exit';
import type { HostConfig } from '../promptfoo/config.js';
import { entryOf } from '../promptfoo/provider-setup.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { promptfooCommand } from '../promptfoo/stored-eval.js';
import { REQUEST_VARIABLE, type Request } from './request.js';

const NOISE = /^\s*$|^\s+at |^Node\.js |^\(node:|^\(Use `node|^file:\/\/.*:\d+$/;

/** Runs promptfoo to its end, and gives the last that it said. */
export async function evaluate(config: HostConfig, request: Request, flags: readonly string[]): Promise<string> {
  const hook = `file://${createRequire(import.meta.url).resolve('promptfoo-attention')}:beforeAll`;
  const command = [promptfooCommand(), 'eval', '-x', hook, '-c', config.path, '--no-table', '--no-share', ...flags];
  const showsProgress = process.stderr.isTTY && !request.planPath;
  const child = spawn(process.execPath, command, {
    env: { ...process.env, [REQUEST_VARIABLE]: JSON.stringify(request) },
    stdio: ['ignore', 'pipe', showsProgress ? 'inherit' : 'pipe'],
  });
  const stopWatching = onExit(() => void child.kill('SIGKILL'));
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (text) => {
      said = (said + text).slice(-20_000);
    });
  }
  await once(child, 'close');
  stopWatching();
  const safe = config.providers
    .flatMap((provider) => entryOf(provider) ?? [])
    .reduce((text, { id, config: settings }) => safeMessage(text, id, settings), stripVTControlCharacters(said));
  return safe
    .split('\n')
    .filter((line) => !NOISE.test(line))
    .slice(-12)
    .join('\n');
}
