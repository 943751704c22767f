import type { Witness } from "../../core/analysis/space/witness.ts";
import { describeLocation, type Location } from "../../core/diagnostic/diagnostic.ts";
import { count } from "../../core/diagnostic/text.ts";
import type { Cause } from "../../core/evaluate/explain.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { isObject, type Json } from "../../core/json/value.ts";
import { KINDS, type Row, type RunFinding } from "../ci/results.ts";
import { factName, valueWords } from "./conditions.ts";
import { badge, type Content, code, fold, html, joined, type Markup, message, type Tone } from "./markup.ts";

export const TONES: Readonly<Record<RunFinding["severity"], Tone>> = { error: "bad", warning: "warn", note: "plain" };
const MOST_FACTS_OPEN = 8;

function card(tone: Tone, label: string, title: Content, location: Location | undefined, body: Content): Markup {
  return html`<div class="card ${tone}"><header>${badge(tone, label)}<strong>${title}</strong>
    ${location && html`<bdi class="place">${describeLocation(location)}</bdi>`}</header>${body}</div>`;
}

function factsOf(value: Json, path = ""): [string, Json][] {
  if (!isObject(value) || Object.keys(value).length === 0) return [[path, value]];
  return Object.entries(value).flatMap(([name, inner]) => factsOf(inner, path + pointerTo([name])));
}

function example({ facts, evidence }: Witness): Markup {
  const items = [
    ...factsOf(facts).map(([path, value]) => html`<dt>${factName(path)}</dt><dd>${valueWords(value)}</dd>`),
    ...Object.entries(evidence).map(([id, state]) => html`<dt>evidence ${code(id)}</dt><dd>${String(state)}</dd>`),
  ];
  return fold("A case that shows it", html`<dl class="facts">${items}</dl>`, items.length <= MOST_FACTS_OPEN);
}

function excerptOf({ excerpt }: Location): Content {
  if (!excerpt?.text.trim()) return undefined;
  const { text, start, length } = excerpt;
  const [before, marked, after] = [text.slice(0, start), text.slice(start, start + length), text.slice(start + length)];
  return html`<pre>${before.trimStart()}<mark>${marked}</mark>${after}</pre>`;
}

export function findingCard(finding: RunFinding): Markup {
  const { kind, severity, location, hint, when, witness } = finding;
  return card(TONES[severity], severity, KINDS[kind].title, location, [
    html`<p>${message(finding.message)}</p>`,
    when && html`<p><i>When</i> ${code(when)}</p>`,
    finding.pointer === undefined && location && excerptOf(location),
    hint && html`<p class="faint">${message(hint)}</p>`,
    witness && example(witness),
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

export function failedRowCard(row: Row): Markup {
  const { id, detail = "", location, explanation, warnings = [], decisions = [], firstWrongNode: wrong } = row;
  const decided = decisions.map(
    ({ node, disposition, handoffTarget }) =>
      html`<dt>${code(node)}</dt><dd><bdi>${describeDisposition(disposition, handoffTarget)}</bdi></dd>`,
  );
  const { facts = [], evidence = [] } = explanation?.needs ?? {};
  const needs = [...facts.map(factName), ...evidence.map((name) => html`evidence ${code(name)}`)];
  return card("bad", "failed", html`Test <bdi>${id}</bdi>`, location, [
    html`<p>${message(detail)}</p>`,
    decided.length > 0 && html`<p><i>The steps decided</i></p><dl class="facts">${decided}</dl>`,
    wrong &&
      html`<p><i>The first wrong step is</i> ${code(wrong.node)}. ${!detail.endsWith(wrong.detail) && message(wrong.detail)}</p>`,
    causes("Because", explanation?.causes),
    causes("The expected outcome was not given, because", explanation?.whyNot),
    needs.length > 0 && html`<p><i>To go further, supply</i> ${joined(needs, ", ")}</p>`,
    warnings.map((warning) => html`<p>${badge("warn", "warning")} ${message(warning.message)} ${warning.hint}</p>`),
  ]);
}

export function leftOut(all: number, shown: number, noun: string): Content {
  const rest = count(all - shown, `more ${noun}`);
  return all > shown && html`<p class="faint">And ${rest}, which <code>--format json</code> lists.</p>`;
}
