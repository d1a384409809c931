import { textOfRow } from '../../core/row.js';
import { countTokens } from '../../core/tokens.js';
import type { Target } from '../../engine/span-target.js';
import { OUTPUT_CAP } from '../../promptfoo/fair-provider.js';
import { familyOf } from '../../promptfoo/families.js';
import { type ProviderEntry, setupOf, shownNameOf } from '../../promptfoo/provider-setup.js';

/** The first load of a search's climb whose prompt would not fit a window. */
function firstTooLong({ range, rowAt }: Target, window: number): number | undefined {
  for (let load = Math.max(1, range.start); load <= range.top; load *= 2) {
    if (countTokens(textOfRow(rowAt({ load, sample: 0 }))) > window) return load;
  }
  return undefined;
}

/** What in a provider's config would end its search before its attention does. */
export function providerWarnings(provider: ProviderEntry, targets: readonly Target[]): string[] {
  const family = familyOf(provider.id);
  const { cap, window } = setupOf(provider);
  const tooLong = targets.flatMap((target) => {
    const load = window === undefined ? undefined : firstTooLong(target, window);
    return load === undefined ? [] : `${target.axis.name} from about ${load} (${target.axis.unit})`;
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
  ].flatMap((warning) => (warning ? `Warning: ${shownNameOf(provider)}: ${warning}` : []));
}
