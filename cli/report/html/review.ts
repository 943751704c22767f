// The review of a change as a page, for the policy's owner.
import type { Side } from "../../core/analysis/compare/cases.ts";
import type { ListChange } from "../../core/analysis/compare/lists.ts";
import { count, listed } from "../../core/diagnostic/text.ts";
import type { Plan } from "../../core/graph/plan.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { type Change, PACKS } from "../../workspace/compare/change.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import { type GraphChange, PLANS } from "../../workspace/compare/graphs.ts";
import { TOOL } from "../../workspace/members.ts";
import {
  answerWords,
  type Compared,
  capitalized,
  caseNoun,
  causesOf,
  comparedIn,
  describeCases,
  editWords,
  exampleWords,
  hasMoves,
  headlineOf,
  hidesConditions,
  isOnlyPossible,
  isUntouched,
  keepsAnswer,
  listChangeWords,
  type Move,
  movesOf,
  outputChangeWords,
  overviewOf,
  proofWords,
  regionWords,
  tellingFacts,
  testsByWeight,
  testWords,
  warningsOf,
} from "../review/model.ts";
import { factName, valueWords } from "./conditions.ts";
import { leftOut } from "./findings.ts";
import { type Marks, picture } from "./graph-picture.ts";
import { markedTables } from "./marked-table.ts";
import { badge, type Content, code, fold, html, joined, type Markup, message, prose, wholePage } from "./markup.ts";
import { policy } from "./policy.ts";
import { REVIEW_STYLE, STYLE } from "./style.ts";

const MOST_SENTENCES = { open: 10, all: 1000 };
const MOST_MOVES = { open: 4, all: 200 };

/** The first few, and the rest folded away. */
function listing(
  items: readonly Content[],
  noun: string,
  most: typeof MOST_MOVES,
  wrap = (shown: Content): Content => shown,
): Content {
  const rest = items.slice(most.open, most.all);
  return [
    items.length > 0 && wrap(items.slice(0, most.open)),
    rest.length > 0 && fold(count(rest.length, `more ${noun}`), wrap(rest)),
    leftOut(items.length, most.all, noun),
  ];
}

function sentences(texts: readonly string[], noun: string): Content {
  const items = texts.map((text) => html`<li>${message(capitalized(text))}</li>`);
  return listing(items, noun, MOST_SENTENCES, (shown) => html`<ul class="sentences">${shown}</ul>`);
}

/** The parts of one version of a graph that the other does not have just so. */
function marksOf({ graph }: Plan, other: Plan | undefined, editedPacks: readonly string[]): Marks {
  const wiringOf = (edge: object): string => stringify({ ...edge, description: undefined });
  const others = new Set(other?.graph.edges.map(wiringOf));
  const isKept = (node: string, pack: string): boolean =>
    !editedPacks.includes(pack) &&
    other?.graph.nodes.get(node)?.pack === pack &&
    (graph.result === node) === (other.graph.result === node);
  return {
    nodes: new Set([...graph.nodes].flatMap(([node, { pack }]) => (other && !isKept(node, pack) ? node : []))),
    edges: new Set(graph.edges.flatMap((edge, index) => (other && !others.has(wiringOf(edge)) ? index : []))),
  };
}

/** Both versions if the steps or edges changed, and else one that shows where the edited packs decide. */
function pictures({ [PLANS]: plans, editedPacks = [] }: GraphChange): Content {
  const { old, next } = plans ?? {};
  const rewirings = [old && marksOf(old, next, []), next && marksOf(next, old, [])];
  const isRewired = rewirings.some((marks) => !marks || marks.nodes.size + marks.edges.size > 0);
  const after = next && picture(next, marksOf(next, old, editedPacks));
  if (!isRewired) return editedPacks.length > 0 && after;
  return html`<div class="pair">${[
    old && html`<div><h4>Before</h4>${picture(old, rewirings[0])}</div>`,
    after && html`<div><h4>After</h4>${after}</div>`,
  ]}</div>`;
}

function illustration(compared: Compared): Content {
  if (compared.kind === "graph") return pictures(compared);
  const { old, next } = compared[PACKS] ?? {};
  if (old && next) return markedTables(old, next);
  const only = next ?? old;
  return (
    only &&
    fold(`What it ${next ? "says" : "said"}`, policy({ ...only, section: `pack.${compared.name}`, findings: [] }))
  );
}

function answer(side: Side, pack: Pack | undefined, kind: string): Markup {
  const id = "disposition" in side ? side.disposition.outcomeId : undefined;
  const label = pack?.outcomes.find((outcome) => outcome.id === id)?.label;
  const words =
    id !== undefined ? html`<strong>${prose(label ?? id)}</strong>` : message(capitalized(answerWords(side)));
  return html`<span class="answer ${kind}">${words}</span>`;
}

/** A region's words, with its facts and values set apart. */
function conditionMarkup(condition: string): Content {
  const parts = condition.split(/("(?:[^"\\]|\\.)*"|(?<![^ (])\/[^ )]+|(?<= )-?\d[\d.:TZ-]*(?![^ ),]))/);
  return parts.map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("/") ? factName(part) : html`<b class="value"><bdi>${part}</bdi></b>`;
  });
}

function regionList(when: string): Markup {
  const { plain, given, intricate, isPartial } = regionWords(when);
  const items = [
    ...plain.map(conditionMarkup),
    given.length > 0 && html`<span class="faint">${listed(given)} ${given.length > 1 ? "are" : "is"} given</span>`,
    intricate.length > 0 &&
      fold(
        "further conditions hold",
        intricate.map((part) => html`<p>${conditionMarkup(part)}</p>`),
      ),
    isPartial && html`<span class="faint">further conditions hold, which are too many to list</span>`,
  ];
  return html`<p><i>For cases in which</i></p><ul>${items.map((item) => item && html`<li>${item}</li>`)}</ul>`;
}

function exampleLine(shown: Parameters<typeof tellingFacts>[0]): Content {
  const facts = tellingFacts(shown).map(([path, value]) => [factName(path), " ", valueWords(value)]);
  return facts.length > 0 && html`<p><i>For example:</i> ${joined(facts, ", ")}</p>`;
}

/** The packs whose outcomes a pack or graph gives, before and after. */
type Deciders = Change[typeof PACKS];

function decidersOf(compared: Compared, all: readonly Compared[]): Deciders {
  if (compared.kind === "pack") return compared[PACKS];
  const of = (side: "old" | "next") => {
    const graph = compared[PLANS]?.[side]?.graph;
    const id = graph?.nodes.get(graph.result)?.pack;
    return all.find((each) => each.kind === "pack" && each.id === id)?.[PACKS]?.[side];
  };
  return { old: of("old"), next: of("next") };
}

function moveCard(move: Move, deciders: Deciders): Markup {
  const { from, to, transition, count: cases } = move;
  const { old, next } = deciders ?? {};
  const outputs = outputChangeWords(move);
  // A DMN editor never shows the ids of rows.
  const causes = transition && next?.pack.facts?.dialect !== "dmn" ? causesOf(transition) : [];
  const fate = keepsAnswer(move)
    ? html`<i>stays, with other ${transition?.handoffs && !transition.outputs ? "handoffs" : "outputs"}</i>`
    : html`<i>becomes</i>${answer(to, next?.pack, "now")}`;
  return html`<div class="move"><header>${answer(from, old?.pack, "was")}${fate}
    ${cases > 0 && html`<strong class="count">${count(cases, "case")}</strong>`}
    ${isOnlyPossible(move) && html`<span class="count">${badge("plain", "possible; no such case was found")}</span>`}</header>
    ${transition && regionList(transition.when)}
    ${outputs !== "" && html`<p>${message(capitalized(outputs))}</p>`}
    ${transition && (cases === 0 || hidesConditions(move)) && exampleLine(transition)}
    ${cases > 0 && html`<p><i>See:</i> ${message(exampleWords(move))}</p>`}
    ${causes.length > 0 && html`<p><i>Through:</i> ${joined(causes.map(code), " ")}</p>`}</div>`;
}

function listCard(change: ListChange): Markup {
  return html`<div class="move"><header><strong>${message(listChangeWords(change))}</strong></header>
    ${regionList(change.when)}${exampleLine(change)}</div>`;
}

function moveParts(compared: Compared, deciders: Deciders): Content {
  const moves = movesOf(compared);
  const cardsOf = (isMet: boolean): Markup[] =>
    moves.filter((move) => move.count > 0 === isMet).map((move) => moveCard(move, deciders));
  const cases = describeCases(compared);
  const noun = caseNoun(compared);
  const unmet = cardsOf(false);
  const overview = unmet.length > MOST_MOVES.open ? overviewOf(moves.filter((move) => move.count === 0)) : "";
  const hidden = [unmet.slice(0, MOST_MOVES.all), leftOut(unmet.length, MOST_MOVES.all, "way")];
  return [
    cases && [html`<h3>Which ${noun}s move</h3><p>${cases}.</p>`, listing(cardsOf(true), "way", MOST_MOVES)],
    html`<h3>Who ${cases && "else "}could move</h3>`,
    overview !== "" && html`<p>${overview}</p>`,
    listing((compared.listChanges ?? []).map(listCard), "list change", MOST_MOVES),
    cases
      ? unmet.length > 0 && fold(`${count(unmet.length, "way")} that no ${noun} met`, hidden)
      : listing(unmet, "way", MOST_MOVES),
    html`<p>${compared.exact ? badge("good", "proven") : badge("warn", "not proven")} ${proofWords(compared)}</p>`,
  ];
}

function statusOf(compared: Compared): Markup {
  const { change, equivalent } = compared;
  if (change === "added" || change === "removed") return badge("warn", change);
  if (equivalent) return badge("good", "same answers");
  return badge("warn", hasMoves(compared) ? "answers change" : "answers may change");
}

function titleOf(compared: Compared): Content {
  const { old, next } = compared[PACKS] ?? {};
  return prose(compared.kind === "pack" ? ((next ?? old)?.pack.title ?? compared.name) : compared.name);
}

function sectionOf(compared: Compared, index: number, deciders: Deciders): Markup {
  const { kind, name, change, tests, new: side } = compared;
  const edits = editWords(compared);
  const version = side?.packVersion ?? side?.graphVersion;
  const warnings = warningsOf(compared, String).map(
    (warning) => html`<div class="card warn">${badge("warn", "warning")} ${message(warning)}.</div>`,
  );
  return html`<section id="change.${index}">
    <header><h2>${titleOf(compared)}</h2>${statusOf(compared)}</header>
    <p class="faint">${capitalized(kind)} ${code(name)}${version && `, version ${version}`}</p>
    <h3>What was edited</h3>
    ${edits.length > 0 ? sentences(edits, "edit") : html`<p>Nothing in the ${kind} itself.</p>`}${illustration(compared)}
    ${tests && html`<h3>Which tests changed</h3>${tests.length > 0 ? sentences(testsByWeight(compared).map(testWords), "test") : html`<p>None.</p>`}`}
    ${change !== "added" && change !== "removed" && moveParts(compared, deciders)}${warnings}
  </section>`;
}

function provenance(report: ComparisonReport, touched: readonly Compared[]): Markup {
  const digests = touched.map(({ name, old, new: next }) => {
    const sides = [...new Set([old?.digest, next?.digest])].flatMap((digest) => (digest ? code(digest) : []));
    return html`<li>${prose(name)}: ${joined(sides, " → ")}</li>`;
  });
  return html`<footer class="faint">${"commit" in report && html`<p>Compared with the commit ${code(report.commit)}.</p>`}
    <ul>${digests}</ul><p>Made by ${TOOL.name} ${TOOL.version}. It shows what changes, and not whether that is right.</p></footer>`;
}

export function reviewPage(report: ComparisonReport): string {
  const all = comparedIn(report);
  const touched = all.filter((each) => !isUntouched(each));
  const untouched = all.filter(isUntouched).map(({ name }) => code(name));
  const links = touched.map(
    (each, index) => html`<li><a href="#change.${index}">${titleOf(each)}</a> ${statusOf(each)}</li>`,
  );
  const body = html`<header class="top"><h1>${headlineOf(report)}</h1></header>
    ${"since" in report && html`<p class="faint">The review of all that has changed since ${code(report.since)}</p>`}
    ${links.length > 1 && html`<ul class="sentences">${links}</ul>`}
    ${touched.map((each, index) => sectionOf(each, index, decidersOf(each, all)))}
    ${untouched.length > 0 && html`<p>Unchanged: ${joined(untouched, " ")}</p>`}
    ${provenance(report, touched)}`;
  return wholePage(headlineOf(report), STYLE + REVIEW_STYLE, body);
}
