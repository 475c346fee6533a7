#include "report/html/parts.hpp"

namespace assay::report::html {

std::string_view style_sheet() {
    return R"(
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --ink: #1d2126; --quiet: #646b75; --rule: #e3e1da;
  --shade: #f7f7f4; --link: #1f5fa8; --good: #17713f; --bad: #b3261e; --open: #8f5b00;
  --excused: #5b4bb0; --tone: var(--quiet);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121418; --card: #1a1d23; --ink: #e6e8eb; --quiet: #9aa2ad; --rule: #2c3139;
    --shade: #20242b; --link: #84b6f4; --good: #5fcf8d; --bad: #ff8a80; --open: #f0b94d;
    --excused: #b3a6ff;
  }
}
.proved, .passed, .SHIP { --tone: var(--good); }
.refuted, .failed, .NO_SHIP { --tone: var(--bad); }
.bounded, .vacuous, .unknown, .degraded { --tone: var(--open); }
.waived { --tone: var(--excused); }

* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink);
  font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
  font-variant-ligatures: none; }
main { max-width: 1080px; margin: auto; padding: 32px 20px; }
code, .call, .frame, .place, .line { font-family: var(--mono); font-size: 13px; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
h2 { margin: 36px 0 10px; font-size: 13px; letter-spacing: .08em; text-transform: uppercase;
  color: var(--quiet); }
h3 { margin: 18px 0 8px; font-size: 16px; }
ul { margin: 12px 0; padding-right: 16px; }
summary { cursor: pointer; }
footer { margin-top: 28px; text-align: center; }
.quiet { color: var(--quiet); font-size: 13px; }
.place { font-size: 12px; font-weight: 400; }
span.place { color: var(--quiet); }

header, .card, .file { background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; overflow: hidden; }
header { padding: 22px 28px 26px; border-top: 5px solid var(--tone); }
header p { margin: 2px 0; }
h1 { margin: 6px 0; font-size: 46px; line-height: 1.15; letter-spacing: -.02em;
  color: var(--tone); }
.brand { color: var(--quiet); }
.brand b { color: var(--ink); }
.bar { display: flex; gap: 3px; margin-top: 14px; }
.bar span { height: 8px; border-radius: 4px; background: var(--tone); }

.badge { flex: none; width: 78px; padding: 1px 0; border-radius: 20px; text-align: center;
  font: 600 12px/20px Inter, system-ui, sans-serif; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 13%, transparent); }
.stage + .stage, .result + .result { border-top: 1px solid var(--rule); }
.head, .result > summary { display: flex; align-items: baseline; gap: 14px; padding: 10px 16px; }
.result > summary:hover { background: var(--shade); }
.head > .quiet, summary > .quiet { white-space: nowrap; }
.what { flex: 1; min-width: 0; }
.name { font-weight: 700; }
.head .name { display: inline-block; width: 130px; }
.summary, .claim { color: var(--quiet); font-size: 14px; }
.claim { display: block; }
.severity { margin-left: 10px; font-size: 11px; font-weight: 700; letter-spacing: .06em;
  text-transform: uppercase; color: var(--bad); }
.finding { margin: 0 16px 12px 108px; padding-left: 12px; border-left: 3px solid var(--tone); }
.message { white-space: pre-wrap; font-size: 14px; }

dl { display: grid; grid-template-columns: 78px minmax(0, 1fr); gap: 8px 14px; margin: 0;
  padding: 4px 16px 16px; font-size: 14px; align-items: baseline; }
dt { color: var(--quiet); font-size: 12px; text-align: right; }
dd { margin: 0; }
.chip { display: inline-block; margin: 0 6px 4px 0; padding: 1px 8px; border-radius: 5px;
  background: var(--shade); border: 1px solid var(--rule); }
.steps { margin: 0; padding: 10px 12px 10px 40px; background: var(--shade); border-radius: 8px; }
.steps li + li { margin-top: 8px; }
.steps li::marker { color: var(--quiet); font-size: 12px; }
.call { white-space: pre-wrap; }
.steps .call { font-weight: 700; }
.frame { margin-left: calc(4px + var(--depth, 0) * 18px); padding: 2px 0 2px 32px;
  text-indent: -20px; border-left: 1px solid var(--rule); }
.zeros { font-size: 0; }
.zeros::after { content: "0…"; font-size: 13px; }
.outcome { color: var(--excused); }
.failure { padding: 8px 12px; border-radius: 8px;
  background: color-mix(in srgb, var(--bad) 9%, transparent); }
.failure b { color: var(--bad); }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 20px; }
.prose { padding: 0 20px 14px; font-size: 14px; }
.prose ul { padding-left: 18px; margin-top: 4px; }

.file { margin-bottom: 12px; }
.file > summary { padding: 10px 16px; }
.listing { padding: 8px 0; border-top: 1px solid var(--rule); }
.line { padding: 0 12px 0 60px; white-space: pre-wrap; tab-size: 4; }
.line i { display: inline-block; width: 44px; margin: 0 16px 0 -60px; text-align: right;
  font-style: normal; color: var(--quiet); opacity: .7; user-select: none; }
.comment { color: var(--quiet); }
.keyword { color: var(--excused); }
.string { color: var(--good); }
.marked { background: var(--shade); }
.line:target { background: color-mix(in srgb, var(--open) 22%, transparent); }
.note { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 12px; font-size: 13px;
  padding: 4px 12px 4px 57px; border-left: 3px solid var(--tone);
  background: color-mix(in srgb, var(--tone) 7%, transparent); }

@media (max-width: 700px) {
  .sides, dl { grid-template-columns: minmax(0, 1fr); }
  dt { text-align: left; }
  .finding { margin-left: 16px; }
  summary > .quiet { display: none; }
}
)";
}

}  // namespace assay::report::html
