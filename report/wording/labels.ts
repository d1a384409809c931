import type { Profile } from '../../analysis/profile.js';
import type { Figures } from '../../analysis/report-data.js';

/** An entry's label, with "(simulated)" added for a scripted baseline, so that it is never taken for a model. */
export function shownLabel({ label, simulated }: { label: string; simulated: boolean }): string {
  return simulated && !/\bsimulated\b/i.test(label) ? `${label} (simulated)` : label;
}

export const SIMULATED = 'Entries marked "simulated" are scripts, not models.';

export const capitalized = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export function nameOf(report: Figures, label: string): string {
  return shownLabel(report.providers.find((profile) => profile.label === label) as Profile);
}
