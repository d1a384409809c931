// Runs the tracking suite on three real models, one at a time, and writes their snapshots and picture into results/.
// Name sizes to run only those: npm run bench:models -- 360M. With "picture", it runs none.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../analysis/entries.js';
import { readResults } from '../../analysis/read/read-results.js';
import { buildReport } from '../../report/build-report.js';
import { SUITES } from '../../suites/list.js';
import { CACHE, modelName, type Size, startOllama } from './ollama.js';
import { picture } from './picture.js';

const SIZES: readonly Size[] = ['135M', '360M', '1.7B'];
const CONFIG = 'results/smollm2.yaml';

const snapshotOf = (size: Size): string => `results/${modelName(size)}.json`;

const named = process.argv.slice(2).map((size) => size.toUpperCase());
for (const size of SIZES.filter((each) => named.length === 0 || named.includes(each))) {
  const { url, stop } = await startOllama(size);
  const env = { ...process.env, OLLAMA_BASE_URL: url, MODEL: modelName(size), SIZE: size };
  const node = (...args: string[]): unknown => execFileSync(process.execPath, args, { env, stdio: 'inherit' });
  const replies = join(CACHE, `${modelName(size)}.json`);
  try {
    node('node_modules/.bin/promptfoo', 'eval', '-c', CONFIG, '--no-cache', '--no-table', '-o', replies);
    node('dist/cli/main.js', 'snapshot', replies, '--out', snapshotOf(size));
  } finally {
    stop();
  }
}

const results = await readResults(SIZES.map(snapshotOf), { suites: SUITES });
writeFileSync('results/smollm2.svg', picture(buildReport(entriesOf(results), SUITES).providers));
