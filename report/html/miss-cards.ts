import type { Miss } from '../../analysis/misses.js';
import type { Profile } from '../../analysis/profile.js';
import type { PromptLine } from '../../analysis/read/evidence-text.js';
import { excerpt, fixed } from '../../core/text.js';
import { slipMix } from '../sections/tally-sections.js';
import { shownLabel } from '../wording/labels.js';
import { card, html, type Markup, NOTHING, percent } from './markup.js';

const texts = (parts: Record<string, string>): Markup[] =>
  Object.entries(parts).flatMap(([title, text]) =>
    text
      ? html`<div class="${title === 'Grade' ? '' : 'long'}"><h4>${title}</h4><pre tabindex="0">${text}</pre></div>`
      : [],
  );

function numbered(lines: readonly PromptLine[]): Markup {
  if (lines.length === 0) return NOTHING;
  const rows = lines.map(({ number, text, marked }, at) => {
    const gap = number > (lines[at - 1]?.number ?? 0) + 1 ? html`<div><span>⋮</span></div>` : '';
    return html`${gap}<div><span>${number}</span>${marked ? html`<mark>${text}</mark>` : html`<code>${text}</code>`}</div>`;
  });
  return html`<h4>In the prompt</h4><div class="lines">${rows}</div>`;
}

function example({ id, reason, lines, reply, prompt }: Miss): Markup {
  const shown = lines.length > 0 ? [numbered(lines), texts({ Reply: reply })] : texts({ Reply: reply, Prompt: prompt });
  return html`<article><code>${id}</code>${texts({ Grade: reason })}${shown}</article>`;
}

function noSlips({ tiers }: Profile): string {
  if (tiers.EXACT + tiers.CLOSE + tiers.APPROX + tiers.WRONG === 0) return 'It gave no readable answer.';
  return tiers.CLOSE + tiers.APPROX + tiers.WRONG > 0
    ? 'Its wrong answers were scored by assertions that name no slip.'
    : 'No readable answer was wrong.';
}

/** `longest` is the count that fills a bar, the same for every entry. */
export function slipCard(profile: Profile, longest: number): Markup {
  const bars = slipMix(profile).map(({ name, answers }) => {
    const bar = html`<span>${name.replaceAll('-', ' ')}</span><i style="width:${percent(answers / longest)}"></i><span>${answers}</span>`;
    const examples = profile.examples[name] ?? [];
    return examples.length > 0
      ? html`<details class="examples"><summary class="slip">${bar}</summary>${examples.map(example)}</details>`
      : html`<div class="slip">${bar}</div>`;
  });
  return card(shownLabel(profile), bars.length > 0 ? bars : html`<small>${noSlips(profile)}</small>`);
}

/** Only the first `printed` are printed, and the card says so. */
export function missCard(profile: Profile, printed: number): Markup {
  const misses = profile.misses.map(
    ({ id, score, reason, lines, key, reply, prompt }, at) =>
      html`<details class="miss${at < printed ? '' : ' on-screen'}"><summary><code>${id}</code> scored ${fixed(score)} <small>${excerpt(reason, 90)}</small></summary>${texts({ Grade: reason })}${numbered(lines)}${texts({ Key: key, Reply: reply, Prompt: prompt })}</details>\n`,
  );
  const note = html`<p class="on-paper">In print, ${Math.min(printed, misses.length)} of ${misses.length}, without the reply and the prompt. The page has the rest.</p>`;
  return misses.length > 0 ? card(shownLabel(profile), [...misses, note], true) : NOTHING;
}
