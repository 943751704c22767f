import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { integer } from "../../door/field.ts";
import { explanationLines } from "../../report/explanation.ts";
import type { Formats } from "../../report/formats.ts";
import { andMore, columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import {
  type Difference,
  describeSide,
  MOST_DIFFERENCES,
  outputChanges,
  type Replay,
  replayChosenTrail,
} from "../../workspace/replay.ts";
import { sinceField, supportedExtensionsField, trailsFields } from "../fields.ts";

const MOST_SKIPPED_SHOWN = 10;

function placeOf({ trailPath, line }: Pick<Difference, "trailPath" | "line">): string {
  return trailPath === undefined ? `line ${line}` : `${sanitize(trailPath)} line ${line}`;
}

function differenceLines(difference: Difference, view: View): string[] {
  const { at, kind, id, old, new: now, firstNode } = difference;
  const inner =
    firstNode &&
    `node ${sanitize(firstNode.node ?? "")}: ${describeSide(firstNode.old)} → ${describeSide(firstNode.new)}`;
  const rows = [
    [view.faint("recorded"), describeSide(old)],
    [view.faint("now"), view.bad(describeSide(now)) + (now && "detail" in now ? `: ${sanitize(now.detail)}` : "")],
    ...(inner ? [[view.faint("first at"), inner]] : []),
    ...outputChanges(firstNode?.old ?? old, firstNode?.new ?? now).map((change) => [
      view.faint("output"),
      sanitize(change),
    ]),
  ];
  return [
    `${view.strong(placeOf(difference))}  ${kind} ${sanitize(id)}  ${view.faint(sanitize(at))}`,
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

const formats: Formats<Replay> = {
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
        ...skipped.map((one) => `${view.warn("not replayed")} ${placeOf(one)}: ${sanitize(one.detail)}`),
        ...andMore(summary.skipped, skipped.length),
      ],
      [verdict(report, view), ...indent(columns(totals))],
    );
  },
};

export const command = defineCommand({
  summary: "Decide the audit trail's recorded inputs again under today's packs, and show which would now differ.",
  example: "jpack audit replay --since 1200",
  input: {
    ...trailsFields,
    since: sinceField,
    limit: integer(
      { argv: "--limit <count>", help: `List at most this many differences (default: ${MOST_DIFFERENCES})` },
      0,
    ),
    supportedExtensions: supportedExtensionsField,
  },
  run: replayChosenTrail,
  formats,
});
