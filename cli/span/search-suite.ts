// The part of a user's config that a search runs with: every provider, one prompt, and none of the config's tests.

import { InputError } from '../../core/input-error.js';
import type { Session } from '../../engine/session.js';
import { isRow } from '../../promptfoo/config-rows.js';
import type { HostSuite, HostTest } from '../../promptfoo/host-suite.js';
import { labelNamesakes } from '../../promptfoo/namesakes.js';
import { ROW_NOT_IN_REQUEST } from '../../promptfoo/outcome.js';
import { entryOf, type ProviderEntry, setupOf, shownNameOf } from '../../promptfoo/provider-setup.js';
import { choosePrompt } from './choose-prompt.js';

/**
 * Default options, such as a prefix or a transform, apply only if the config's own benchmark rows get them. In any other
 * config they are for the application's tests. The default grader is always kept.
 */
function defaultsOf({ tests = [], defaultTest = {} }: HostSuite): HostTest {
  const { vars, options } = defaultTest;
  const appliesToRows = tests.some((test) => isRow(test) && !test.prompts);
  return { vars, options: appliesToRows ? options : { provider: options?.provider } };
}

export async function searchSuite(session: Session, promptLabel: string | undefined): Promise<HostSuite> {
  const { providers } = session.suite;
  labelNamesakes(session.suite);
  for (const provider of providers) {
    provider.label = shownNameOf(entryOf(provider) ?? {});
    if (setupOf(entryOf(provider) as ProviderEntry).dropsPrompt)
      throw new InputError(`${provider.label}: ${ROW_NOT_IN_REQUEST}`);
    // A provider's list of the config's own prompts would shut out the one that is chosen here.
    provider.prompts = undefined;
  }
  const suite = { ...session.suite, providerPromptMap: {}, defaultTest: defaultsOf(session.suite) };
  return { ...suite, prompts: [await choosePrompt(suite, promptLabel, session)] };
}
