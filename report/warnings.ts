import { STANDARD_VARIANT } from '../generators/settings.js';
import { NAMED_TASKS } from '../generators/standard.js';
import { SUITES, type Suite, suiteOf } from '../generators/task.js';
import { type Entry, suiteRows } from './entries.js';
import { plural, shownLabel } from './formats/figures.js';
import type { Profile } from './profile.js';

function suiteWarnings(entries: readonly Entry[], suite: Suite): string[] {
  const rowSets = entries.map(({ rows }) => suiteRows(rows, suite)).filter((rows) => rows.length > 0);
  const rows = rowSets.flat();
  if (rows.length === 0) return [];
  const warnings: string[] = [];
  const standard = NAMED_TASKS.filter((task) => task.standard && suiteOf(task.axis) === suite);
  const run = new Set(rows.map(({ task }) => task));
  const covered = standard.filter(({ name }) => run.has(name)).length;
  if (covered < standard.length) {
    warnings.push(
      `The ${suite} scores cover ${covered} of its ${standard.length} standard tasks, so they do not compare with a full run.`,
    );
  }
  const variants = new Set(rows.map(({ row }) => row.variant).filter((variant) => variant !== STANDARD_VARIANT));
  if (variants.size > 0) warnings.push(`Some ${suite} rows were made with other options: ${[...variants].join('; ')}.`);
  const all = new Set(rows.map(({ row }) => row.id)).size;
  if (rowSets.some((own) => own.length < all)) {
    warnings.push(
      `Not every entry has a score on the same ${suite} rows. Neighbours are compared on the rows that they share.`,
    );
  }
  return warnings;
}

function callWarnings(profile: Profile): string[] {
  const { calls, errors, errorMessages, cutOff } = profile;
  const name = shownLabel(profile);
  const warnings = errorMessages.map(({ message, count }) => `${name}: ${plural(count, 'error')}: ${message}`);
  if (errors > 0)
    warnings.unshift(`${name}: ${errors} of ${plural(calls, 'call')} failed. Errors are left out of every score.`);
  if (cutOff > 0) {
    warnings.push(
      `${name}: ${cutOff} of ${calls} replies were cut off, and an unfinished answer scores 0. Raise max_tokens in the provider's config.`,
    );
  }
  return warnings;
}

/** What a reader should know before acting on the scores. */
export function warningsOf(entries: readonly Entry[], profiles: readonly Profile[]): string[] {
  const simulated = profiles.some((profile) => profile.simulated)
    ? ['Entries marked "simulated" are scripted baselines, not models.']
    : [];
  return [...profiles.flatMap(callWarnings), ...SUITES.flatMap((suite) => suiteWarnings(entries, suite)), ...simulated];
}
