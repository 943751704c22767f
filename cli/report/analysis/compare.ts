import { count, sanitize } from "../../core/diagnostic/text.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { CountedTransition } from "../../operations/analysis/change.ts";
import type { ComparisonReport } from "../../operations/analysis/compare.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";
import {
  byWeight,
  type Compared,
  causesOf,
  cautionsOf,
  comparedIn,
  describeCases,
  describeExamples,
  graphsIn,
  MOST_TRANSITIONS,
  otherMoves,
  verdictOf,
} from "./change-words.ts";
import { markdown } from "./markdown.ts";
import { type Detail, detailLines, witnessDetails } from "./witness.ts";

function moveLines({ id }: Compared, from: string, to: string, details: readonly Detail[], view: View): string[] {
  const title = `${id ? `${id}: ` : ""}${view.strong(from)} ${view.accent("->")} ${view.strong(to)}`;
  return [title, ...indent(detailLines(details, view))];
}

function transitionLines(pack: Compared, transition: CountedTransition, view: View): string[] {
  const { from, fromTarget, to, toTarget, when, witness, count: cases, examples = [] } = transition;
  const details: Detail[] = [
    ["through", causesOf(transition, String)],
    ["when", when],
    ["cases", cases === undefined ? undefined : describeExamples(cases, examples, String)],
    ...witnessDetails(witness, when),
  ];
  return moveLines(pack, describeDisposition(from, fromTarget), describeDisposition(to, toTarget), details, view);
}

function packBlocks(pack: Compared, view: View): string[][] {
  const rest = pack.transitions.length - MOST_TRANSITIONS;
  return [
    ...byWeight(pack)
      .slice(0, MOST_TRANSITIONS)
      .map((transition) => transitionLines(pack, transition, view)),
    rest > 0 ? [`and ${count(rest, "more transition")}; see all with --format json`] : [],
    ...otherMoves(pack).map(({ from, to, ids }) =>
      moveLines(pack, from, to, [["cases", describeExamples(ids.length, ids, String)]], view),
    ),
    cautionsOf(pack).flatMap((message) =>
      problemLines({ message: pack.id ? `${pack.id}: ${message}` : message }, view, "warning"),
    ),
  ];
}

function overviewRow(pack: Compared, differs: string, view: View): string[] {
  const mark = pack.equivalent ? view.good("same") : differs;
  return [mark, sanitize(pack.name), [verdictOf(pack), describeCases(pack)].filter(Boolean).join("; ")];
}

export const formats: Formats<ComparisonReport> = {
  human(report, view) {
    const packs = comparedIn(report);
    const differs = report.failOnChange ? view.bad("FAIL") : view.warn("diff");
    return page(
      ...packs.flatMap((pack) => packBlocks(pack, view)),
      columns([
        ...packs.map((pack) => overviewRow(pack, differs, view)),
        ...graphsIn(report).map(({ id, verdict }) => [differs, sanitize(id), verdict]),
      ]),
      packs.length === 0 ? ["The project has no packs, and had none."] : [],
    );
  },
  others: { markdown },
};
