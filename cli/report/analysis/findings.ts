import { type AnalysisFinding, withoutEchoes } from "../../core/analysis/finding.ts";
import { describeLocation } from "../../core/diagnostic/diagnostic.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { groupBy } from "../../core/json/group-by.ts";
import { indent } from "../layout.ts";
import type { View } from "../view.ts";
import { detailLines, exampleDetails } from "./witness.ts";

const MOST_OF_A_KIND = 10;

export function findingLines(
  finding: AnalysisFinding,
  view: View,
  label: "error" | AnalysisFinding["severity"] = finding.severity,
): string[] {
  const { kind, message, location, pointer, when, cells } = finding;
  const example = exampleDetails(finding, when);
  const paint = { error: view.bad, warning: view.warn, note: view.accent }[label];
  const place = location ? describeLocation(location) : pointer;
  return [
    `${view.strong(paint(`${label}[${kind}]:`))} ${view.strong(sanitize(message))}`,
    ...indent(
      detailLines(
        [["at", place], ["when", when], ["add row", cells && `| ${Object.values(cells).join(" | ")} |`], ...example],
        view,
      ),
    ),
  ];
}

/** A block for each of the first findings of each kind, and a count of the rest. */
export function blocksByKind<F extends { readonly kind: string }>(
  owner: string,
  findings: readonly F[],
  lines: (finding: F) => string[],
): string[][] {
  return [...groupBy(findings, ({ kind }) => kind)].flatMap(([kind, group]) => {
    const rest = group.length - MOST_OF_A_KIND;
    const more = `and ${count(rest, `more ${kind} finding`)} in ${sanitize(owner)}; see all with --format json`;
    return [...group.slice(0, MOST_OF_A_KIND).map(lines), rest > 0 ? [more] : []];
  });
}

/** Findings of the `errors` kinds are labelled so. */
export function findingBlocks(
  owner: string,
  findings: readonly AnalysisFinding[],
  view: View,
  errors: readonly string[] = [],
): string[][] {
  const shown = errors.includes("redundant-rule") ? findings : withoutEchoes(findings);
  return blocksByKind(owner, shown, (each) =>
    findingLines(each, view, errors.includes(each.kind) ? "error" : undefined),
  );
}
