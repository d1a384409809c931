import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** PROMPTFOO_PROJECT names another install to test against, in place of this checkout's. */
const MODULES = join(process.env.PROMPTFOO_PROJECT ?? ROOT, 'node_modules');

/** promptfoo as npm installed it. */
export const PROMPTFOO = join(MODULES, 'promptfoo');

const { version } = JSON.parse(readFileSync(join(PROMPTFOO, 'package.json'), 'utf8'));

/**
 * The copy that prebundle.ts makes. It lies inside node_modules, where it finds the packages that are not bundled. Its
 * folder keeps its name, by which the hooks know that they run in promptfoo's command.
 */
export const PREBUNDLED = join(MODULES, '.cache', `prebundled-${version}`, 'promptfoo');
