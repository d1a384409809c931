// Runs our command, or promptfoo's library, inside the test's own process. Starting promptfoo's command takes seconds.
import { format } from 'node:util';

const DATA_COMMANDS = ['report', 'check', 'snapshot', 'show', 'generate', 'audit', 'kaggle', 'news', 'init'];

/** A config or a suite of the user's own is code, which must be loaded by a real process. */
export const isPlainCommand = ([command, ...args]) =>
  DATA_COMMANDS.includes(command) && !args.some((arg) => arg === '-c' || /\.m?[jt]s$/.test(arg));

let lastTurn = Promise.resolve();

/** Gives `work` a project's folder, environment and terminal. Those belong to the whole process, so callers take turns. */
export function within({ folder, env }, work) {
  const turn = lastTurn.then(async () => {
    const seen = { stdout: '', stderr: '' };
    const saved = { cwd: process.cwd(), env: process.env, log: console.log, error: console.error };
    const writers = { stdout: process.stdout.write, stderr: process.stderr.write };
    const print = (name) => (text) => {
      seen[name] += text;
      return true;
    };
    for (const name of Object.keys(seen)) process[name].write = print(name);
    console.log = (...parts) => print('stdout')(`${format(...parts)}\n`);
    console.error = (...parts) => print('stderr')(`${format(...parts)}\n`);
    process.env = { ...env };
    process.chdir(folder);
    // As in the processes that tests start (see project.ts).
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 2;
    try {
      await work();
      return { code: process.exitCode ?? 0, ...seen, all: seen.stdout + seen.stderr };
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
      process.exitCode = undefined;
      process.chdir(saved.cwd);
      process.env = saved.env;
      Object.assign(console, { log: saved.log, error: saved.error });
      for (const name of Object.keys(seen)) process[name].write = writers[name];
    }
  });
  lastTurn = turn.catch(() => undefined);
  return turn;
}

export async function inProcess(project, args) {
  const { runCommand } = await import('../../cli/program.js');
  return within(project, () => runCommand(args));
}
