// The worker's process: `node start-worker.js PROMPTFOO_COMMAND eval ...`. It is no public entry.
//
// It loads our hooks and promptfoo's library, through which they ask rounds, before promptfoo's command. There are two
// reasons. The command installs a TypeScript loader, which makes every later import several times slower. And promptfoo
// reads some variables as it loads, so a library loaded after the config's `envPath` would grade differently from the
// command.
import { pathToFileURL } from 'node:url';
import { importPromptfoo } from '../promptfoo/install.js';
import './worker.js';

// A library that cannot be loaded is reported by the job that needs it.
await importPromptfoo().catch(() => undefined);

process.argv.splice(1, 1);
await import(pathToFileURL(process.argv[1] as string).href);
