// Before the tests, copies promptfoo and bundles its dependencies into one file, as Vite does for a web page.
//
// The tests start promptfoo some 300 times, and half of each start goes on finding and reading 1,900 small files. In the
// copy, promptfoo's own code differs only in where it imports those dependencies from. The copy is made once for each
// version, so delete node_modules/.cache after a change to this file.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { PREBUNDLED, PROMPTFOO } from './promptfoo-install.js';

/** promptfoo imports these only when it opens its database, which every run does. */
const DATABASE = ['@libsql/client/node', 'drizzle-orm/libsql/node'];
const NATIVE = ['libsql'];

/** What promptfoo's command and library import as they start. */
async function startUpImports() {
  const { metafile } = await build({
    entryPoints: ['main.js', 'index.js'].map((name) => join(PROMPTFOO, 'dist/src', name)),
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    metafile: true,
    outdir: 'unused',
    write: false,
    logLevel: 'error',
    plugins: [{ name: 'static-imports', setup: (bundler) => bundler.onResolve({ filter: /./ }, skipDynamicImport) }],
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const packages = imports.filter(
    ({ external, kind, path }) => external && kind !== 'dynamic-import' && !isBuiltin(path),
  );
  return [...new Set(packages.map(({ path }) => path)), ...DATABASE];
}

const skipDynamicImport = ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined);

/** A module that exports what one dependency does, out of the bundle. */
function standIn(at, namespace) {
  const names = Object.keys(namespace).map((name) => JSON.stringify(name));
  return `import { createRequire } from 'node:module';
const { ${names.map((name, n) => `${name}: e${n}`)} } = createRequire(import.meta.url)('./load-bundle.cjs').d${at};
export { ${names.map((name, n) => `e${n} as ${name}`)} };`;
}

export default async function prebundle() {
  if (existsSync(PREBUNDLED)) return;
  const draft = `${PREBUNDLED}-draft`;
  const source = join(draft, 'dist/src');
  rmSync(draft, { recursive: true, force: true });
  cpSync(PROMPTFOO, draft, { recursive: true });

  const dependencies = await startUpImports();
  const contents = dependencies.map((name, at) => `export * as d${at} from '${name}';`).join('\n');
  const outfile = join(source, 'dependencies.cjs');
  await build({
    stdin: { contents, resolveDir: PROMPTFOO, sourcefile: 'dependencies.mjs' },
    outfile,
    bundle: true,
    external: NATIVE,
    format: 'cjs',
    platform: 'node',
    // Code from V8's cache cannot call import().
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    legalComments: 'none',
  });
  cpSync(new URL('load-bundle.cjs', import.meta.url), join(source, 'load-bundle.cjs'));

  const redirect = (whole, keyword, name) =>
    dependencies.includes(name) ? `${keyword}"./dependency-${dependencies.indexOf(name)}.js"` : whole;
  for (const name of readdirSync(source).filter((each) => each.endsWith('.js'))) {
    const path = join(source, name);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/(^import .*from |import\()"([^"]+)"/gm, redirect));
  }
  const bundle = createRequire(import.meta.url)(outfile);
  for (const at of dependencies.keys())
    writeFileSync(join(source, `dependency-${at}.js`), standIn(at, bundle[`d${at}`]));
  renameSync(draft, PREBUNDLED);
}
