import { writeFileSync } from 'node:fs';
import { InputError } from '../core/input-error.js';
import { printable } from '../core/text.js';
import { openJournal } from '../engine/journal.js';
import { stressOptionsIn } from '../promptfoo/hook-options.js';
import { isRecord } from '../promptfoo/records.js';
import { expand } from './expand.js';
import { configFolder, type HostSuite } from './host-suite.js';
import { stressSettings } from './options.js';
import { type Plan, REQUEST_VARIABLE, type Request } from './request.js';
import { resumeFrom } from './resume.js';
import { NO_RERUN, ROW_VAR } from './rows.js';

/** A config that has the hook is given it a second time by the command. */
const expanded = new WeakSet<object>();

async function forCommand(suite: HostSuite, written: unknown, request: Request): Promise<HostSuite> {
  const { options, folder, repeat, planPath, journalPath } = request;
  const expanding = async () =>
    expand(suite, stressSettings('stress', { ...(isRecord(written) && written), ...options }), folder, repeat);
  if (planPath) {
    const plan: Plan = await expanding().catch((error) => {
      if (error instanceof InputError) return { refusal: error.message };
      throw error;
    });
    writeFileSync(planPath, JSON.stringify(plan));
    process.exit(0);
  }
  const { apply } = await expanding();
  const journal = journalPath === undefined ? undefined : openJournal(journalPath);
  if (journal) for (const provider of new Set(suite.providers)) resumeFrom(journal, provider);
  return apply('command');
}

async function forEval(suite: HostSuite, written: unknown): Promise<HostSuite> {
  const { notes, apply } = await expand(
    suite,
    stressSettings('defaultTest.metadata.attention', written),
    configFolder(suite),
  );
  for (const note of notes) console.error(printable(note));
  return apply('hook');
}

/** The suite with its tests stressed, by the command's request or else by the config's own options. */
export async function stressSuite(suite: HostSuite): Promise<HostSuite> {
  if (suite.prompts.some((prompt) => prompt.function && expanded.has(prompt.function))) return suite;
  if (suite.tests?.some(({ vars }) => vars?.[ROW_VAR]))
    throw new InputError(`${NO_RERUN}, or the eval with no filter.`);
  const [request, written] = [process.env[REQUEST_VARIABLE], stressOptionsIn(suite.defaultTest?.metadata?.attention)];
  const stressed = await (request ? forCommand(suite, written, JSON.parse(request)) : forEval(suite, written));
  for (const prompt of stressed.prompts) expanded.add(prompt.function as object);
  return stressed;
}
