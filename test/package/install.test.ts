import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { beforeAll, expect, test } from 'vitest';
import golden from '../fixtures/golden.json';
import { baseline, PROMPTFOO, project, ROOT, start } from '../support/project.js';
import { withoutPlans } from '../support/rows.js';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** npm has to reach its registry, so it runs outside the loopback guard. */
async function succeed(cwd, command, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
  );
  const { code, stdout, all } = await start(command, args, { cwd, env }).done;
  expect(code, all).toBe(0);
  return stdout;
}

/**
 * The working tree's files, less the ignored ones, as a repository of its own. npm installs its devDependencies to build
 * it, so those that only tests use are left out. The build needs only the types of promptfoo, which is 2 GB, so that one is
 * linked.
 */
async function repository() {
  const { folder, json, write } = project({ linked: false });
  const files = (await succeed(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard'))
    .trim()
    .split('\n');
  for (const file of files.filter((name) => existsSync(join(ROOT, name)))) cpSync(join(ROOT, file), join(folder, file));
  const manifest = json('package.json');
  expect(manifest.devDependencies).toHaveProperty('promptfoo');
  const forBuild = Object.entries(manifest.devDependencies).filter(([name]) =>
    /^(typescript$|esbuild$|@types\/)/.test(name),
  );
  manifest.devDependencies = { ...Object.fromEntries(forBuild), promptfoo: `file:${PROMPTFOO}` };
  write('package.json', manifest);
  await succeed(folder, 'git', 'init', '--quiet');
  await succeed(folder, 'git', 'add', '.');
  await succeed(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '--message',
    'Test',
  );
  return `git+file://${folder}`;
}

async function tarball() {
  const { folder } = project({ linked: false });
  const packed = await succeed(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder);
  const [{ filename, files }] = Object.values(JSON.parse(packed));
  const needed =
    /^(dist\/(?!tools).*\.(js|d\.ts)|kaggle\/scorer\/\w+\.py|docs\/[\w-]+\.md|(README|CHANGELOG)\.md|LICENSE|package\.json|options\.schema\.json)$/;
  expect(files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
  return join(folder, filename);
}

async function installedFrom(source) {
  const folder = project({ linked: false });
  folder.write('package.json', { name: 'host', private: true });
  // promptfoo is large, so it is linked. `npm ls` fails if its version is not one that this package accepts.
  await succeed(
    folder.folder,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    '--legacy-peer-deps',
    source,
  );
  symlinkSync(PROMPTFOO, folder.path('node_modules/promptfoo'));
  await succeed(folder.folder, 'npm', 'ls', 'promptfoo');
  expect(existsSync(folder.path('node_modules/.bin/promptfoo-attention'))).toBe(true);
  return folder;
}

/** The package's files in a project, each with a hash of its content. */
function hashesIn(folder) {
  const cwd = folder.path('node_modules/promptfoo-attention');
  const names = globSync('**', { cwd, ignore: ['node_modules', 'package.json'] });
  return Object.fromEntries(names.map((name) => [name, sha256(readFileSync(join(cwd, name)))]));
}

let packed;
beforeAll(async () => {
  packed = await installedFrom(await tarball());
});

test('installed from a git URL, it has the files that npm pack gives', async () => {
  const files = hashesIn(await installedFrom(await repository()));
  expect(files).toHaveProperty(['dist/cli/main.js']);
  expect(files).toEqual(hashesIn(packed));
});

test(`installed from npm pack on Node ${process.versions.node}, everything works`, async () => {
  const folder = packed;
  // These must run the installed command, and not this checkout's source.
  expect((await folder.spawn('init')).stdout).toContain('Next: npx promptfoo eval -o results.json');
  folder.configure({ providers: [baseline('solver'), baseline('forgetful')], options: { samples: 2 } });
  const { code, results, stdout } = await folder.evaluate();
  expect([code, results.length]).toEqual([0, 2 * (36 + 36)]);
  expect(stdout).toMatch(/solver \(simulated\) +1\.00 /);
  const { providers } = JSON.parse((await folder.spawn('report', 'results.json', '--format', 'json')).stdout);
  expect(providers[0].suites).toMatchObject({ geometry: { score: 1 }, distraction: { score: 1 } });
  expect((await folder.spawn('report', '--out', 'report.html')).code).toBe(0);
  expect((await folder.spawn('check', 'results.json', '--min', 'geometry=0.99')).code).toBe(1);
  expect((await folder.spawn('span', '--axis', 'shifting', '--budget', '10k')).stdout).toMatch(
    /forgetful.*\n {2}shifting: 50% /,
  );
  expect((await folder.spawn('kaggle', 'export', '--out', 'tasks')).stdout.match(/^kaggle b t push/gm)).toHaveLength(
    27,
  );

  const script =
    "import * as plugin from 'promptfoo-attention'; console.log(JSON.stringify([plugin.PROTOCOL, plugin.attentionTests(JSON.parse(process.argv[1]))]))";
  for (const { options } of Object.values(golden).at(-1)) {
    const [protocol, rows] = JSON.parse(
      await succeed(folder.folder, process.execPath, '--input-type=module', '--eval', script, JSON.stringify(options)),
    );
    expect(golden[protocol]).toContainEqual({ options, sha256: sha256(JSON.stringify(withoutPlans(rows))) });
  }
  expect(
    JSON.parse(readFileSync(folder.path('node_modules/promptfoo-attention/options.schema.json'), 'utf8')).properties,
  ).toHaveProperty('samples');
});
