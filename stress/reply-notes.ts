// What a stress run records with each reply, for the report that will read it. A JSONL file holds no config to ask.
import type { RequestSize } from '../analysis/read/result.js';
import { sum } from '../core/groups.js';
import { shortened } from '../core/text.js';
import { estimateTokens } from '../core/tokens.js';
import { mayBeCached } from '../promptfoo/cache.js';
import { endingOf, isFailure } from '../promptfoo/outcome.js';
import { type ProviderEntry, setupOf } from '../promptfoo/provider-setup.js';
import { pickFields } from '../promptfoo/records.js';
import type { Response } from '../promptfoo/response.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { requestTemplate, usesVar } from '../promptfoo/templates.js';
import type { Case, Request, StressAxis } from './axes/axis.js';

const LONGEST_EXCERPT = 20_000;

/** The start and end of what was added, in about `LONGEST_EXCERPT` bytes whatever its script. */
export function excerptOf(axis: StressAxis, testCase: Case): string {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const text =
    testCase.setting ?? axis.describe?.(testCase) ?? testCase.items.map(({ value }) => asText(value)).join('\n');
  return shortened(text, 2 * Math.floor((LONGEST_EXCERPT / 2) * (text.length / Buffer.byteLength(text))));
}

/** `template` is an HTTP provider's request, which may carry vars beside the prompt or in its place. */
function requestSize(template: string, { prompt = '', vars, tools = [], earlier = [] }: Request): RequestSize {
  const carried = Object.values(pickFields(vars, (name) => name !== 'prompt' && usesVar(template, name)));
  const text = [
    ...(carried.length === 0 || usesVar(template, 'prompt') ? [prompt] : []),
    ...carried.flat(),
    ...earlier,
    ...tools.map((tool) => JSON.stringify(tool)),
  ].join('\n');
  return { bytes: Buffer.byteLength(text), tokens: estimateTokens(text) };
}

/**
 * Gives one provider's responses their notes. `added` is for a loaded row. A report takes a loaded row with
 * none for an error, since its items cannot have been added.
 */
export function replyNoter(
  entry: ProviderEntry,
): (response: Response, sent: Request, added?: { excerpt: string; items: Case['items'] }) => Response {
  const { cap, window } = setupOf(entry);
  const attentionSetup = { cap, window, mayBeCached: mayBeCached(entry.id) };
  const template = requestTemplate(entry);

  return (response, sent, added) => {
    const { outcome, problem = '' } = response.error
      ? { outcome: 'error' as const, problem: String(response.error) }
      : endingOf({ providerId: entry.id, setup: { cap, window }, row: sent.prompt ?? '', response });
    return {
      ...response,
      // A failed call must reach promptfoo as an error. Otherwise the user's transform and graders would get the
      // server's error page, and a transform that threw on it would look like a test that broke.
      ...(isFailure(outcome) && { error: safeMessage(problem, entry.id, entry.config) }),
      metadata: {
        ...response.metadata,
        attentionSetup,
        attentionRequest: requestSize(template, sent),
        attentionAdded: added?.excerpt,
        ...(added?.items.length && {
          attentionSize: `${added.items.length} ${sum(added.items, ({ tokens }) => tokens)}`,
        }),
      },
    };
  };
}
