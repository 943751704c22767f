import { equalityKey, stringify } from "../json/stringify.ts";
import type { JsonObject } from "../json/value.ts";
import type { Escalation, Target } from "../pack/pack.ts";

/** In sorted order, which is the order of a disposition's sets. */
export const REASONS = [
  "conflict",
  "exception-escalation",
  "missing-required-evidence",
  "no-match",
  "not-applicable",
  "unknown",
] as const;

export type Reason = (typeof REASONS)[number];

/** Core §8.3. Members are declared, and always built, in canonical order. */
export interface Disposition {
  readonly handoff: {
    readonly routes?: readonly Target[];
    readonly state: "none" | "requested";
    readonly triggeredBy?: readonly Reason[];
  };
  readonly kind: "outcome" | "not-applicable" | "unresolved";
  readonly outcomeId?: string;
  readonly reasons: readonly Reason[];
}

export interface Decision {
  readonly disposition: Disposition;
  /** The disposition's RFC 8785 text. */
  readonly canonical: string;
  readonly handoffTarget?: Target;
  /** For an outcome of a pack that declares outputs. */
  readonly outputs?: JsonObject;
}

/** RFC 8785 for a value that holds no numbers and whose members are already sorted. */
export function canonicalText(value: Partial<Disposition> | Target | null): string {
  return JSON.stringify(value);
}

function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Decisions are shared between calls, so none may be changed. */
function decision(disposition: Disposition, target?: Target): Decision {
  const handoffTarget = disposition.handoff.state === "requested" && target && plainTarget(target);
  return deepFreeze({ disposition, canonical: canonicalText(disposition), ...(handoffTarget && { handoffTarget }) });
}

export function plainTarget({ kind, name }: Target): Target {
  return { kind, name };
}

function handoffFor(reasons: readonly Reason[], escalation: Escalation | undefined): Disposition["handoff"] {
  const lists = (triggers: readonly Reason[], reason: Reason): boolean => triggers.includes(reason);
  const triggeredBy = reasons.filter((reason) =>
    lists(["exception-escalation", ...(escalation?.triggers ?? [])], reason),
  );
  const requested = triggeredBy.length > 0;
  if (!escalation?.routes) return requested ? { state: "requested", triggeredBy } : { state: "none" };
  const routes = escalation.routes
    .filter(({ triggers }) => requested && (!triggers || reasons.some((reason) => lists(triggers, reason))))
    .map(({ target }) => plainTarget(target));
  return routes.length > 0 ? { routes, state: "requested", triggeredBy } : { routes, state: "none" };
}

export function decided(outcomeId: string, escalation: Escalation | undefined): Decision {
  return decision({ handoff: handoffFor([], escalation), kind: "outcome", outcomeId, reasons: [] });
}

export function withOutputs({ disposition, canonical }: Decision, outputs: JsonObject): Decision {
  return Object.freeze({ disposition, canonical, outputs: deepFreeze(outputs) });
}

/** `reasons` must be sorted and not empty. */
export function undecided(reasons: readonly Reason[], escalation: Escalation | undefined): Decision {
  const kind = reasons.includes("not-applicable") ? "not-applicable" : "unresolved";
  return decision({ handoff: handoffFor(reasons, escalation), kind, reasons: [...reasons] }, escalation?.target);
}

/** Equal for two decisions exactly when disposition, handoff target and outputs are all equal. */
export function decisionKey({ canonical, handoffTarget, outputs }: Decision): string {
  if (outputs) return canonical + equalityKey(outputs);
  return handoffTarget ? canonical + stringify(handoffTarget) : canonical;
}
