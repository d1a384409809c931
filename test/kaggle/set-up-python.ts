import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { python, VENV } from './python.js';

/** Installs the real SDK and CLI into .venv, before the Kaggle tests. */
export default function setUpPython() {
  if (!existsSync(python)) execFileSync(process.env.PYTHON ?? 'python3', ['-m', 'venv', VENV], { stdio: 'inherit' });
  const requirements = new URL('requirements.txt', import.meta.url).pathname;
  // The tests import a small part of these packages, and Python compiles that on first use.
  const install = ['-m', 'pip', 'install', '--quiet', '--no-compile', '--requirement', requirements];
  execFileSync(python, install, { stdio: 'inherit' });
}
