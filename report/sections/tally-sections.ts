import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import { CAUSES, TIERS } from '../../core/grade.js';
import { sum } from '../../core/groups.js';
import type { Cell, Section } from '../../core/table.js';
import { ABSENT } from '../../core/table.js';
import { shownLabel } from '../wording/labels.js';
import { formatCost } from '../wording/spend.js';

const count = (value: number): string => value.toLocaleString('en');

/** A model's slips, commonest first, each with its share of them all. */
export function slipMix({ slips }: Profile): { name: string; answers: number; share: number }[] {
  const total = sum(Object.values(slips), Number);
  return Object.entries(slips)
    .filter(([, answers]) => answers > 0)
    .map(([name, answers]) => ({ name, answers, share: answers / total }))
    .sort((a, b) => b.answers - a.answers);
}

export function answerSection({ providers }: Report): Section {
  const rows = providers.map((profile) => {
    const total = sum(TIERS, (tier) => profile.tiers[tier]) || 1;
    const tiers = TIERS.map((tier): Cell => ({ text: count(profile.tiers[tier]), heat: profile.tiers[tier] / total }));
    const causes = CAUSES.filter((cause) => profile.refusals[cause] > 0).map(
      (cause) => `${count(profile.refusals[cause])} ${cause}`,
    );
    return [shownLabel(profile), ...tiers, causes.join(', ') || ABSENT];
  });
  return { title: 'Answers', table: { head: ['Model', ...TIERS, 'Why refused'], rows } };
}

export function slipSection({ providers }: Report): Section {
  const rows = providers.flatMap((profile) =>
    slipMix(profile).map(({ name, answers, share }) => [
      shownLabel(profile),
      name,
      count(answers),
      `${Math.round(100 * share)}%`,
    ]),
  );
  return { title: 'Slips', table: { head: ['Model', 'Slip', 'Answers', 'Share'], rows } };
}

export function callSection({ providers }: Report): Section {
  const rows = providers.map((profile) => [
    shownLabel(profile),
    ...[profile.calls, profile.errors, profile.overflows, profile.cutOff].map(count),
    ...[profile.tokens.prompt, profile.tokens.reply].map((tokens) => (tokens > 0 ? count(tokens) : ABSENT)),
    formatCost(profile),
  ]);
  return {
    title: 'Calls',
    table: {
      head: ['Model', 'Calls', 'Errors', 'Of them overflows', 'Cut off', 'Prompt tokens', 'Reply tokens', 'Cost'],
      rows,
    },
  };
}
