import type { ErrorClass, Result } from "../../diagnostic/result.ts";
import type { Inputs } from "../../evaluate/admit.ts";
import { canonicalText, type Decision, type Disposition } from "../../evaluate/disposition.ts";
import type { Evaluator } from "../../evaluate/evaluator.ts";
import { groupBy } from "../../json/group-by.ts";
import { equalityKey } from "../../json/stringify.ts";
import type { JsonObject } from "../../json/value.ts";
import type { Row } from "../../matrix/matrix.ts";
import type { Target } from "../../pack/pack.ts";
import type { Transition } from "./compare.ts";

/** A real case, as each pack takes it: a spreadsheet's cell is typed by the pack that reads it. */
export interface Case {
  readonly id: string;
  readonly old: Inputs;
  readonly new: Inputs;
  readonly supportedExtensions?: readonly string[] | undefined;
}

export function caseOf({ id, facts, evidenceAvailability: evidence, supportedExtensions }: Row): Case {
  const given = { facts, evidence };
  return { id, old: given, new: given, supportedExtensions };
}

export type Side =
  | { readonly disposition: Disposition; readonly handoffTarget?: Target; readonly outputs?: JsonObject }
  | { readonly evaluationError: { readonly class?: ErrorClass; readonly phase?: string; readonly code: string } };

export interface Difference {
  readonly id: string;
  readonly changed: readonly string[];
  readonly old: Side;
  readonly new: Side;
}

export interface CaseCounts {
  readonly count: number;
  readonly same: number;
  readonly different: number;
  readonly unresolvedUnderBoth: number;
}

export function sideOf(answer: Result<Decision>): Side {
  if (answer.ok) {
    const { disposition, handoffTarget, outputs } = answer.value;
    return { disposition, ...(handoffTarget && { handoffTarget }), ...(outputs && { outputs }) };
  }
  const { code, evaluationError: error } = answer.refusal;
  return { evaluationError: { ...(error && { class: error.class, phase: error.phase }), code } };
}

export function changesBetween(old: Side, next: Side): string[] {
  const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  if ("evaluationError" in old || "evaluationError" in next) return differ(old, next) ? ["refusal"] : [];
  const parts = ["kind", "outcomeId", "reasons", "handoff"] as const;
  const changed = parts.filter((part) => differ(old.disposition[part], next.disposition[part]));
  return [
    ...changed,
    ...(differ(old.handoffTarget, next.handoffTarget) ? ["handoffTarget"] : []),
    ...(equalityKey(old.outputs ?? {}) === equalityKey(next.outputs ?? {}) ? [] : ["outputs"]),
  ];
}

export function compareCases(
  old: Evaluator,
  next: Evaluator,
  cases: Iterable<Case>,
  supported: readonly string[] = [],
): { counts: CaseCounts; differences: Difference[] } {
  const differences: Difference[] = [];
  let count = 0;
  let unresolvedUnderBoth = 0;
  for (const each of cases) {
    count++;
    const extensions = each.supportedExtensions ? [...supported, ...each.supportedExtensions] : supported;
    const before = old.decide(each.old.facts, each.old.evidence, extensions);
    const after = next.decide(each.new.facts, each.new.evidence, extensions);
    if (before.ok && after.ok) {
      const one = before.value;
      const other = after.value;
      if (one.disposition.kind === "unresolved" && other.disposition.kind === "unresolved") unresolvedUnderBoth++;
      const isBare = !one.handoffTarget && !other.handoffTarget && !one.outputs && !other.outputs;
      if (isBare && one.canonical === other.canonical) continue;
    }
    const sides = { old: sideOf(before), new: sideOf(after) };
    const changed = changesBetween(sides.old, sides.new);
    if (changed.length > 0) differences.push({ id: each.id, changed, ...sides });
  }
  const different = differences.length;
  return { counts: { count, same: count - different, different, unresolvedUnderBoth }, differences };
}

type Ends = Pick<Transition, "from" | "to" | "fromTarget" | "toTarget">;

/** The targets count, since in a graph one disposition can come from nodes that hand off to different places. */
export function transitionKey({ from, to, fromTarget, toTarget }: Ends): string {
  return [from, fromTarget ?? null, to, toTarget ?? null].map(canonicalText).join();
}

/** The key of the transition that a case makes. It is empty if one side refuses the case. */
export function differenceKey({ old, new: next }: Difference): string {
  if (!("disposition" in old) || !("disposition" in next)) return "";
  const targets = {
    ...(old.handoffTarget && { fromTarget: old.handoffTarget }),
    ...(next.handoffTarget && { toTarget: next.handoffTarget }),
  };
  return transitionKey({ from: old.disposition, to: next.disposition, ...targets });
}

/** The ids of the cases that make each transition. */
export function casesIn(transitions: readonly Ends[], differences: readonly Difference[]): string[][] {
  const alike = groupBy(differences, differenceKey);
  return transitions.map((transition) => alike.get(transitionKey(transition))?.map(({ id }) => id) ?? []);
}
