// The panel that a cell of a grid opens. It is shown while it is the target of the page's address, which needs no script.

import { failureCause } from '../../analysis/broken-tests.js';
import { positionOf } from '../../analysis/own-tests.js';
import type { ExplainedBreak } from '../../analysis/read/explained.js';
import { LATEST_EVAL } from '../../analysis/read/read-results.js';
import type { Result, WrongCall } from '../../analysis/read/result.js';
import type { RequestPart, ShownCall } from '../../analysis/shown-call.js';
import type { GridCell } from '../../analysis/test-grid.js';
import { plural } from '../../core/text.js';
import { causeSentence, quoteSentence } from '../sections/explained.js';
import { command } from '../wording/commands.js';
import { passage, withMarks } from './cause-cards.js';
import { html, list, type Markup, NOTHING } from './markup.js';

export interface Panel {
  /** The panel's id is `call-` and this, and that of its cell is `cell-` and this. */
  number: number;
  test: string;
  /** The entry, the axis and the load. */
  where: string;
  cell: GridCell;
  shown: ShownCall;
  explained: ExplainedBreak | undefined;
  isPrinted: boolean;
}

/** Added text of up to this length is no more to read than the line that would stand for it. */
const LONGEST_UNFOLDED = 160;

function partMarkup({ kind, text, items }: RequestPart, quoted: readonly string[]): Markup {
  const body = text.replace(/^\n+|\s+$/g, '');
  if (!body) return NOTHING;
  if (kind === 'plain') return html`<div class="part">${body}</div>`;
  if (kind === 'own') return html`<div class="part own"><b>The test's own</b>${body}</div>`;
  if (kind === 'culprit')
    return html`<div class="part culprit"><b>Culprit: ${items.join(', ')}</b>${withMarks(body, quoted)}</div>`;
  const title = items.length > 0 ? plural(items.length, 'added item') : 'Added';
  return body.length > LONGEST_UNFOLDED
    ? html`<details class="part added"><summary>${title}</summary>${body}</details>`
    : html`<div class="part added"><b>${title}</b>${body}</div>`;
}

/** An agent's wrong call beside the right one, with what differs marked. */
function wrongCallMarkup({ expected, parts, source }: WrongCall): Markup {
  const made = parts.map(({ text, marked }) => (marked ? html`<mark>${text}</mark>` : html`${text}`));
  const call = parts.length > 0 ? html`<h4>Its call</h4><pre>${made}</pre>` : NOTHING;
  return html`${call}${passage('Its call with no load', expected || 'None.')}${passage('It took that from', source ?? '')}`;
}

const FAILURES = {
  'cut off': 'This reply was cut off, so it fails.',
  declined: 'This reply was declined or filtered.',
  'transform threw': 'This reply made your transform throw.',
};

function formatOutcome({ call, passed, graded, errors, failedAt }: GridCell): string {
  const slip = call.grade?.queries[0]?.slip;
  const position = positionOf(call);
  const cause = failureCause(call);
  return [
    graded > 0 &&
      `${passed} of ${plural(graded, 'call')} passed${failedAt.length > 0 ? `, with failures at: ${failedAt.join(', ')}` : ''}.`,
    errors > 0 && `${plural(errors, 'call')} got no reply to grade, which is no miss.`,
    graded + errors > 1 && `One of them is shown${position ? `, at the position "${position}"` : ''}.`,
    passed < graded && cause !== 'assertions' && FAILURES[cause],
    slip && `Its slip is "${slip}".`,
  ]
    .filter(Boolean)
    .join(' ');
}

function replyMarkup(
  { wrongCall, grade, error = '' }: Result,
  { reply }: ShownCall,
  quoted: readonly string[],
): Markup {
  if (!grade) return passage('Error', error);
  const text = wrongCall?.parts.length ? NOTHING : passage('Reply', reply || '(empty)', quoted);
  return html`${text}${wrongCall ? wrongCallMarkup(wrongCall) : NOTHING}`;
}

export function callPanel({ number, test, where, cell, shown, explained, isPrinted }: Panel): Markup {
  const { call } = cell;
  const quoted = explained?.quoted ?? [];
  const cause = explained
    ? html`<p class="cause">${[causeSentence(explained), ...quoteSentence(explained)].join(' ')}</p>`
    : NOTHING;
  const failed = shown.failed.map(({ assertion, reason }) =>
    passage(assertion ? 'Failed assertion' : 'Why it failed', [assertion, reason].filter(Boolean).join('\n')),
  );
  // The application's own code may have changed an item so that it cannot be found in the request.
  const marked = new Set(shown.request.flatMap(({ kind, items }) => (kind === 'culprit' ? items : [])));
  const unmarked = (explained?.cause === 'items' ? explained.items : [])
    .filter(({ id }) => !marked.has(id))
    .map(({ id, text }) => passage(`Culprit: ${id}`, text, quoted));
  return html`<section class="panel${isPrinted ? ' printed' : ''}" id="call-${number}" tabindex="-1" aria-labelledby="title-${number}">
<a class="close" href="#cell-${number}">Close</a><h3 id="title-${number}">${test}</h3><p>${where}. ${formatOutcome(cell)}</p>${cause}
${replyMarkup(call, shown, quoted)}${failed}${unmarked}<h4>Request</h4>${list(shown.notes)}<div class="request">${shown.request.map((part) => partMarkup(part, quoted))}</div>
<p class="whole"><small>To print the whole request: <code>${command('show', call.row.id, '--from', call.source === LATEST_EVAL ? 'RESULTS_FILE' : call.source)}</code></small></p></section>\n`;
}
