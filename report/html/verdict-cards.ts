// The opening of an application's page. For each axis: what it holds, why it breaks, and what to change.
import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import { excerpt } from '../../core/text.js';
import { adviceOn } from '../sections/advice.js';
import { limitDetails, stressedAxes } from '../sections/limits.js';
import { explainCommand, type Sources } from '../wording/commands.js';
import { shownLabel } from '../wording/labels.js';
import { formatHeadline } from '../wording/loads.js';
import { onTheseTests } from '../wording/runs.js';
import { html, list, type Markup, NOTHING } from './markup.js';

/** A link from a verdict to the panel of a test that broke. */
export interface BreakLink {
  label: string;
  axis: string;
  test: string;
  panel: number;
  hasCulprit: boolean;
}

/** With more verdicts than this, each is one line until it is opened. */
const MOST_OPEN = 4;
const MOST_LINKS = 3;
const LONGEST_NAME = 70;

function linksMarkup(links: readonly BreakLink[]): Markup[] {
  return links
    .toSorted((a, b) => Number(b.hasCulprit) - Number(a.hasCulprit))
    .slice(0, MOST_LINKS)
    .map(
      ({ test, panel, hasCulprit }) =>
        html`<a class="see" href="#call-${panel}">See ${hasCulprit ? 'the culprit in' : 'the request of'} "${excerpt(test, LONGEST_NAME)}"</a>`,
    );
}

function verdictBody(
  report: Report,
  profile: Profile,
  axis: string,
  links: readonly BreakLink[],
  sources: Sources,
): Markup {
  const { why, change, needsExplain } = adviceOn(profile, axis, report.explained);
  const details = limitDetails(profile, axis).join(' ');
  const explain = needsExplain
    ? html`<p>To find the cause, and try remedies: <code>${explainCommand(sources)}</code></p>`
    : NOTHING;
  const whyPart =
    why.length > 0
      ? html`<div><h4>${profile.limits[axis]?.broke === null ? 'Why some tests failed' : 'Why'}</h4>${list(why)}${linksMarkup(links)}</div>`
      : NOTHING;
  return html`<div class="advice">${whyPart}<div><h4>What to change</h4>${list(change)}${explain}</div></div>${details ? html`<p><small>${details}</small></p>` : NOTHING}`;
}

export function verdictCards(report: Report, links: readonly BreakLink[], sources: Sources): Markup[] {
  const verdicts = stressedAxes(report);
  return verdicts.map(({ profile, axis }) => {
    const tests = profile.limitBasis[axis]?.tests ?? 0;
    const scope = `${shownLabel(profile)}, ${axis}${tests > 0 ? `, ${onTheseTests(tests)}` : ''}`;
    const title = html`<small>${scope}</small><strong>${formatHeadline(profile, axis)}.</strong>`;
    const own = links.filter((link) => link.label === profile.label && link.axis === axis);
    const body = verdictBody(report, profile, axis, own, sources);
    return verdicts.length > MOST_OPEN
      ? html`<details class="card verdict"><summary>${title}</summary>${body}</details>\n`
      : html`<section class="card verdict"><h2>${title}</h2>${body}</section>\n`;
  });
}
