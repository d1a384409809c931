import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promptfooCommand } from '../../promptfoo/stored-eval.js';
import { median } from './figures.js';

export interface Probe {
  milliseconds: number;
  peakMb: number;
  addedMb: number;
}

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'attention-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(ROOT, join(scratch, 'node_modules', 'promptfoo-attention'));

export function scratchFile(name: string, content: unknown): string {
  writeFileSync(join(scratch, name), JSON.stringify(content));
  return join(scratch, name);
}

function node(args: readonly string[]): string {
  const env = {
    PATH: process.env.PATH,
    PROMPTFOO_CONFIG_DIR: mkdtempSync(join(scratch, 'promptfoo-')),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_PASS_RATE_THRESHOLD: '0',
  };
  const guard = join(ROOT, 'test', 'support', 'loopback-only.cjs');
  return execFileSync(process.execPath, ['--require', guard, ...args], {
    cwd: scratch,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** The median of some runs of a job in probe.ts. */
export function probe(job: string, argument = '', runs = 9): Probe {
  const all = Array.from(
    { length: runs },
    (): Probe => JSON.parse(node([fileURLToPath(new URL('probe.js', import.meta.url)), job, argument])),
  );
  const of = (name: keyof Probe): number => median(all.map((each) => each[name]));
  return { milliseconds: of('milliseconds'), peakMb: of('peakMb'), addedMb: of('addedMb') };
}

/** The median milliseconds of a whole `promptfoo eval`. */
export function timeEval(config: object, flags: readonly string[] = [], runs = 5): number {
  const command = [promptfooCommand(), 'eval', '--no-table', '-c', scratchFile('config.json', config), ...flags];
  return median(
    Array.from({ length: runs }, () => {
      const start = performance.now();
      node(command);
      return performance.now() - start;
    }),
  );
}
