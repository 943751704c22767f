import type { Difference, Side } from "../../core/analysis/compare/cases.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import { canonicalText } from "../../core/evaluate/disposition.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import { groupBy } from "../../core/json/group-by.ts";
import type { Change, CountedTransition } from "../../workspace/compare/change.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import type { PackChange } from "../../workspace/compare/since.ts";

export const MOST_TRANSITIONS = 20;
const [MOST_RULES, MOST_EXAMPLES] = [8, 5];

/** One pair of packs in a report, under the name that a reader knows it by. */
export type Compared = Change & Partial<PackChange> & { readonly name: string };

export function comparedIn(report: ComparisonReport): Compared[] {
  if ("packs" in report) return report.packs.map((pack) => ({ ...pack, name: pack.id }));
  return [{ ...report, name: sanitize(`${report.old?.path} -> ${report.new?.path}`) }];
}

export function graphsIn(report: ComparisonReport): { id: string; verdict: string }[] {
  return (("graphs" in report && report.graphs) || []).map(({ id, change }) => ({
    id,
    verdict: change === "changed" ? "the graph is wired differently, and NOT COMPARED" : `the graph was ${change}`,
  }));
}

export function verdictOf({ change, equivalent, exact, transitions, refusals }: Compared): string {
  if (change && change !== "changed") return change;
  if (equivalent) return "proven equivalent: every input gets the same disposition and handoff target";
  const moves = count(transitions.length, "transition");
  if (!exact)
    return transitions.length > 0
      ? `at least ${moves}, and NOT EXACT`
      : "no transition found, but NOT PROVEN equivalent";
  if (transitions.length > 0) return `${moves}, and proven to be all`;
  return refusals
    ? "no disposition changes, but the packs refuse different calls"
    : "no transition, but real cases differ";
}

export function describeCases({ inputs }: Compared): string | undefined {
  if (!inputs) return undefined;
  const { different, count: total, unresolvedUnderBoth: unresolved, unreadable } = inputs;
  const blind = unresolved > 0 ? ` (${unresolved} unresolved under both packs)` : "";
  const lost = unreadable ? `, and ${count(unreadable, "line")} could not be read` : "";
  return `${different} of ${count(total, "case")} ${different === 1 ? "changes" : "change"}${blind}${lost}`;
}

/** Those that move the most real cases come first. */
export function byWeight({ transitions }: Compared): CountedTransition[] {
  return transitions.toSorted((a, b) => (b.count ?? 0) - (a.count ?? 0));
}

/** The rules, then the other members of the pack, that a transition goes through. */
export function causesOf({ rules, settings = [] }: CountedTransition, show: (name: string) => string): string {
  const more = rules.length > MOST_RULES ? [`${rules.length - MOST_RULES} more`] : [];
  return [
    ...rules.slice(0, MOST_RULES).map((rule) => show(abbreviate(rule, 120))),
    ...more,
    ...settings.map(show),
  ].join(", ");
}

export function describeExamples(total: number, ids: readonly string[], show: (id: string) => string): string {
  const shown = ids.slice(0, MOST_EXAMPLES).map((id) => show(abbreviate(id)));
  return total === 0 ? "none" : `${total}: ${shown.join(", ")}${total > shown.length ? ", …" : ""}`;
}

function describeSide(side: Side): string {
  return "disposition" in side
    ? describeDisposition(side.disposition, side.handoffTarget)
    : `refused (${side.evaluationError.code})`;
}

/** The real cases that differ in a way that no transition accounts for, such as a refusal. */
export function otherMoves({ transitions, differences = [] }: Compared): { from: string; to: string; ids: string[] }[] {
  const known = new Set(transitions.map(({ from, to }) => canonicalText(from) + canonicalText(to)));
  const isKnown = ({ old, new: next }: Difference): boolean =>
    "disposition" in old &&
    "disposition" in next &&
    known.has(canonicalText(old.disposition) + canonicalText(next.disposition));
  const moves = differences
    .filter((each) => !isKnown(each))
    .map(({ id, old, new: next }) => ({ id, from: describeSide(old), to: describeSide(next) }));
  return [...groupBy(moves, ({ from, to }) => `${from}\n${to}`).values()]
    .slice(0, MOST_TRANSITIONS)
    .map((group) => ({ from: group[0]?.from ?? "", to: group[0]?.to ?? "", ids: group.map(({ id }) => id) }));
}

/** What a reader must know beside the transitions. */
export function cautionsOf({ reason, refusals = [], differentDecisions }: Compared): string[] {
  const different = differentDecisions ? ["the packs have different ids, so they may be different decisions"] : [];
  return [...(reason ? [`not exact: ${reason}`] : []), ...refusals.slice(0, MOST_TRANSITIONS), ...different];
}
