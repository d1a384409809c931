import type { Settings } from '../generators/settings.js';
import { type Axis, LOADS } from '../generators/task.js';
import { roughTokens } from '../generators/tokens.js';
import { OUTPUT_CAP } from '../host/fair-provider.js';
import { familyOf } from '../host/families.js';
import { nameOf, type ProviderEntry, setupOf } from '../host/provider-setup.js';
import { searchRow } from './provider-runner.js';
import { RANGES } from './rounds.js';

/** The heaviest load that a search can build. A passage holds each of the user's articles once at most. */
export function topLoad(axis: Axis, { distraction: { news } }: Settings): number {
  return Math.min(RANGES[axis].top, axis === 'distraction' && news ? news.length : Number.POSITIVE_INFINITY);
}

export function rangeWarnings(axes: readonly Axis[], settings: Settings): string[] {
  return axes
    .filter((axis) => topLoad(axis, settings) < RANGES[axis].top)
    .map((axis) => {
      const top = topLoad(axis, settings);
      return `The news has ${top} usable articles, so the ${axis} search goes up to ${top} messages, not ${RANGES[axis].top}.`;
    });
}

/** The first load of a search's climb whose prompt would not fit a window. */
function firstTooLong(axis: Axis, window: number, settings: Settings): number | undefined {
  for (let load = RANGES[axis].start; load <= topLoad(axis, settings); load *= 2) {
    if (roughTokens(searchRow(axis, { load, sample: 0 }, settings).vars.prompt) > window) return load;
  }
  return undefined;
}

/** What in a provider's config would end its search before its attention does. */
export function providerWarnings(provider: ProviderEntry, axes: readonly Axis[], settings: Settings): string[] {
  const family = familyOf(provider.id);
  const { cap, window } = setupOf(provider);
  const tooLong = axes.flatMap((axis) => {
    const load = window === undefined ? undefined : firstTooLong(axis, window, settings);
    return load === undefined ? [] : `${axis} from about ${load} (${LOADS[axis].unit})`;
  });
  return [
    cap !== undefined &&
      cap < OUTPUT_CAP / 2 &&
      `its output cap of ${cap} tokens is too small for the working on heavy rows. Set ${family.cap ?? 'the cap'} to ${OUTPUT_CAP}.`,
    family.window &&
      window === undefined &&
      `it has the server's default window, which is small. Set ${family.window}.`,
    tooLong.length > 0 &&
      `its window of ${window} tokens is too small for ${tooLong.join(', ')}. Raise ${family.window} to search further.`,
  ].flatMap((warning) => (warning ? `Warning: ${nameOf(provider)}: ${warning}` : []));
}
