import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../core/input-error.js';

/** The path of promptfoo's package.json: the project's own, or else the one beside this package. */
export function promptfooManifest(): string {
  const folders = [join(process.cwd(), 'index.js'), import.meta.url].flatMap(
    (from) => createRequire(from).resolve.paths('promptfoo') ?? [],
  );
  const manifest = folders.map((folder) => join(folder, 'promptfoo', 'package.json')).find(existsSync);
  if (!manifest) throw new InputError('promptfoo is not installed here. Run "npm install promptfoo".');
  return manifest;
}

/** The library of the same promptfoo that the project's own `promptfoo eval` runs. */
export function libraryUrl(): URL {
  const manifest = promptfooManifest();
  const entry = JSON.parse(readFileSync(manifest, 'utf8')).exports['.'].import;
  return pathToFileURL(join(dirname(manifest), entry.default ?? entry));
}

export async function importPromptfoo(): Promise<typeof import('promptfoo')> {
  return import(libraryUrl().href).catch((error: Error) => {
    throw new InputError(`Cannot load promptfoo: ${error.message.split('\n')[0]}. Run "npm install promptfoo".`);
  });
}
