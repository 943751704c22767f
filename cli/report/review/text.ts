import type { Side } from "../../core/analysis/compare/cases.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import { type Detail, detailLines, exampleDetails } from "../analysis/witness.ts";
import { andMore, columns, indent, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";
import {
  type Compared,
  causesOf,
  comparedIn,
  describeCases,
  editWords,
  isOnlyPossible,
  listChangeWords,
  type Move,
  movesOf,
  outputChangeWords,
  testsByWeight,
  testWords,
  verdictOf,
  warningsOf,
} from "./model.ts";

const MOST_SHOWN = 20;

function lead({ id }: Compared): string {
  return id ? `${id}: ` : "";
}

function listLines(title: string, sentences: readonly string[], view: View): string[] {
  const shown = sentences.slice(0, MOST_SHOWN);
  return shown.length > 0
    ? [view.strong(title), ...indent([...shown, ...andMore(sentences.length, shown.length)])]
    : [];
}

function describeSide(side: Side): string {
  return "disposition" in side
    ? describeDisposition(side.disposition, side.handoffTarget)
    : `refused (${side.evaluationError.code})`;
}

function moveLines(compared: Compared, move: Move, view: View): string[] {
  const { from, to, transition, count: cases, examples } = move;
  const ids = `${examples.map((id) => abbreviate(id)).join(", ")}${cases > examples.length ? ", …" : ""}`;
  const details: Detail[] = [
    ["through", transition && causesOf(transition).join(", ")],
    ["nodes", transition?.nodes?.join(", ")],
    ["when", transition?.when],
    ["outputs", outputChangeWords(move)],
    ["cases", compared.inputs && (cases === 0 ? "none" : `${cases}: ${ids}`)],
    ...exampleDetails(transition ?? {}, transition?.when),
  ];
  const title = `${lead(compared)}${isOnlyPossible(move) ? "possible: " : ""}${view.strong(describeSide(from))} ${view.accent("->")} ${view.strong(describeSide(to))}`;
  return [title, ...indent(detailLines(details, view))];
}

function subjectBlocks(compared: Compared, view: View): string[][] {
  const { change } = compared;
  const moves = movesOf(compared);
  const rest = moves.length - MOST_SHOWN;
  return [
    listLines(`${lead(compared)}edited`, change === "added" || change === "removed" ? [] : editWords(compared), view),
    listLines(`${lead(compared)}tests`, testsByWeight(compared).map(testWords), view),
    ...moves.slice(0, MOST_SHOWN).map((move) => moveLines(compared, move, view)),
    rest > 0 ? [`and ${count(rest, "more transition")}; see all with --format json`] : [],
    listLines(
      `${lead(compared)}lists`,
      (compared.listChanges ?? []).map((each) => `${listChangeWords(each)} when ${sanitize(each.when)}`),
      view,
    ),
    warningsOf(compared, String).flatMap((message) =>
      problemLines({ message: lead(compared) + message }, view, "warning"),
    ),
  ];
}

export function text(report: ComparisonReport, view: View): string {
  const all = comparedIn(report);
  const differs = report.failOnChange ? view.bad("FAIL") : view.warn("diff");
  const overview = all.map((each) => [
    each.equivalent ? view.good("same") : differs,
    sanitize(each.name),
    [verdictOf(each), describeCases(each)].filter(Boolean).join("; "),
  ]);
  return page(
    ...all.flatMap((each) => subjectBlocks(each, view)),
    columns(overview),
    all.length === 0 ? ["The project has no packs, and had none."] : [],
  );
}
