import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { CountedTransition } from "../../workspace/compare/change.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import { page } from "../layout.ts";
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
import { witnessDetails } from "./witness.ts";

/** A pull-request comment may hold 65,536 characters. */
const LONGEST_COMMENT = 60_000;

/** Users' text as a code span, in which no markup, link or mention is live. */
function code(text: string): string {
  const clean = sanitize(text);
  const fence = "`".repeat(
    1 + (clean.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0),
  );
  return fence.length > 1 ? `${fence} ${clean} ${fence}` : fence + clean + fence;
}

/** Only ids and our own words go into the table, since a cell cannot hold just any text safely. */
function tableLines(transitions: readonly CountedTransition[], counted: boolean): string[] {
  if (transitions.length === 0) return [];
  const result = ({ handoff: _, ...rest }: Disposition): string => code(describeDisposition(rest));
  const resultAfter = ({ from, to }: CountedTransition): string =>
    result(from) === result(to) ? "the same, handed off differently" : result(to);
  const row = (cells: readonly string[], last: string): string =>
    `| ${[...cells, ...(counted ? [last] : [])].join(" | ")} |`;
  return [
    row(["", "From", "To", "Through"], "Cases"),
    row(["--:", "---", "---", "---"], "--:"),
    ...transitions.map((each, index) =>
      row([`${index + 1}`, result(each.from), resultAfter(each), causesOf(each, code)], `${each.count}`),
    ),
  ];
}

function transitionLines(
  { from, fromTarget, to, toTarget, when, witness, count: cases, examples = [] }: CountedTransition,
  index: number,
): string[] {
  const marker = `${index + 1}. `;
  const input = witnessDetails(witness, when).flatMap(([label, text]) => (text ? `${label} ${code(text)}` : []));
  const details = [
    `Who: ${code(when)}`,
    ...(cases ? [`Cases: ${describeExamples(cases, examples, code)}`] : []),
    `For example: ${input.join(", ")}`,
  ];
  return [
    `${marker}${code(describeDisposition(from, fromTarget))} → ${code(describeDisposition(to, toTarget))}`,
    ...details.map((detail) => `${" ".repeat(marker.length)}- ${detail}`),
  ];
}

function packBlocks(pack: Compared): string[][] {
  const shown = byWeight(pack).slice(0, MOST_TRANSITIONS);
  const rest = pack.transitions.length - shown.length;
  const [verdict, cases] = [verdictOf(pack), describeCases(pack)];
  return [
    [`### ${code(pack.name)}`],
    [`**${verdict.replace(/^./, (first) => first.toUpperCase())}.**${cases ? ` ${cases}.` : ""}`],
    cautionsOf(pack).map((caution) => `- Warning: ${code(caution.replaceAll("`", "'"))}`),
    tableLines(shown, pack.inputs !== undefined),
    ...shown.map(transitionLines),
    rest > 0 ? [`And ${count(rest, "more transition")}; \`--format json\` lists them all.`] : [],
    otherMoves(pack).map(
      ({ from, to, ids }) => `- ${code(from)} → ${code(to)}, cases: ${describeExamples(ids.length, ids, code)}`,
    ),
  ];
}

export function markdown(report: ComparisonReport): string {
  const packs = comparedIn(report);
  const unchanged = packs.filter(({ change }) => change === "unchanged");
  const since = "since" in report ? ` since ${code(report.since)}` : "";
  const headline = report.equivalent
    ? "No decision changes"
    : report.exact || packs.some(({ transitions }) => transitions.length > 0)
      ? "Decisions change"
      : "Decisions may change";
  const blocks = [
    [`## ${headline}${since}`],
    graphsIn(report).map(({ id, verdict }) => `- ${code(id)}: ${verdict}.`),
    ...packs.filter(({ change }) => change !== "unchanged").flatMap(packBlocks),
    unchanged.length > 0 ? [`Unchanged: ${unchanged.map(({ name }) => code(name)).join(", ")}.`] : [],
  ];
  let length = 0;
  const fitting = blocks.filter((block) => {
    length += block.join("\n").length + 2;
    return length <= LONGEST_COMMENT;
  });
  return page(
    ...fitting,
    fitting.length < blocks.length ? ["The rest is too long for a comment; `--format json` has it all."] : [],
  );
}
