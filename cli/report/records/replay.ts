import { type Difference, describeSide, type Replay } from "../../audit/replay.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { explanationLines } from "../explanation.ts";
import type { Formats } from "../formats.ts";
import { andMore, columns, indent, page } from "../layout.ts";
import type { View } from "../view.ts";

const MOST_SKIPPED_SHOWN = 10;

function differenceLines(difference: Difference, view: View): string[] {
  const { line, at, kind, id, old, new: now, firstNode } = difference;
  const inner =
    firstNode &&
    `node ${sanitize(firstNode.node ?? "")}: ${describeSide(firstNode.old)} → ${describeSide(firstNode.new)}`;
  const rows = [
    [view.faint("recorded"), describeSide(old)],
    [view.faint("now"), view.bad(describeSide(now)) + (now && "detail" in now ? `: ${sanitize(now.detail)}` : "")],
    ...(inner ? [[view.faint("first at"), inner]] : []),
  ];
  return [
    `${view.strong(`line ${line}`)}  ${kind} ${sanitize(id)}  ${view.faint(sanitize(at))}`,
    ...indent([...columns(rows), ...explanationLines(difference, view)]),
  ];
}

function verdict({ status, summary: { same, different, skipped } }: Replay, view: View): string {
  const replayed = count(same + different, "recorded decision");
  const rest = skipped > 0 ? `; ${count(skipped, "record")} not replayed` : "";
  if (status === "mismatch")
    return `${view.bad(`${count(different, "of", "of")} ${replayed} would now differ`)}${rest}`;
  if (same === 0) return view.warn(`no decision was replayed${rest}`);
  return (status === "passed" ? view.good : view.warn)(`${replayed} would be the same today`) + rest;
}

export const formats: Formats<Replay> = {
  human(report, view) {
    const { differences, changes, summary } = report;
    const skipped = report.skipped.slice(0, MOST_SKIPPED_SHOWN);
    const totals = changes.map(({ count: times, kind, id, detail }) => [
      String(times),
      `${kind} ${sanitize(id)}`,
      detail,
    ]);
    return page(
      ...differences.map((difference) => differenceLines(difference, view)),
      differences.length > 0
        ? andMore(summary.different, differences.length).map((more) => `${more} (see --limit)`)
        : [],
      [
        ...skipped.map(({ line, detail }) => `${view.warn("not replayed")} line ${line}: ${sanitize(detail)}`),
        ...andMore(summary.skipped, skipped.length),
      ],
      [verdict(report, view), ...indent(columns(totals))],
    );
  },
};
