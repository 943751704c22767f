import { count, sanitize } from "../core/diagnostic/text.ts";
import type { TypeWarning } from "../core/evaluate/comparable.ts";
import type { Cause, Explanation } from "../core/evaluate/explain.ts";
import { describeDisposition, describeOutputs, describePath } from "../core/evaluate/words.ts";
import type { Derivation } from "../core/formula/extension.ts";
import type { DecisionMembers } from "../workspace/decision-report.ts";
import { columns, indent } from "./layout.ts";
import { problemLines } from "./problem.ts";
import type { View } from "./view.ts";

const MOST_WANTED = 30;

function causeLines({ message, comparisons }: Cause, view: View): string[] {
  const paint = { true: view.good, false: view.bad, unknown: view.warn };
  const rows = comparisons.map(({ condition, result, found }) => [
    paint[result](result),
    condition,
    view.faint(`it is ${found}`),
  ]);
  return [message, ...indent(columns(rows))];
}

/** Each input is shown once, after the formulas. */
function formulaLines(formulas: readonly Derivation[], view: View): string[] {
  const inputs = new Map(formulas.flatMap((formula) => formula.inputs).map(({ path, value }) => [path, value]));
  return [
    ...formulas.map(({ name, value, formula }) => `${name} is ${value}  ${view.faint(`= ${formula}`)}`),
    ...Array.from(inputs, ([path, value]) => `${path} is ${value}`),
  ];
}

function section(title: string, lines: readonly string[], view: View): string[] {
  return lines.length === 0 ? [] : [view.faint(title), ...indent(lines)];
}

export function describeLeftOut(amount: number): string {
  return `and ${count(amount, "other", "others")}, no nearer`;
}

export interface Explained {
  readonly explanation?: Explanation | undefined;
  readonly warnings?: readonly TypeWarning[] | undefined;
}

/** Why a decision came out as it did, what to supply next, and facts of a type that can never match. */
export function explanationLines({ explanation, warnings = [] }: Explained, view: View): string[] {
  const { causes = [], formulas = [], whyNot = [], nearest = [], leftOut, needs } = explanation ?? {};
  const wanted = [
    ...(needs?.facts ?? []).map((path) => `fact ${describePath(path)}`),
    ...(needs?.evidence ?? []).map((id) => `evidence ${sanitize(id)}`),
  ];
  return [
    ...section(
      "because",
      causes.flatMap((cause) => causeLines(cause, view)),
      view,
    ),
    ...section("where", formulaLines(formulas, view), view),
    ...section(
      "the expected outcome was not given, because",
      whyNot.flatMap((cause) => causeLines(cause, view)),
      view,
    ),
    ...section(
      "nearest to holding",
      nearest.flatMap((cause) => causeLines(cause, view)),
      view,
    ),
    ...(leftOut ? indent([view.faint(describeLeftOut(leftOut))]) : []),
    ...section(
      "to go further, supply",
      wanted.length > MOST_WANTED
        ? [...wanted.slice(0, MOST_WANTED), `and ${wanted.length - MOST_WANTED} more`]
        : wanted,
      view,
    ),
    ...warnings.flatMap((warning) => problemLines(warning, view, "warning")),
  ];
}

export function decisionHeadline(
  { disposition, handoffTarget, outputs }: Pick<DecisionMembers, "disposition" | "handoffTarget" | "outputs">,
  view: View,
): string {
  const words = describeDisposition(disposition, handoffTarget);
  return view.strong(disposition.kind === "outcome" ? `outcome ${words}${describeOutputs(outputs)}` : view.warn(words));
}
