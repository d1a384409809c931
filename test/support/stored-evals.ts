import { execFileSync } from 'node:child_process';

const QUERY =
  "import sqlite3, sys; print(*[id for id, in sqlite3.connect(sys.argv[1]).execute('select id from evals')])";

/** The ids of the evals that `promptfoo view` would list for a project. */
export const storedEvals = ({ path }) =>
  execFileSync('python3', ['-c', QUERY, path('.promptfoo/promptfoo.db')], { encoding: 'utf8' }).match(/\S+/g) ?? [];
