import { describeLocation } from "../core/diagnostic/diagnostic.ts";
import type { Problem } from "../core/diagnostic/finding.ts";
import { EXIT, type Refusal } from "../core/diagnostic/result.ts";
import { sanitize } from "../core/diagnostic/text.ts";
import { page, width } from "./layout.ts";
import type { View } from "./view.ts";

/** A hint may end in a Markdown table to paste. Any other line break in it could be a user's, and is not kept. */
const DRAFTED_TABLE = /\n\n## \w+\n(?:\n\|.*)+$/;

function placeLines({ location }: Problem, view: View): string[] {
  if (!location) return [];
  const number = String(location.line);
  const gutter = " ".repeat(number.length);
  const arrow = `${gutter}${view.accent("-->")} ${sanitize(describeLocation(location))}`;
  if (!location.excerpt) return [arrow];
  const { text, start, length } = location.excerpt;
  return [
    arrow,
    `${view.accent(`${number} |`)} ${text}`,
    `${view.accent(`${gutter} |`)} ${" ".repeat(width(text.slice(0, start)))}${view.bad("^".repeat(width(text.slice(start, start + length)) || 1))}`,
  ];
}

/** The message, the offending line and the hint. */
export function problemLines(problem: Problem, view: View, label = "error"): string[] {
  const paint = label === "warning" ? view.warn : view.bad;
  const gutter = " ".repeat(String(problem.location?.line ?? 0).length);
  const { hint = "" } = problem;
  const table = hint.search(DRAFTED_TABLE);
  const [advice = "", ...drafted] = table < 0 ? [hint] : [hint.slice(0, table), ...hint.slice(table + 1).split("\n")];
  return [
    `${view.strong(paint(`${label}:`))} ${view.strong(sanitize(problem.message))}`,
    ...placeLines(problem, view),
    ...(advice ? [`${gutter} ${view.accent("=")} hint: ${sanitize(advice)}`] : []),
    ...drafted.map(sanitize),
  ];
}

export function renderRefusal(refusal: Refusal, view: View): string {
  const { evaluationError: error, causes = [], code, exit } = refusal;
  const [headline = "", ...rest] = problemLines(refusal, view, exit === EXIT.unsupported ? "unsupported" : "error");
  const classLine = error ? [view.faint(`class ${error.class}, phase ${error.phase}, code ${code}`)] : [];
  const others = causes.filter((cause) => cause.location !== refusal.location || cause.location === undefined);
  return page([headline, ...classLine, ...rest], ...others.map((cause) => problemLines(cause, view)));
}
