import { count } from "../../core/diagnostic/text.ts";
import { describeDisposition, describeOutputs } from "../../core/evaluate/words.ts";
import type { RowResult } from "../../core/matrix/judge.ts";
import { isFailing, type Row, type Suite } from "../ci/results.ts";
import { givenItems, leftOut } from "./findings.ts";
import { anchor, badge, type Content, fold, html, joined, type Markup, message, row, table } from "./markup.ts";
import { type Given, listedRows, type TestInputs } from "./test-inputs.ts";

const MOST_OPEN = 12;
const MOST_INPUTS = 40;

export function coveredIn(suites: readonly Suite[]): { covered: number; total: number } {
  const probes = suites.flatMap(({ coverage }) => coverage);
  return { covered: probes.filter(({ status }) => status === "covered").length, total: probes.length };
}

export function coverageBar(suite: Suite): Content {
  const { covered, total } = coveredIn([suite]);
  if (total === 0) return undefined;
  return html`<span class="bar"><span style="width:${Math.floor((100 * covered) / total)}%"></span></span> ${covered} of ${total}`;
}

function coverage({ kind, coverage: probes, analysis }: Suite): Content {
  const list = (status: string): Markup[] =>
    probes.filter((probe) => probe.status === status).map(({ detail }) => html`<li>${message(detail)}</li>`);
  const [missing, covered] = [list("missing"), list("covered")];
  const caveat = kind === "pack" && analysis?.exact ? "" : " Some of those not covered may be impossible.";
  return (
    probes.length > 0 && [
      html`<h4>Coverage</h4><p class="faint">A test should expect each outcome, each way of reaching no decision,
        and each threshold exactly.${missing.length > 0 && caveat}</p>`,
      missing.length > 0 &&
        fold(`${missing.length} not covered`, html`<ul>${missing}</ul>`, missing.length <= MOST_OPEN),
      covered.length > 0 && fold(`${covered.length} covered`, html`<ul>${covered}</ul>`),
    ]
  );
}

function answerOf(canonical: string, errorClass: string | undefined): string {
  return canonical ? describeDisposition(JSON.parse(canonical)) : errorClass ? `the error ${errorClass}` : "no answer";
}

function inputsCell(given: readonly Given[] | undefined): Content {
  const items = given?.flatMap(givenItems) ?? [];
  const shown = items.slice(0, MOST_INPUTS).map(([name, value]) => html`<span class="given">${name} ${value}</span> `);
  const remark =
    items.length > MOST_INPUTS ? `and ${items.length - MOST_INPUTS} more` : given && items.length === 0 && "none";
  return [shown, remark && html`<span class="faint">${remark}</span>`];
}

function rowLine(each: Row, given: readonly Given[] | undefined): Markup {
  const { expectedOutputs, actualOutputs } = each as Partial<RowResult>;
  const expected = answerOf(each.expected, each.expectedErrorClass) + describeOutputs(expectedOutputs);
  const actual = isFailing(each) && answerOf(each.actual, each.actualErrorClass) + describeOutputs(actualOutputs);
  // The two read alike when the row failed on a step of its graph, or on where the case was handed.
  const got = actual === expected ? message(each.detail ?? "") : actual && html`<i>but got</i> <bdi>${actual}</bdi>`;
  return row(
    isFailing(each) ? badge("bad", "failed") : badge("good", "passed"),
    html`<bdi>${each.id}</bdi>`,
    inputsCell(given),
    [html`<bdi>${expected}</bdi>`, got && html`<div>${got}</div>`],
  );
}

export function tests(suite: Suite, inputs: TestInputs | undefined): Content {
  const { rows, summary, skipped, testedByGraphs } = suite;
  if (summary.total === 0 && testedByGraphs) {
    const links = testedByGraphs.map((id) => html`<a href="#${anchor("graph", id)}">${id}</a>`);
    return [html`<h3>Tests</h3><p>It is tested by the tests of ${joined(links, ", ")}.</p>`, coverage(suite)];
  }
  if (summary.total === 0) return skipped && html`<h3>Tests</h3><p>${message(skipped)}.</p>`;
  const ordered = listedRows(suite);
  const listing = [
    table(
      ["Result", "Test", "Inputs", "Expects"],
      ordered.map((each) => rowLine(each, inputs?.get(each))),
      "tests",
    ),
    leftOut(summary.total, ordered.length, "test"),
  ];
  return [
    html`<h3>Tests</h3>`,
    fold(`${summary.passed} of ${count(summary.total, "test")} passed`, listing, rows.length <= MOST_OPEN),
    coverage(suite),
  ];
}
