import { dirname, join, relative, resolve } from 'node:path';
import { ROOT } from './promptfoo-install.js';

/**
 * A Vite plugin that gives tests the compiled file in dist/ for each source file that they import. Node then runs it
 * unaided, which is a quarter faster than through Vitest's module runner.
 */
export const importBuild = {
  name: 'import-build',
  enforce: 'pre',
  resolveId(id, importer) {
    if (!importer || !id.startsWith('.')) return undefined;
    const path = relative(ROOT, resolve(dirname(importer), id));
    return /^(test|examples|\.\.)[\\/]/.test(path) || !path.endsWith('.js') ? undefined : join(ROOT, 'dist', path);
  },
};
