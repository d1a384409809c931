// The last step of the build. The root entry, the command and its worker are each some 200 files (half of them zod's),
// which take several times as long to load as a bundle does.
import { chmodSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

await build({
  entryPoints: ['index.ts', 'cli/main.ts', 'cli/start-worker.ts', 'cli/worker.ts'],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies).filter((name) => name !== 'zod'),
  banner: {
    js: `/*! This bundle includes zod, under its own licence:\n\n${readFileSync('node_modules/zod/LICENSE', 'utf8')}*/`,
  },
});
chmodSync('dist/cli/main.js', 0o755);
