// The warnings about one entry that a one-screen report says in fewer words.
import { axesOf, type SuiteOutline } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import { fixed, listed, plural } from '../../core/text.js';
import { shownLabel } from './labels.js';
import { formatLoad } from './spans.js';

/** From this share of replies with no answer, a score says more about the format than about attention. */
const MANY_UNANSWERED = 0.2;

export function unansweredWarnings(profile: Profile): string[] {
  const { unanswered, calls } = profile;
  if (unanswered <= MANY_UNANSWERED * calls) return [];
  return [
    `${shownLabel(profile)}: ${unanswered} of ${calls} replies were unreadable, empty or declined. They score 0, which may say little about attention.`,
  ];
}

export function errorWarnings(profile: Profile): string[] {
  const { calls, errors, errorMessages } = profile;
  return [
    ...(errors > 0 ? [`${errors} of ${plural(calls, 'call')} failed. Errors are left out of every score.`] : []),
    ...errorMessages.map(({ message, count }) => `${plural(count, 'error')}: ${message}`),
  ].map((warning) => `${shownLabel(profile)}: ${warning}`);
}

export function controlWarnings(profile: Profile, outlines: readonly SuiteOutline[]): string[] {
  const failed = axesOf(outlines).flatMap((axis) => {
    const control = profile.curves[axis.name]?.control ?? profile.searches[axis.name]?.control;
    return control?.unable ? `${axis.name} (${fixed(control.score)} at ${formatLoad(control.load, axis)})` : [];
  });
  if (failed.length === 0) return [];
  return [
    `${shownLabel(profile)} is unable to do ${listed(failed)}. It fails even the lightest load, so ${failed.length > 1 ? 'those scores say' : 'that score says'} nothing about its attention.`,
  ];
}

/** The warnings that only repeat a caution at greater length. */
export const repeatsOfCautions = (profiles: readonly Profile[], outlines: readonly SuiteOutline[]): string[] =>
  profiles.flatMap((profile) => [...unansweredWarnings(profile), ...controlWarnings(profile, outlines)]);
