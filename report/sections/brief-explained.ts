// What `explain` prints, on one screen: the causes in sum, one break in full, and what to change.
import type { Explained } from '../../analysis/read/explained.js';
import { groupBy } from '../../core/groups.js';
import type { Section } from '../../core/table.js';
import { reportCommand, type Sources } from '../wording/commands.js';
import { causeAdvice, causeSentences, RAISE_CAP } from './advice.js';
import { firstLines } from './brief.js';
import { breakLines, remedySection } from './explained.js';

const MOST_PARAGRAPHS = 4;
const LONGEST_QUOTE = 100;

/** `isCutOff` says that some of the broken replies were, which the findings do not record. */
export function briefExplained(explained: Explained, isCutOff: boolean): Section[] {
  const { breaks } = explained;
  const groups = [...groupBy(breaks, ({ provider, axis }) => `${provider}, ${axis}`)];
  const paragraphs = (sentencesOf: typeof causeSentences): string[] =>
    groups.map(([subject, some]) => `${subject}: ${sentencesOf(some).join(' ')}`);
  const example = breaks.find(({ cause }) => cause === 'items') ?? breaks[0];
  const changes = [
    ...(isCutOff ? [RAISE_CAP] : []),
    ...(remedySection(explained).notes ?? []),
    ...paragraphs(causeAdvice),
  ];
  return [
    { title: 'Why', notes: firstLines(paragraphs(causeSentences), MOST_PARAGRAPHS, 'result') },
    {
      title: breaks.length > 1 ? 'One of them' : 'The break',
      notes: example ? breakLines(example, LONGEST_QUOTE) : [],
    },
    { title: 'What to change', notes: firstLines(changes, 2 * MOST_PARAGRAPHS, 'result') },
  ];
}

export const restSection = (sources: Sources): Section => ({
  title: 'Next',
  notes: [
    `For the whole report: ${reportCommand(sources, '--out', 'report.html')}`,
    `For its tables here: ${reportCommand(sources, '--full')}`,
  ],
});
