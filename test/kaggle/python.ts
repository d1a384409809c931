import { join } from 'node:path';
import { ROOT, start } from '../support/project.js';

export const VENV = join(ROOT, '.venv');
export const python = join(VENV, 'bin', 'python');

/** Runs Python in a scratch folder, where the SDK finds no .env. sitecustomize.py holds it to loopback. */
export function runPython(folder, args, { env = {}, input } = {}) {
  const PYTHONPATH = [join(ROOT, 'test/kaggle'), join(ROOT, 'kaggle')].join(':');
  // The CLI's package wants a login on import, and any will do for its offline checks.
  const base = {
    KAGGLE_USERNAME: 'nobody',
    KAGGLE_KEY: 'none',
    PATH: process.env.PATH,
    HOME: folder,
    PYTHONPATH,
    PYTHONPYCACHEPREFIX: join(ROOT, '.cache/bytecode'),
    LC_ALL: 'C',
  };
  return start(python, args, { cwd: folder, env: { ...base, ...env }, input }).done;
}
