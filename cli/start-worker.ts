// The worker's process: `node start-worker.js PROMPTFOO_COMMAND eval ...`. It is no public entry.
//
// promptfoo's command installs a TypeScript loader as it starts, which makes every later import several times slower. So
// our hooks and promptfoo's library, through which they ask rounds, are loaded first. That saves a run about two seconds.
import { pathToFileURL } from 'node:url';
import { importPromptfoo } from '../promptfoo/install.js';
import './worker.js';

// A library that cannot be loaded is reported by the job that needs it.
await importPromptfoo().catch(() => undefined);

process.argv.splice(1, 1);
await import(pathToFileURL(process.argv[1] as string).href);
