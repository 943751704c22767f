import type { Reason } from "../evaluate/disposition.ts";
import { isFirstHit } from "../formula/table.ts";
import { shortForm } from "../json/short-form.ts";
import type { Pack } from "../pack/pack.ts";
import { type Boundary, boundariesOf } from "./boundaries.ts";

/** Something that a pack can do, which some row should expect. */
export type Probe = { readonly name: string } & (
  | { readonly kind: "outcome"; readonly outcomeId: string }
  | { readonly kind: "reason"; readonly reason: Reason }
  | { readonly kind: "boundary"; readonly boundary: Boundary }
);

/** Whether required evidence can be absent, or unknown. A graph edge may rule either out. */
export interface EvidenceRisks {
  readonly absent: boolean;
  readonly unknown: boolean;
}

/** The outcome and reason probes, in report order. */
export function resultProbes(pack: Pack, risks?: EvidenceRisks): Probe[] {
  const required = pack.evidenceRequirements.some((requirement) => requirement.required);
  const { absent, unknown } = risks ?? { absent: required, unknown: required };
  const ruled = new Set(pack.rules.map((rule) => rule.outcome));
  const forced = new Set(pack.exceptions.flatMap((exception) => ("outcome" in exception ? exception.outcome : [])));
  const escalates = [...pack.rules, ...pack.exceptions].some((clause) => clause.onUnknown === "escalate");
  const table = pack.tables?.decision;
  const hasOrder = table !== undefined && isFirstHit(table.hitPolicy);
  const takesAll = pack.tables?.onlyComputes || table?.rows.some(({ tests }) => tests.every((cell) => cell.isAnything));
  const reasons: [Reason, boolean][] = [
    ["not-applicable", pack.applicability !== undefined],
    ["missing-required-evidence", absent],
    ["unknown", pack.applicability !== undefined || unknown || escalates],
    ["conflict", !hasOrder && (ruled.size > 1 || forced.size > 1)],
    ["exception-escalation", pack.exceptions.some((exception) => exception.effect === "escalate")],
    ["no-match", pack.fallbackOutcome === undefined && !takesAll],
  ];
  const outcomes = pack.outcomes.filter(({ id }) => ruled.has(id) || forced.has(id) || id === pack.fallbackOutcome);
  return [
    ...outcomes.map(({ id }): Probe => ({ name: `outcome:${id}`, kind: "outcome", outcomeId: id })),
    ...reasons.filter(([, derived]) => derived).map(([reason]): Probe => ({ name: reason, kind: "reason", reason })),
  ];
}

export function probesOf(pack: Pack): Probe[] {
  const boundaries = boundariesOf(pack).map(
    (boundary): Probe => ({
      name: `boundary:${shortForm(boundary.path)}:${shortForm(boundary.literal)}`,
      kind: "boundary",
      boundary,
    }),
  );
  return [...resultProbes(pack), ...boundaries];
}
