import { count, grouped, listed, quote } from "../../core/diagnostic/text.ts";
import type { FailingItem, GateSummary } from "../../operations/batch/gate.ts";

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
