<%-- The colours are Okabe and Ito's, which stay apart under the common kinds of colour blindness. --%>
<style>
@raw
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #ffffff; --ink: #1b2028; --muted: #57606d; --rule: #dde1e7;
  --blue: #0072b2; --orange: #e69f00; --rest: #c6ccd4;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151a; --card: #1b2028; --ink: #e9edf2; --muted: #a3adba; --rule: #323a46;
    --blue: #2f8fd0; --rest: #4a5361;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 68rem; margin: 0 auto; padding: 2rem 1rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: .2rem 0 .5rem; font-size: 1.6rem; line-height: 1.25; text-wrap: balance; }
h2 { margin: 0 0 .6rem; font-size: 1.05rem; }
p, dl, dd, figure { margin: 0; }
.kicker { color: var(--muted); font-size: .8rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
.muted { color: var(--muted); font-size: .875rem; }
main { display: flex; flex-wrap: wrap; justify-content: center; gap: 1rem; margin-top: 1.5rem; }
section, figure, .facts div {
  min-width: 0; padding: 1rem 1.2rem; background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
}
section, .facts { flex: 1 1 100%; }
figure { flex: 1 1 24rem; }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: 1rem; }
.value { font-size: 1.8rem; font-weight: 650; line-height: 1.2; }
ul { margin: 0; padding-left: 1.2rem; }
#stale { position: fixed; inset: 0 0 auto; z-index: 1; padding: .3rem 1rem; text-align: center; background: var(--orange); color: #1b2028; }
#stale:not([hidden]) ~ * { opacity: .5; }
summary { margin: .6rem 0; color: var(--muted); cursor: pointer; }

.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; }
tr:last-child td { border-bottom: 0; }
th { color: var(--muted); font-size: .8rem; overflow-wrap: normal; }
td.text { min-width: 6rem; unicode-bidi: isolate; }
.number { text-align: right; }
td.number { white-space: nowrap; }
.bars { width: 36%; min-width: 7rem; }
.bar { display: flex; height: .8rem; }
.kept { background: var(--blue); }
.gained { background: repeating-linear-gradient(135deg, var(--orange) 0 4px, var(--card) 4px 5px); }
.lost { box-shadow: inset 0 0 0 1px var(--muted); }

.drawing { display: block; width: 100%; max-width: 36rem; margin: 0 auto; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem .9rem; margin: .4rem 0; padding: 0; list-style: none; font-size: .85rem; }
.legend svg { width: 28px; height: 12px; overflow: visible; }
text { fill: var(--muted); font-size: 13px; }
.name { fill: var(--ink); font-size: 11px; }
.small { font-size: 11px; }
.big { fill: var(--ink); font-size: 44px; font-weight: 650; }
.middle { text-anchor: middle; }
.end { text-anchor: end; }
.band { fill: none; stroke: currentColor; stroke-width: 42; }
.moves { fill: none; stroke: var(--ink); stroke-width: 18; }
.swatch { fill: currentColor; }
.stream { fill: var(--blue); opacity: .5; }
.stream:hover { opacity: .9; }
.grid { stroke: var(--rule); }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.marker { fill: var(--card); stroke: currentColor; stroke-width: 1.6; }
.c0 { color: var(--blue); } .c1 { color: var(--orange); } .c2 { color: #009e73; } .c3 { color: #cc79a7; }
.c4 { color: #56b4e9; } .c5 { color: #d55e00; } .c6 { color: #b5a90f; } .rest { color: var(--rest); }
.d0 { stroke-width: 3; } .d1 { stroke-dasharray: 8 4; } .d2 { stroke-dasharray: 2 3; } .d3 { stroke-dasharray: 10 3 2 3; }
.d4 { stroke-dasharray: 4 4; } .d5 { stroke-dasharray: 14 4; } .d6 { stroke-dasharray: 1 5; stroke-linecap: round; }
@endraw
</style>
