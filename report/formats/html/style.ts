import { html } from './markup.js';

/** One hue throughout, and a number beside every colour, so nothing rests on telling colours apart. */
export const STYLE = html`<style>
:root { color-scheme: light dark; --page: #f7f7f4; --card: #fff; --ink: #181c22; --soft: #555e6b; --rule: #dcdfe3; --mark: #1b5fb0; --heat: #8dbbf0; --other: #c9ced6; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101318; --card: #191d24; --ink: #eef1f5; --soft: #a5aebb; --rule: #313843; --mark: #7db7ff; --heat: #24589b; --other: #414a58; }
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
.notice { border-left: 4px solid var(--mark); }
.notice ul { color: var(--ink); }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 440px), 1fr)); gap: 0 14px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 320px), 1fr)); gap: 0 14px; }
.standing { display: grid; grid-template-columns: 1.8em 1fr auto; gap: 0 8px; padding: 7px 0; border-top: 1px solid var(--rule); }
.standing > .track, .standing > small { grid-column: 2 / 4; }
.standing > :first-child { color: var(--soft); }
.track { position: relative; height: 16px; margin: 0 6px; background: linear-gradient(var(--rule), var(--rule)) center / 100% 2px no-repeat; }
.track i { position: absolute; top: 4px; height: 8px; border-radius: 4px; background: var(--heat); }
.track b { position: absolute; top: 2px; width: 12px; height: 12px; margin-left: -6px; border-radius: 50%; background: var(--mark); }
.ends { display: flex; justify-content: space-between; padding-left: calc(1.8em + 12px); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .88rem; overflow-wrap: normal; }
th, td { padding: 5px 8px; text-align: left; border-top: 1px solid var(--rule); }
thead th { border: 0; color: var(--soft); font-size: .8rem; vertical-align: bottom; }
tbody th { font-weight: 600; vertical-align: top; }
tbody th.name { min-width: 7em; overflow-wrap: anywhere; }
.heat { text-align: center; white-space: nowrap; }
td.heat { border: 2px solid var(--card); background: color-mix(in oklab, var(--heat) var(--share), var(--card)); }
td.heat small { display: block; color: inherit; font-size: .72rem; line-height: 1.2; }
.charts { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 12px; }
figure { margin: 0; }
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
.slip { display: grid; grid-template-columns: 12em 1fr 3em; gap: 8px; align-items: center; font-size: .88rem; }
.slip i { height: 10px; min-width: 2px; border-radius: 2px; background: var(--mark); }
.slip > :last-child { text-align: right; }
details { border-top: 1px solid var(--rule); padding: 7px 0; }
details.card { padding: 12px 16px; }
summary { cursor: pointer; }
details.card > summary { font-weight: 600; }
details.card[open] > summary { margin-bottom: 8px; }
h4 { margin: 10px 0 2px; font-size: .8rem; color: var(--soft); }
pre { margin: 0; padding: 10px; max-height: 22em; overflow: auto; white-space: pre-wrap; font-size: .8rem; background: var(--page); border-radius: 6px; }
footer { margin-top: 36px; font-size: .85rem; }
@media (max-width: 760px) {
  .charts { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  svg text { font-size: 15px; }
  .card { padding: 12px; }
  table { font-size: .76rem; }
  th, td { padding: 4px 3px; }
  td.heat small { font-size: .62rem; }
}
</style>`;
