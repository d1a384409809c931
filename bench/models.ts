// Runs the tracking suite on three real models, one at a time, and writes their snapshots into results/.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CACHE, modelName, type Size, startOllama } from './ollama.js';

const SIZES: readonly Size[] = ['135M', '360M', '1.7B'];
const CONFIG = 'results/smollm2.yaml';

const named = process.argv.slice(2).map((size) => size.toUpperCase());
for (const size of SIZES.filter((each) => named.length === 0 || named.includes(each))) {
  const { url, stop } = await startOllama(size);
  const env = { ...process.env, OLLAMA_BASE_URL: url, MODEL: modelName(size), SIZE: size };
  const node = (...args: string[]): unknown => execFileSync(process.execPath, args, { env, stdio: 'inherit' });
  const replies = join(CACHE, `${modelName(size)}.json`);
  try {
    node('node_modules/.bin/promptfoo', 'eval', '-c', CONFIG, '--no-cache', '--no-table', '-o', replies);
    node('dist/cli/main.js', 'snapshot', replies, '--out', `results/${modelName(size)}.json`);
  } finally {
    stop();
  }
}
