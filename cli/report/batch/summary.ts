import { abbreviate, count, grouped, sanitize } from "../../core/diagnostic/text.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { Tally } from "../../operations/batch/tally.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";

/** The refused items and the facts of a type that can never match, which CSV has no room for. */
export function problemBlocks({ refusals, refused, mistyped }: Tally, view: View): string[][] {
  const unshown = refused - refusals.length;
  return [
    ...refusals.map((refusal) => problemLines(refusal, view)),
    unshown > 0 ? [`and ${count(unshown, "more refused item")}; --format json gives each one's cause`] : [],
    ...Array.from(mistyped.values(), ({ warning: { message, hint }, line, items }) => {
      const where = items === 1 ? `on line ${line}` : `in ${count(items, "item")}, the first on line ${line}`;
      return problemLines({ message: `${message}, ${where}`, hint }, view, "warning");
    }),
  ];
}

export function renderSummary(tally: Tally, view: View): string {
  const { items, refused, shares } = tally;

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
    ...problemBlocks(tally, view),
    columns([...rows, ...(refused > 0 ? [[...figures(refused), view.bad("refused")]] : [])]),
    [total, ...(items > 0 ? [view.faint("--format csv or --format json gives each item's result")] : [])],
  );
}
