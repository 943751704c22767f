import { abbreviate, count, grouped, listed, quote, sanitize } from "../../core/diagnostic/text.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { FailingItem, GateSummary } from "../../workspace/batch/gate.ts";
import type { BatchSummary } from "../../workspace/batch/summary.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";

const MOST_NAMED = 20;

function describeItem({ line, id, kind, outcomeId, exitCode }: FailingItem): string {
  const result = outcomeId ? `the outcome ${quote(outcomeId)}` : kind === "error" ? `refused (exit ${exitCode})` : kind;
  return `${line === undefined ? "the result" : `line ${line}`}${id === undefined ? "" : ` (${quote(id)})`} is ${result}`;
}

function describeVerdict({ verdict, items, allowedOutcomes, runExitCode }: GateSummary, failed: number): string {
  const allowed = listed(allowedOutcomes.map(quote), "or");
  if (verdict === "pass")
    return items === 0 ? "no items, which is allowed" : `${count(items, "result")}, each ${allowed}`;
  if (failed > 0) return `${grouped(failed)} of ${count(items, "result")} not ${allowed}`;
  return runExitCode === 0
    ? "nothing was decided; --allow-empty accepts that"
    : `the run ended with exit ${runExitCode}`;
}

/** For stderr. `failed` counts the failing items, listed or not. No line holds a fact's value. */
export function renderGate(summary: GateSummary, failed: number): string {
  const lines = [
    ...summary.failing.slice(0, MOST_NAMED).map(describeItem),
    ...(failed > MOST_NAMED ? [`and ${count(failed - MOST_NAMED, "more item")}`] : []),
    `${summary.verdict}: ${describeVerdict(summary, failed)}`,
  ];
  return lines.map((line) => `gate: ${line}\n`).join("");
}

function describeWhere({ line, items }: { readonly line: number; readonly items: number }): string {
  return items === 1 ? `on line ${line}` : `in ${count(items, "item")}, the first on line ${line}`;
}

/** The refused items, the facts of a type that can never match and the nodes that want a person, which CSV has no room for. */
export function problemBlocks({ refusals, refused, mistyped, otherHandoffs }: BatchSummary, view: View): string[][] {
  const unshown = refused - refusals.length;
  return [
    ...refusals.map((refusal) => problemLines(refusal, view)),
    unshown > 0 ? [`and ${count(unshown, "more refused item")}; --format json gives each one's cause`] : [],
    ...Array.from(mistyped.values(), ({ warning: { message, hint }, ...met }) =>
      problemLines({ message: `${message}, ${describeWhere(met)}`, hint }, view, "warning"),
    ),
    ...Array.from(otherHandoffs, ([node, met]) =>
      problemLines({ message: `node ${quote(node)} requests a handoff ${describeWhere(met)}` }, view, "warning"),
    ),
  ];
}

export function renderSummary(summary: BatchSummary, view: View): string {
  const { items, refused, shares } = summary;

  const figures = (amount: number): string[] => [
    grouped(amount).padStart(grouped(items).length),
    view.faint(`${((100 * amount) / items).toFixed(1)}%`.padStart(6)),
  ];
  const rows = shares.map(({ disposition, handoffTarget, examples, items: amount }) => {
    const words = describeDisposition(disposition, handoffTarget);
    const named = [
      ...examples.map((name) => sanitize(abbreviate(name, 24))),
      ...(amount > examples.length ? ["…"] : []),
    ];
    return [
      ...figures(amount),
      disposition.kind === "outcome" ? view.strong(words) : view.warn(words),
      view.faint(named.join(", ")),
    ];
  });
  const decided = shares.reduce((sum, share) => sum + (share.disposition.kind === "outcome" ? share.items : 0), 0);
  const total = `${count(items, "item")}: ${grouped(decided)} with an outcome, ${grouped(items - decided - refused)} without, ${grouped(refused)} refused`;
  return page(
    ...problemBlocks(summary, view),
    columns([...rows, ...(refused > 0 ? [[...figures(refused), view.bad("refused")]] : [])]),
    [total, ...(items > 0 ? [view.faint("--format csv or --format json gives each item's result")] : [])],
  );
}
