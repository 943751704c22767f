import { gravestFirst } from "../../core/diagnostic/finding.ts";
import { count } from "../../core/diagnostic/text.ts";
import { failuresOf, type Results, type Row, type RunFinding, type Suite, totalsOf } from "../ci/results.ts";
import { failedRowCard, findingCard, leftOut } from "./findings.ts";
import { flow } from "./graph-picture.ts";
import { labelsOf } from "./labels.ts";
import { anchor, badge, type Content, code, fold, html, type Markup, prose } from "./markup.ts";
import { policy } from "./policy.ts";
import type { Subject } from "./subjects.ts";
import { tests } from "./tests.ts";

/** Cards of one kind: so many are shown, and the rest up to the second number are folded away. */
const MOST_OPEN = 6;
const MOST_CARDS = 200;

export function statusBadge(suite: Suite | undefined): Markup {
  if (!suite) return badge("plain", "not in this run");
  const { errors, mismatched, total } = totalsOf([suite]);
  if (errors + mismatched > 0) return badge("bad", "failed");
  if (total > 0) return badge("good", "passed");
  return suite.testedByGraphs ? badge("plain", "tested in a graph") : badge("warn", "not tested");
}

export function titleOf({ id, pack }: Subject): Content {
  return prose(pack?.title ?? id);
}

function cards(all: number, shown: readonly Markup[], noun: string, open = MOST_OPEN): Content {
  const rest = shown.slice(open);
  return [
    shown.slice(0, open),
    rest.length > 0 && fold(count(rest.length, open > 0 ? `more ${noun}` : noun), rest),
    leftOut(all, shown.length, noun),
  ];
}

export function findingCards(findings: readonly RunFinding[], section: string): Content {
  const shown = findings.slice(0, MOST_CARDS);
  const placed = shown.map((each, index) => html`<div id="${section}.finding.${index}">${findingCard(each)}</div>`);
  const grave = shown.filter(({ severity }) => severity !== "note").length;
  // A long run of notes would push the policy off the page.
  return cards(findings.length, placed, "finding", shown.length <= MOST_OPEN ? MOST_OPEN : Math.min(grave, MOST_OPEN));
}

function attention(
  { testInputs }: Subject,
  suite: Suite,
  failed: readonly Row[],
  findings: readonly RunFinding[],
  section: string,
): Content {
  const proven =
    suite.kind === "pack" && suite.analysis?.exact && !findings.some(({ pointer }) => pointer !== undefined);
  return [
    failed.length + findings.length > 0 && html`<h3>To look at</h3>`,
    findingCards(findings, section),
    cards(
      failed.length,
      failed.slice(0, MOST_CARDS).map((row) => failedRowCard(row, testInputs?.get(row))),
      "failed test",
    ),
    proven && html`<p>${badge("good", "proven")} No input leads to a conflict or a gap, and every rule matters.</p>`,
  ];
}

export function sectionOf(subject: Subject, results: Results): Markup {
  const { kind, id, path, suite, pack, plan, document } = subject;
  const section = anchor(kind, id);
  const findings = gravestFirst(suite?.findings ?? []);
  const version = pack?.version ?? plan?.graph.version;
  const description = pack?.description ?? plan?.graph.description;
  return html`<section id="${section}">
    <header><h2>${titleOf(subject)}</h2>${statusBadge(suite)}</header>
    <p class="faint">${kind === "pack" ? "Pack" : "Graph"} ${code(id)}${version && `, version ${version}`}, in <bdi>${path}</bdi></p>
    ${pack && html`<p class="question">${prose(pack.decision.question)}</p>`}
    ${description && html`<p>${prose(description)}</p>`}${pack && labelsOf(document)}
    ${suite && attention(subject, suite, failuresOf(suite, results), findings, section)}
    ${pack && html`<h3>The policy</h3>${policy({ pack, document, section, findings: findings.slice(0, MOST_CARDS) })}`}
    ${plan && html`<h3>The flow</h3>${flow(plan)}`}
    ${suite && tests(suite, subject.testInputs)}
  </section>`;
}
