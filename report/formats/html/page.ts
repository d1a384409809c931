import { sum } from '../../../core/groups.js';
import type { Section } from '../../../core/table.js';
import { plural } from '../../../core/text.js';
import type { Report } from '../../report.js';
import { searchSection } from '../load-sections.js';
import { profileSections } from '../score-sections.js';
import { answerSection, callSection } from '../tally-sections.js';
import { bestSection, taskSections } from '../task-sections.js';
import { brokenCard, curveCard, leaderboardCard, missCard, positionCard, sectionCard, slipCard } from './cards.js';
import { html, type Markup } from './markup.js';
import { STYLE } from './style.js';

const cards = (sections: readonly Section[]): Markup[] => sections.map((section) => sectionCard(section));

function chapter(title: string, lead: string, layout: string, contents: readonly Markup[]): Markup {
  if (contents.every(({ markup }) => markup === '')) return html``;
  return html`<h2>${title}</h2><p>${lead}</p><div class="${layout}">${contents}</div>\n`;
}

/** One file with no scripts and no requests. Its content policy forbids both. */
export function toHtml(report: Report): string {
  const { providers, protocol, warnings, suites } = report;
  const credits = suites.flatMap(({ credit, protocol }) => (credit && protocol ? credit : []));
  const baselines = providers.filter(({ simulated }) => simulated).length;
  const who = [
    ...(baselines < providers.length ? [plural(providers.length - baselines, 'model')] : []),
    ...(baselines > 0 ? [plural(baselines, 'simulated baseline')] : []),
  ];
  const chapters = [
    chapter(
      'Leaderboards',
      'A dot is the score and a bar its 95% interval. Neighbours are compared row by row, so two can differ although their bars overlap.',
      'columns',
      suites.map(({ name }) => leaderboardCard(report, name)),
    ),
    chapter(
      'Profiles',
      [...suites.flatMap(({ about }) => about ?? []), 'A stronger shade is a higher score.'].join(' '),
      'columns',
      cards(profileSections(report)),
    ),
    chapter(
      'Score against load',
      'The band is the 95% interval, and grey lines are the other entries. The drop runs from the lowest load to the highest.',
      '',
      [...providers.map((profile) => curveCard(report, profile)), sectionCard(searchSection(report))],
    ),
    chapter(
      'Score by position',
      'Where in the prompt the answer stands, over all loads. A bar is the 95% interval, where there are rows enough for one.',
      '',
      providers.map(positionCard),
    ),
    chapter(
      'Tests that broke',
      'Each passes with no load, and is shown at the lightest load that broke it.',
      '',
      providers.map(brokenCard),
    ),
    chapter('Tasks', 'The mean score on each task.', 'columns', cards(taskSections(report))),
    chapter(
      'Slips',
      'Wrong answers, by the one known slip that gives exactly that answer.',
      'tiles',
      providers.map(slipCard),
    ),
    chapter('Worst misses', 'The lowest scores in each suite, lightest load first.', '', providers.map(missCard)),
    chapter(
      'Details',
      'Errors are left out of every score. A refused answer scores 0.',
      '',
      cards([answerSection(report), callSection(report), bestSection(report)]),
    ),
  ];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>Attention report</title>${STYLE}</head>
<body><main><h1>Attention report</h1>
<p>${who.join(' and ')} · ${plural(
    sum(providers, ({ calls }) => calls),
    'call',
  )} · protocol ${protocol}</p>
${sectionCard({ title: 'Read this first', notes: warnings }, 'notice')}${chapters}
<footer><p>Made with promptfoo-attention.${credits.length > 0 ? ` The tasks follow the designs of ${credits.join(', and ')}. The scores do not compare with theirs.` : ''}</p></footer>
</main></body></html>
`.markup;
}
