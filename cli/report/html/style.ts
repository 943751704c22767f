/** Paper always gets the light colours. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --paper: #fff; --ink: #1b2230; --faint: #5a6475; --line: #d9dde5;
  --shade: #f1f3f7; --link: #1d55c4; --good: #13693a; --good-bg: #dff4e6; --bad: #b0211d; --bad-bg: #fde6e4;
  --warn: #7d5200; --warn-bg: #fcefcb; --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #0f1218; --paper: #171b23; --ink: #e5e8ee; --faint: #9ca6b7; --line: #333a48; --shade: #202632;
    --link: #8db4ff; --good: #73dba0; --good-bg: #15341f; --bad: #ff9d96; --bad-bg: #451a1a; --warn: #f1c662;
    --warn-bg: #3b2f0f }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: break-word;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif }
main { max-width: 1160px; margin: auto; padding: 32px 20px }
h1, h2 { margin: 0; line-height: 1.2; min-width: 0 }
h1 { font-size: 30px }
h2 { font-size: 23px }
h3 { margin: 30px 0 12px; padding-bottom: 6px; border-bottom: 1px solid var(--line); font-size: 18px }
h4 { margin: 20px 0 4px; font-size: 15px }
p { margin: 6px 0 }
ul { margin: 4px 0; padding-left: 22px }
a { color: var(--link) }
i { color: var(--faint); font-style: normal }
code, pre, .fact, .value, .place { font-family: var(--mono); font-size: 12.5px }
code { padding: 1px 4px; border-radius: 4px; background: var(--shade); font-weight: 400 }
pre { margin: 8px 0; padding: 8px 10px; border-radius: 6px; background: var(--shade); white-space: pre-wrap }
mark { background: var(--bad-bg); color: var(--bad); font-weight: 700 }
header { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px }
footer { margin-top: 24px }
summary { margin: 6px 0; cursor: pointer }
section, nav, .tile { border: 1px solid var(--line); border-radius: 10px; background: var(--paper) }
section { margin-top: 28px; padding: 26px 28px }
nav { margin-top: 18px; padding: 0 16px }
.faint { color: var(--faint); font-size: 13.5px; font-weight: 400 }
.question { margin-top: 14px; font-size: 18px }
.fact span { color: var(--faint) }
.value { white-space: pre-wrap }
.label { padding: 0 5px; border: 1px dashed var(--line); border-radius: 4px }
.good { --tone: var(--good); --tint: var(--good-bg) }
.bad { --tone: var(--bad); --tint: var(--bad-bg) }
.warn { --tone: var(--warn); --tint: var(--warn-bg) }
.plain { --tone: var(--faint); --tint: var(--shade) }
.badge { display: inline-block; padding: 1px 9px; border-radius: 99px; background: var(--tint); color: var(--tone);
  font-size: 12.5px; font-weight: 600; white-space: nowrap; text-decoration: none }
.top .badge { padding: 3px 16px; font-size: 17px }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(112px, 1fr)); gap: 12px; margin: 20px 0 14px }
.tile { padding: 12px 16px; color: var(--faint) }
.tile b { display: block; color: var(--tone); font-size: 28px; line-height: 1.2 }
.tile.plain b { color: var(--ink) }
.steps { display: flex; flex-wrap: wrap; gap: 6px 22px; padding: 0; list-style: none; font-size: 13.5px }
.bar { display: inline-block; width: 70px; height: 7px; border-radius: 9px; background: var(--line); overflow: hidden }
.bar span { display: block; height: 100%; background: var(--link) }
.card { margin: 10px 0; padding: 12px 16px; border: 1px solid var(--line); border-left: 4px solid var(--tone);
  border-radius: 6px; background: var(--paper) }
.card li div { margin: 3px 0 }
:target > .card { outline: 2px solid var(--link) }
.place { margin-left: auto; min-width: 0; color: var(--faint) }
.facts { display: grid; grid-template-columns: fit-content(75%) 1fr; gap: 0 20px; margin: 4px 0 4px 22px }
.facts dt, .facts dd { font-size: 13.5px }
.facts dd { margin: 0; min-width: 0 }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 0 28px }
.scroll { margin: 8px 0; overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px }
th, td { padding: 8px 12px; text-align: left; vertical-align: top }
tbody tr { border-top: 1px solid var(--line) }
thead th { color: var(--faint); font-size: 13px; font-weight: 600 }
tbody th { font-weight: 400 }
.overview td { vertical-align: middle }
.overview td + td { white-space: nowrap }
.overview a { font-weight: 600 }
.decisions th, .decisions td { border: 1px solid var(--line) }
.decisions thead th, .then { background: var(--shade) }
.decisions thead .fact { color: var(--ink) }
.decisions tbody th { width: 34%; min-width: 190px }
.decisions td div + div, .decisions tbody th div { margin-top: 3px }
.authored tbody th { width: auto; min-width: 90px }
.authored .then { width: auto }
.formula { font: 12.5px/1.7 var(--mono) }
.terms td { padding-block: 4px }
.terms td:first-child { width: 30% }
.given { display: inline-block; margin-right: 12px; font-size: 13px }
blockquote { margin: 4px 0 8px; padding-left: 12px; border-left: 3px solid var(--line) }
li code { overflow-wrap: anywhere }
.tests td:nth-child(3) { width: 46%; min-width: 260px }
.tests td { padding-block: 4px }
.tests td:first-child { width: 90px }
.then { width: 15% }
.then code { display: block; padding: 0; color: var(--faint) }
.unknown { width: 112px; color: var(--faint) }
svg { display: block; max-width: 100%; height: auto; margin: 14px auto; font: 13px var(--mono) }
svg text { fill: var(--faint); text-anchor: middle; dominant-baseline: central; unicode-bidi: isolate }
.node text:first-of-type { fill: var(--ink); font-weight: 700 }
.node rect { fill: var(--shade); stroke: var(--faint) }
.result rect { stroke: var(--link); stroke-width: 2.5 }
.caption rect { fill: var(--paper) }
.edge { fill: none; stroke: var(--faint); stroke-width: 1.5 }
.dashed { stroke-dasharray: 5 4 }
.head { fill: var(--faint) }
@media screen and (max-width: 700px) {
  main { padding: 20px 10px }
  section { padding: 16px 12px }
  .overview thead { display: none }
  .overview tr { display: flex; flex-wrap: wrap; gap: 4px 12px; padding: 8px 0 }
  .overview tr:first-child { border: 0 }
  .overview td { padding: 0 }
  .overview td:first-child { width: 100% }
}
@media print {
  @page { margin: 14mm }
  * { print-color-adjust: exact }
  body { background: none; zoom: .75 }
  main { max-width: none; padding: 0 }
  section { margin: 0; padding: 0; border: 0; break-before: page }
  tr, .card, .pair, figure { break-inside: avoid }
  h3, h4, h4 + p, summary { break-after: avoid }
  .scroll { overflow: visible }
  td, tbody th { overflow-wrap: anywhere }
  svg { min-width: 0 !important; max-height: 300mm }
  .decisions td { min-width: 118px }
  details:not(:has(.tests))::details-content { content-visibility: visible }
}
`;

/** What the review of a change needs besides. Colour is never the only sign: removed text is struck, and new text is bold. */
export const REVIEW_STYLE = `
main { max-width: 980px }
h3 { margin-top: 24px; font-size: 16.5px }
h3 .faint { margin-left: 8px }
del, ins { padding: 1px 3px; border-radius: 3px }
del { background: var(--bad-bg); color: var(--bad) }
ins { background: var(--good-bg); color: var(--good); font-weight: 700; text-decoration: none }
del + ins { margin-left: 3px }
code { overflow-wrap: anywhere }
.sentences li { margin: 4px 0 }
.marked th, .marked td { padding: 6px 10px; border: 1px solid var(--line) }
.marked thead th { background: var(--shade); color: var(--ink) }
.marked .test, .marked .result { font: 12.5px/1.7 var(--mono); white-space: pre-line }
.marked tbody th { white-space: nowrap }
.marked .same { color: var(--faint) }
.marked .cell { background: var(--warn-bg) }
.marked .added > * { background: var(--good-bg) }
.marked .removed > * { background: var(--bad-bg) }
.marked .removed td { text-decoration: line-through }
.marked .skipped td { color: var(--faint); font-size: 13px; text-align: center }
.marked th .badge { margin-left: 6px; background: var(--paper) }
.move { margin: 10px 0; padding: 10px 14px; border: 1px solid var(--line); border-radius: 8px }
.move header { gap: 4px 10px }
.move .count { margin-left: auto }
.move summary { margin: 0; color: var(--faint) }
.move ul { margin: 0; font-size: 14px }
section + p { margin-top: 18px }
.move p { margin: 4px 0 0; font-size: 14px }
.answer { padding: 2px 10px; border-radius: 6px; background: var(--shade) }
.answer.now { background: var(--warn-bg) }
.answer code { padding: 0; background: none }
.edited rect { fill: var(--warn-bg); stroke: var(--warn); stroke-width: 2 }
.edge.edited { stroke: var(--warn); stroke-width: 3 }
.head.edited { fill: var(--warn) }
svg .edited text { fill: var(--ink) }
.pair figure { margin: 0 }
.pair > * { min-width: 0 }
@media screen and (max-width: 700px) {
  h1 { font-size: 24px }
  .marked thead, .marked .same, .marked .skipped, .marked .blank { display: none }
  .marked, .marked tbody, .marked tr:not(.same, .skipped), .marked th { display: block }
  .marked tr { margin: 8px 0; border: 1px solid var(--line); border-radius: 6px }
  .marked th, .marked td { padding: 4px 10px; border: 0 }
  .marked tbody th { font-weight: 600; white-space: normal }
  .marked td:not(.blank) { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 10px }
  .marked td:only-of-type:not(.blank) { display: block }
  .marked td:only-of-type::before { display: none }
  .marked td::before { content: attr(data-label); color: var(--faint); font: 13px/1.6 system-ui, sans-serif; overflow-wrap: anywhere }
}
`;
