import { html } from './markup.js';

/** There is a number, a sign or a word beside every colour, so that no reader needs to tell colours apart. */
export const STYLE = html`<style>
:root { color-scheme: light dark; --page: #f7f7f4; --card: #fff; --ink: #181c22; --soft: #555e6b; --rule: #dcdfe3; --mark: #1b5fb0; --heat: #8dbbf0; --other: #b9c0ca; --warn: #b4530a; --marked: #ffe9b3; --own: #e7f1fd; --fail: #ffd3c2; --mixed: #fff1cc; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #101318; --card: #191d24; --ink: #eef1f5; --soft: #a5aebb; --rule: #313843; --mark: #7db7ff; --heat: #24589b; --other: #4c5666; --warn: #f2a65a; --marked: #5c4510; --own: #16283f; --fail: #6b2a14; --mixed: #40340f; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
main { max-width: 1120px; margin: 0 auto; padding: 36px 16px 56px; }
h1 { font-size: 2rem; line-height: 1.15; margin: 0 0 6px; letter-spacing: -.02em; }
h2 { font-size: 1.3rem; margin: 44px 0 4px; letter-spacing: -.01em; }
h3 { font-size: 1rem; margin: 0 0 10px; }
p { margin: 0 0 14px; color: var(--soft); max-width: 78ch; }
small { color: var(--soft); font-size: .78rem; }
ul { margin: 0; padding-left: 20px; }
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 16px; margin-bottom: 14px; min-width: 0; }
.card ul { color: var(--soft); font-size: .88rem; }
.notice { border-left: 4px solid var(--warn); }
.findings { border-left: 4px solid var(--mark); }
.card.notice ul, .card.findings ul { color: var(--ink); font-size: 1rem; }
.findings li, .notice li { margin: 4px 0; }
.findings details { border: 0; }
a { color: var(--mark); }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 18px; }
nav a { padding: 5px 12px; border: 1px solid var(--rule); border-radius: 16px; background: var(--card); text-decoration: none; font-size: .88rem; }
h2 a { float: right; font-size: .8rem; font-weight: 400; letter-spacing: 0; }
h2 + div { margin-top: 10px; }
.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)); gap: 0 14px; align-items: start; }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 320px), 1fr)); gap: 0 14px; align-items: start; }
.tiles > :has([open]), .tiles > [open] { grid-column: 1 / -1; }
.standing { display: grid; grid-template-columns: 1.8em 1fr auto; gap: 0 8px; padding: 4px 0; border-top: 1px solid var(--rule); break-inside: avoid; }
.standing > .track, .standing > small { grid-column: 2 / 4; }
.standing > :first-child { color: var(--soft); }
.track { position: relative; height: 14px; margin: 0 6px; }
.track::before { content: ""; position: absolute; inset: 6px 0 auto; border-top: 2px solid var(--rule); }
.track i { position: absolute; top: 3px; border-top: 8px solid var(--heat); }
.track b { position: absolute; top: 1px; margin-left: -6px; border: 6px solid var(--mark); border-radius: 50%; }
.ends { display: flex; justify-content: space-between; padding-left: calc(1.8em + 12px); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .88rem; overflow-wrap: normal; }
th, td { padding: 5px 8px; text-align: left; border-top: 1px solid var(--rule); }
thead th { border: 0; color: var(--soft); font-size: .8rem; vertical-align: bottom; }
tbody th { min-width: 7em; font-weight: 600; vertical-align: top; overflow-wrap: anywhere; }
.heat { text-align: center; white-space: nowrap; }
td.heat { border: 2px solid var(--card); background: color-mix(in oklab, var(--heat) var(--share), var(--card)); }
td.heat + td:not(.heat), th.heat + th:not(.heat) { padding-left: 16px; }
td.heat small { display: block; color: inherit; font-size: .72rem; line-height: 1.2; }
.charts { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 12px; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-size: .88rem; font-weight: 600; }
figure small { display: block; }
svg { display: block; width: 100%; height: auto; }
svg text { fill: var(--soft); font-size: 11px; }
svg path { fill: none; stroke-linejoin: round; }
svg .grid { stroke: var(--rule); }
svg .other { stroke: var(--other); }
svg .band { fill: var(--mark); opacity: .18; }
svg .line { stroke: var(--mark); stroke-width: 2; }
svg .whisker { stroke: var(--heat); stroke-width: 6; stroke-linecap: round; }
svg text.word { font-size: 12px; }
svg circle { fill: var(--mark); }
svg .hollow { fill: var(--card); stroke: var(--mark); stroke-width: 1.5; }
svg text.change { fill: var(--warn); font-size: 14px; }
.slip { display: grid; grid-template-columns: 12em 1fr 3em; max-width: 22.5em; gap: 8px; align-items: center; padding: 2px 0; font-size: .88rem; }
.slip i { min-width: 2px; border-top: 10px solid var(--mark); }
.slip > :last-child { text-align: right; }
summary.slip > :first-child { color: var(--mark); text-decoration: underline; }
details.examples { border: 0; padding: 0; }
article { margin: 8px 0 16px; padding-left: 12px; border-left: 2px solid var(--rule); }
.lines { padding: 8px 10px; border-radius: 6px; background: var(--page); font: .8rem/1.5 ui-monospace, monospace; }
.lines div { display: grid; grid-template-columns: 3.6em 1fr; gap: 10px; }
.lines span { text-align: right; color: var(--soft); }
.lines code { font: inherit; }
mark { padding-left: 4px; margin-left: -7px; border-left: 3px solid var(--warn); background: var(--marked); color: inherit; font-weight: 700; }
details { border-top: 1px solid var(--rule); padding: 7px 0; }
details.card { padding: 12px 16px; }
summary { cursor: pointer; }
details.card > summary { font-weight: 600; }
details.card[open] > summary { margin-bottom: 8px; }
h4 { margin: 10px 0 2px; font-size: .8rem; color: var(--soft); }
pre { margin: 0; padding: 10px; max-height: 22em; overflow: auto; white-space: pre-wrap; font-size: .8rem; background: var(--page); border-radius: 6px; }
pre mark, .part mark { margin: 0; padding: 0 1px; border: 0; text-decoration: underline; }
code { font-size: .86em; }
:focus-visible { outline: 2px solid var(--mark); outline-offset: 1px; }
.on-paper { display: none; }
svg text.value { fill: var(--ink); font-size: 10px; stroke: var(--card); stroke-width: 3; stroke-linejoin: round; paint-order: stroke; }
svg.spend text.value { font-size: 13px; stroke-width: 7; }
svg .stalk { stroke: var(--soft); stroke-width: .6; }
.key { margin: 6px 0 0; padding-left: 2em; font-size: .8rem; }
.verdict { border-left: 4px solid var(--mark); }
.verdict h2 { margin: 0; font-size: 1.55rem; line-height: 1.25; }
.verdict h2 small { display: block; margin-bottom: 2px; font-size: .88rem; font-weight: 400; letter-spacing: 0; }
.verdict summary small { margin-right: 10px; font-size: .88rem; font-weight: 400; }
.verdict summary strong { display: block; }
.verdict h4 { font-size: .88rem; }
.card.verdict ul, .verdict .advice p { color: var(--ink); font-size: .95rem; }
.verdict p { margin: 8px 0 0; max-width: none; }
.advice { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); gap: 0 28px; }
.advice code { display: block; margin-top: 4px; padding: 6px 10px; border-radius: 6px; background: var(--page); }
.see { display: block; padding: 4px 0 0 20px; font-size: .9rem; }
.tests { table-layout: fixed; }
.tests th:first-child { width: 44%; font-weight: 400; }
.tests thead th + th { text-align: center; color: var(--ink); }
.tests thead small { display: block; font-weight: 400; }
.tests th small { font-style: italic; }
.tests td { padding: 2px; text-align: center; }
.tests td > * { display: block; padding: 4px 0; border-radius: 5px; color: var(--ink); text-decoration: none; scroll-margin: 40vh 0; }
.tests td i { font-style: normal; }
.tests td > a:hover { text-decoration: underline; }
.tests .pass > * { background: var(--own); }
.tests .mixed > * { background: var(--mixed); font-weight: 700; }
.tests .fail > * { background: var(--fail); font-weight: 700; }
.tests .unseen > * { border: 1px dashed var(--soft); }
.panel { display: none; }
.panel h3 { font-size: 1.1rem; }
.panel p { margin-bottom: 8px; font-size: .9rem; }
.panel .cause { color: var(--ink); font-weight: 600; }
.close { position: sticky; top: 0; float: right; margin: 0 0 8px 12px; padding: 6px 14px; border: 1px solid var(--rule); border-radius: 16px; background: var(--card); text-decoration: none; }
.part { margin: 0 0 4px; padding: 6px 10px; border: 0; border-left: 4px solid transparent; font: .8rem/1.45 ui-monospace, monospace; white-space: pre-wrap; background: var(--page); }
.part b, .part summary { font: 600 .78rem system-ui, sans-serif; }
.part b { display: block; }
.part.added { border-left: 4px dotted var(--other); color: var(--soft); }
.part.own { border-left: 4px solid var(--mark); background: var(--own); }
.part.culprit { border-left: 4px double var(--warn); background: var(--mixed); }
@media screen {
  .panel:target { display: block; position: fixed; z-index: 1; inset: 0 0 0 auto; width: min(100%, 720px); padding: 16px 18px; overflow-y: auto; overscroll-behavior: contain; background: var(--card); border-left: 1px solid var(--rule); box-shadow: -8px 0 32px #0004; outline: 0; }
}
footer { margin-top: 36px; font-size: .85rem; }
@media screen and (max-width: 760px) {
  .charts { grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); }
  main { padding-top: 20px; }
  h1 { font-size: 1.5rem; }
  .verdict h2 { font-size: 1.25rem; }
  .tests, .tests thead, .tests tbody { display: block; }
  .tests thead { position: sticky; top: 0; background: var(--card); }
  .tests tr { display: flex; flex-wrap: wrap; }
  .tests tr > * { flex: 1 1 0; min-width: 0; border: 0; }
  .tests tr > :first-child { flex-basis: 100%; padding-top: 8px; font-size: .84rem; }
  .tests thead th + th { padding: 2px 1px; font-size: .66rem; }
  .tests thead small { font-size: .6rem; }
  .tests td { padding: 1px; font-size: .72rem; }
  .tests td > * { padding: 7px 0; }
  .card { padding: 12px; }
  table { font-size: .76rem; }
  th, td { padding: 4px 3px; }
  td.heat small { font-size: .62rem; }
  .card.notice ul, .card.findings ul { font-size: .9rem; }
  .standing > small { font-size: .72rem; }
  svg.spend text { font-size: 14px; }
  .wide thead { display: none; }
  .wide, .wide tbody { display: block; }
  .wide tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); border-top: 1px solid var(--rule); }
  .wide.brief tr { grid-template-columns: repeat(6, minmax(0, 1fr)); }
  .wide th { grid-column: 1 / -1; border: 0; font-size: .9rem; }
  .wide td { border-top-color: transparent; text-align: center; overflow-wrap: anywhere; }
  .wide td::before { content: attr(data-head); display: block; font-size: .62rem; opacity: .75; }
}
@media print {
  :root { color-scheme: light; --page: #fff; }
  body { font-size: 11px; }
  html { font-size: 11px; }
  main { padding: 0; }
  nav, h2 a, .long, .on-screen, .see, .close, .whole { display: none; }
  p.on-paper, .panel.printed { display: block; }
  span.on-paper { display: inline; }
  .panel { margin-bottom: 14px; padding-top: 8px; border-top: 1px solid var(--rule); }
  h2 { margin-top: 20px; }
  footer { margin-top: 8px; break-before: avoid; }
  h2, h2 + p, h3, h4, details.card > summary { break-after: avoid; }
  tr, .miss, .slip, .part, section.verdict { break-inside: avoid; }
  details:not(.examples, .cause, .added, .rest)::details-content { content-visibility: visible; }
  summary { list-style: none; }
  summary.slip > :first-child { color: inherit; text-decoration: none; }
  .miss summary small { display: none; }
  .columns, .tiles { display: block; }
  svg.spend { max-width: 420px; }
  .scroll { overflow: visible; }
  pre { max-height: none; padding: 0; }
}
</style>`;
