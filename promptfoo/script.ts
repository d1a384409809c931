import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../core/input-error.js';
import { promptfooManifest } from './install.js';

export const isScript = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

/** A script's export, or its default one. TypeScript goes through promptfoo's own loader. */
export async function importScript(path: string, name?: string): Promise<unknown> {
  try {
    if (/ts$/i.test(path))
      await import(pathToFileURL(createRequire(realpathSync(promptfooManifest())).resolve('tsx')).href);
    const module = await import(pathToFileURL(resolve(path)).href);
    const main = module.default?.default ?? module.default ?? module;
    return name === undefined ? main : main[name];
  } catch (error) {
    throw new InputError(`Cannot load ${path}: ${(error as Error).message.split('\n')[0]}`);
  }
}
