import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { atEnd } from './clean-up.js';
import { inProcess, isPlainCommand } from './in-process.js';
import { evaluateInLibrary } from './library.js';
import { PREBUNDLED, PROMPTFOO, ROOT } from './promptfoo-install.js';

export { PROMPTFOO, ROOT };
export const GUARD = join(ROOT, 'test/support/loopback-only.cjs');
const SHORT_LIVED = join(ROOT, 'test/support/short-lived.cjs');

export function binOf(folder, name) {
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, bin[name]);
}

/** Starts a program. `done` gives its exit code and what it printed. */
export function start(command, args, options) {
  const child = spawn(command, args, options);
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
  if (!options.keepsInput) child.stdin.end(options.input);
  atEnd(() => child.kill('SIGKILL'));
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, ...seen, all: seen.stdout + seen.stderr }));
  });
  return { child, done, seen };
}

/**
 * As it starts, promptfoo's command looks for a red-team config. If there is none in YAML it tries TypeScript, and
 * installs a loader that slows every later import. So this writes one, which nothing else reads.
 */
export const skipTypeScriptLoader = (folder) =>
  writeFileSync(join(folder, 'redteam.yaml'), dump({ prompts: ['unused'], providers: ['echo'] }));

/**
 * A scratch folder. With `linked`, it has this package and promptfoo as a user's project would. With `slowStart`,
 * promptfoo starts there as it does for most users: not prebundled, and with its TypeScript loader.
 */
export function project({ linked = true, slowStart = !linked, env: extra = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'attention-test-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  if (linked) {
    mkdirSync(path('node_modules'));
    symlinkSync(ROOT, path('node_modules/promptfoo-attention'));
    symlinkSync(slowStart ? PROMPTFOO : PREBUNDLED, path('node_modules/promptfoo'));
  }
  if (!slowStart) skipTypeScriptLoader(folder);
  // Only what is listed gets through, so no real key can reach a test.
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    NO_COLOR: '1',
    // promptfoo takes a stack trace for each line of its debug log. Two frames still show a crash for what it is.
    NODE_OPTIONS: `--stack-trace-limit=2 --max-semi-space-size=64 --require ${JSON.stringify(GUARD)} --require ${JSON.stringify(SHORT_LIVED)}`,
    // Node 22 and later keep the code that they have compiled.
    NODE_COMPILE_CACHE: join(ROOT, '.cache/compiled'),
    PROMPTFOO_CONFIG_DIR: path('.promptfoo'),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_DISABLE_SHARING: '1',
    PROMPTFOO_DISABLE_DEBUG_LOG: '1',
    PROMPTFOO_REQUEST_BACKOFF_MS: '1',
    ...extra,
  };
  const launch = (name, args, options = {}) =>
    start(process.execPath, [binOf(path(`node_modules/${name}`), name), ...args], { cwd: folder, env, ...options });
  const self = {
    folder,
    env,
    path,
    launch,
    read: (name) => readFileSync(path(name), 'utf8'),
    json: (name) => JSON.parse(self.read(name)),
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      const isData = typeof content === 'object' && !Buffer.isBuffer(content);
      writeFileSync(path(name), isData ? (name.endsWith('.json') ? JSON.stringify : dump)(content) : content);
      return path(name);
    },
    /** Runs our command. One that only reads and writes data files runs in this process, which saves its start. */
    cli: (...args) => (isPlainCommand(args) ? inProcess(self, args) : self.spawn(...args)),
    spawn: (...args) => launch('promptfoo-attention', args).done,
    promptfoo: (...args) => launch('promptfoo', args).done,

    /** Writes a config like the one from `init`. */
    configure({ providers, options = {}, ...rest }, name = 'promptfooconfig.yaml') {
      self.write('attention.mjs', "export * from 'promptfoo-attention';\n");
      self.write(name, {
        env: { PROMPTFOO_PASS_RATE_THRESHOLD: '0' },
        prompts: [{ label: 'attention', raw: '{{prompt}}' }],
        providers,
        tests: [{ path: 'file://attention.mjs:attentionTests', config: options }],
        extensions: ['file://attention.mjs:afterAll'],
        ...rest,
      });
    },

    /** Runs `promptfoo eval`, and adds the results that it wrote. */
    async evaluate(...args) {
      rmSync(path('results.json'), { force: true });
      const run = await self.promptfoo('eval', '--no-table', '-o', 'results.json', ...args);
      try {
        return { ...run, results: self.json('results.json').results.results };
      } catch {
        return { ...run, results: [] };
      }
    },
    inLibrary: (options) => evaluateInLibrary(self, options),
    report: async (...args) => JSON.parse((await self.cli('report', ...args, '--format', 'json')).stdout),
  };
  return self;
}

export const baseline = (kind, config = {}, label = kind) => ({
  id: 'package:promptfoo-attention:Baseline',
  label,
  config: { kind, ...config },
});
