import { describeLocation, type Location } from "../../core/diagnostic/diagnostic.ts";
import { count, quote } from "../../core/diagnostic/text.ts";
import type { Cause } from "../../core/evaluate/explain.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { Derivation } from "../../core/formula/extension.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject } from "../../core/json/value.ts";
import { KINDS, type Row, type RunFinding } from "../ci/results.ts";
import { describeLeftOut } from "../explanation.ts";
import { describeSuspects } from "../graph-rows.ts";
import { leavesOf } from "../review/model.ts";
import { factName, valueWords } from "./conditions.ts";
import { badge, type Content, code, fold, html, joined, type Markup, message, type Tone } from "./markup.ts";
import type { Given } from "./test-inputs.ts";

export const TONES: Readonly<Record<RunFinding["severity"], Tone>> = { error: "bad", warning: "warn", note: "plain" };
const MOST_FACTS_OPEN = 8;

function card(tone: Tone, label: string, title: Content, location: Location | undefined, body: Content): Markup {
  return html`<div class="card ${tone}"><header>${badge(tone, label)}<strong>${title}</strong>
    ${location && html`<bdi class="place">${describeLocation(location)}</bdi>`}</header>${body}</div>`;
}

/** Each fact and each piece of evidence, as a name and a value. */
export function givenItems({ node, facts, evidence }: Given): (readonly [name: Content, value: Content])[] {
  const step = node !== undefined && [code(node), " "];
  const leaves = facts === undefined ? [] : leavesOf(facts).filter(([path, value]) => path !== "" || !isObject(value));
  const states = Object.entries(isObject(evidence) ? evidence : {});
  return [
    ...leaves.map(([path, value]) => [[step, factName(path)], valueWords(value)] as const),
    ...states.map(
      ([id, state]) =>
        [html`${step}evidence ${code(id)}`, typeof state === "string" ? state : valueWords(state)] as const,
    ),
  ];
}

function givenList(title: string, given: readonly Given[]): Content {
  const items = given.flatMap(givenItems).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`);
  return items.length > 0 && fold(title, html`<dl class="facts">${items}</dl>`, items.length <= MOST_FACTS_OPEN);
}

function excerptOf({ excerpt }: Location): Content {
  if (!excerpt?.text.trim()) return undefined;
  const { text, start, length } = excerpt;
  const [before, marked, after] = [text.slice(0, start), text.slice(start, start + length), text.slice(start + length)];
  return html`<pre>${before.trimStart()}<mark>${marked}</mark>${after}</pre>`;
}

export function findingCard(finding: RunFinding): Markup {
  const { kind, severity, location, hint, when, cells, witness } = finding;
  const title = finding.table === undefined ? KINDS[kind].title : KINDS[kind].title.replace(/\brule/, "row");
  return card(TONES[severity], severity, title, location, [
    html`<p>${message(finding.message)}</p>`,
    when && html`<p><i>When</i> ${code(when)}</p>`,
    cells && html`<p><i>A row to add:</i> ${code(`| ${Object.values(cells).join(" | ")} |`)}</p>`,
    finding.pointer === undefined && location && excerptOf(location),
    hint && html`<p class="faint">${message(hint)}</p>`,
    witness &&
      givenList(
        witness.assumes ? `A case that would show it, given ${stringify(witness.assumes)}` : "A case that shows it",
        [witness],
      ),
  ]);
}

function causes(title: string, list: readonly Cause[] = []): Content {
  const tones = { true: "good", false: "bad", unknown: "warn" } as const;
  const items = list.map((cause) => {
    const comparisons = cause.comparisons.map(
      ({ condition, result, found }) =>
        html`<div>${badge(tones[result], result)} ${code(condition)} <span class="faint">it is <bdi>${found}</bdi></span></div>`,
    );
    return html`<li>${message(cause.message)}${comparisons}</li>`;
  });
  return items.length > 0 && html`<p><i>${title}</i></p><ul>${items}</ul>`;
}

function derivations(list: readonly Derivation[] = []): Content {
  const items = list.map(
    ({ name, value, formula }) =>
      html`<dt>${code(name)}</dt><dd><bdi>${value}</bdi> <span class="faint">from ${code(formula)}</span></dd>`,
  );
  return items.length > 0 && html`<p><i>The formulas gave</i></p><dl class="facts">${items}</dl>`;
}

export function failedRowCard(row: Row, given: readonly Given[] = []): Markup {
  const { id, detail = "", location, explanation, warnings = [], decisions = [], firstWrongNode: wrong } = row;
  const decided = decisions.map(
    ({ node, disposition, handoffTarget }) =>
      html`<dt>${code(node)}</dt><dd><bdi>${describeDisposition(disposition, handoffTarget)}</bdi></dd>`,
  );
  const { facts = [], evidence = [] } = explanation?.needs ?? {};
  const needs = [...facts.map(factName), ...evidence.map((name) => html`evidence ${code(name)}`)];
  return card("bad", "failed", html`Test <bdi>${id}</bdi>`, location, [
    html`<p>${message(detail)}</p>`,
    givenList("Its inputs", given),
    decided.length > 0 && html`<p><i>The steps decided</i></p><dl class="facts">${decided}</dl>`,
    row.suspectNodes &&
      html`<p>${message(`${describeSuspects(row.suspectNodes)}; what follows is about ${quote(row.suspectNodes.at(-1) ?? "")}`)}</p>`,
    wrong &&
      html`<p><i>The first wrong step is</i> ${code(wrong.node)}. ${!detail.endsWith(wrong.detail) && message(wrong.detail)}</p>`,
    causes("Because", explanation?.causes),
    derivations(explanation?.formulas),
    causes("The expected outcome was not given, because", explanation?.whyNot),
    causes("Nearest to holding", explanation?.nearest),
    explanation?.leftOut !== undefined && html`<p class="faint">${describeLeftOut(explanation.leftOut)}</p>`,
    needs.length > 0 && html`<p><i>To go further, supply</i> ${joined(needs, ", ")}</p>`,
    warnings.map((warning) => html`<p>${badge("warn", "warning")} ${message(warning.message)} ${warning.hint}</p>`),
  ]);
}

export function leftOut(all: number, shown: number, noun: string): Content {
  const rest = count(all - shown, `more ${noun}`);
  return all > shown && html`<p class="faint">And ${rest}, which <code>--format json</code> lists.</p>`;
}
