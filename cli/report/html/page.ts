import { basename } from "node:path";
import { count } from "../../core/diagnostic/text.ts";
import { TOOL } from "../../workspace/members.ts";
import type { Project } from "../../workspace/project.ts";
import { type Results, type Suite, totalsOf } from "../ci/results.ts";
import { describeRows } from "../rows.ts";
import {
  anchor,
  badge,
  type Content,
  html,
  joined,
  type Markup,
  prose,
  row,
  type Tone,
  table,
  wholePage,
} from "./markup.ts";
import { findingCards, sectionOf, statusBadge, titleOf } from "./section.ts";
import { STYLE } from "./style.ts";
import { type Subject, subjectsOf } from "./subjects.ts";
import { coverageBar, coveredIn } from "./tests.ts";

function tile(tone: Tone, figure: string, caption: string): Markup {
  return html`<div class="tile ${tone}"><b>${figure}</b>${caption}</div>`;
}

function tiles({ suites, findings, steps }: Results): Content {
  const { passed, mismatched, errors, warnings } = totalsOf(suites, findings);
  const { covered, total } = coveredIn(suites);
  const counted = (tone: Tone, amount: number, noun: string, verb = ""): Markup => {
    const [figure = "", word] = count(amount, noun).split(" ");
    return tile(amount > 0 ? tone : "plain", figure, `${word} ${verb}`);
  };
  return html`<div class="tiles">${[
    counted("good", passed, "test", "passed"),
    counted("bad", mismatched, "test", "failed"),
    counted("bad", errors, "error"),
    (steps || warnings > 0) && counted("warn", warnings, "warning"),
    total > 0 && tile("plain", `${Math.floor((100 * covered) / total)}%`, "coverage"),
  ]}</div>`;
}

function stepList({ steps }: Results): Content {
  const tones = { passed: "good", failed: "bad", skipped: "plain" } as const;
  const items = steps?.map(
    ({ name, status }) => html`<li>${badge(tones[status], status)} ${name.replace("-", " ")}</li>`,
  );
  return items && html`<ul class="steps">${items}</ul>`;
}

function findingCounts(suite: Suite): Content {
  const { errors, warnings, notes } = totalsOf([suite]);
  const badges = [
    errors > 0 && badge("bad", count(errors, "error")),
    warnings > 0 && badge("warn", count(warnings, "warning")),
    notes > 0 && badge("plain", count(notes, "note")),
  ].filter((each) => each !== false);
  return badges.length > 0 ? joined(badges, " ") : suite.analysis && html`<span class="faint">no findings</span>`;
}

/** What failed comes first, then what has warnings: a long policy must not bury them. */
function urgency({ suite }: Subject): number {
  const { errors, mismatched, warnings } = totalsOf(suite ? [suite] : []);
  return errors + mismatched > 0 ? 2 : Math.min(warnings, 1);
}

function overviewRow(subject: Subject): Markup {
  const { kind, id, suite, pack, plan } = subject;
  const about = pack?.decision.question ?? (plan && `A graph of ${count(plan.steps.length, "step")}`);
  return row(
    html`<a href="#${anchor(kind, id)}">${titleOf(subject)}</a><div class="faint">${prose(about)}</div>`,
    statusBadge(suite),
    suite && describeRows(suite.summary).replace("row", "test"),
    suite && coverageBar(suite),
    suite && findingCounts(suite),
  );
}

export async function htmlPage(results: Results, project: Project | undefined): Promise<string> {
  const { command, passed, findings, suites } = results;
  const subjects = (project ? await subjectsOf(suites, project) : []).toSorted((a, b) => urgency(b) - urgency(a));
  const name = (project && basename(project.folder.root)) || "Policy report";
  const verdict = passed ? "Passed" : "Failed";
  const heads = ["Decision", "Result", "Tests", "Coverage", "Findings"];
  const body = html`
    <header class="top"><h1>${prose(name)}</h1>${badge(passed ? "good" : "bad", verdict)}</header>
    <p class="faint">The report of <code>${TOOL.name} ${command}</code></p>
    ${project ? tiles(results) : html`<p>The run could not start, so nothing was tested.</p>`}${stepList(results)}
    ${findingCards(findings, "project")}
    ${subjects.length > 0 && html`<nav>${table(heads, subjects.map(overviewRow), "overview")}</nav>`}
    ${subjects.map((subject) => sectionOf(subject, results))}
    <footer class="faint">Made by ${TOOL.name} ${TOOL.version}. Tests show that the packs do what their authors expect,
    not that the policy is right. This page is a view of the packs, and only their files can be evaluated.</footer>
  `;
  return wholePage(`${verdict}: ${name}`, STYLE, body);
}
