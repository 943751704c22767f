import type { FactsExtension } from "../formula/extension.ts";
import type { PackTables } from "../formula/table.ts";
import type { Json } from "../json/value.ts";
import type { SpecVersion } from "./versions.ts";

export const FACTS_EXTENSION = "jpack.facts";
export const ORDERED_OPERATORS = ["greater-than", "greater-than-or-equal", "less-than", "less-than-or-equal"] as const;
export const TRIGGERS = ["not-applicable", "missing-required-evidence", "unknown", "conflict", "no-match"] as const;
export const TARGET_KINDS = ["human-role", "queue", "system"] as const;

export type OrderedOperator = (typeof ORDERED_OPERATORS)[number];
export type Trigger = (typeof TRIGGERS)[number];
export type OnUnknown = "ignore" | "escalate";

export type Comparison = { readonly op: "fact"; readonly path: string } & (
  | { readonly operator: "equals" | "not-equals"; readonly value: Json }
  | { readonly operator: OrderedOperator; readonly value: string }
  // A value set is already resolved: `value` is its entries' values, in one array shared by every reference.
  | { readonly operator: "in"; readonly value: readonly Json[]; readonly valueSet?: string }
);

export type OrderedComparison = Extract<Comparison, { operator: OrderedOperator }>;

export interface EvidenceTest {
  readonly op: "evidence-present";
  readonly evidenceRequirement: string;
}

export type Condition =
  | { readonly op: "literal"; readonly value: boolean }
  | { readonly op: "all" | "any"; readonly conditions: readonly Condition[] }
  | { readonly op: "not"; readonly condition: Condition }
  | Comparison
  | EvidenceTest;

interface Clause {
  readonly id: string;
  readonly description: string;
  readonly when: Condition;
  readonly onUnknown: OnUnknown;
}

export interface Rule extends Clause {
  readonly outcome: string;
  readonly rationale?: string;
}

export type Exception = Clause &
  (
    | { readonly effect: "suppress-rule"; readonly targetRule: string }
    | { readonly effect: "force-outcome"; readonly outcome: string }
    | { readonly effect: "escalate" }
  );

export interface Target {
  readonly kind: (typeof TARGET_KINDS)[number];
  readonly name: string;
}

export interface Route {
  readonly target: Target;
  readonly triggers?: readonly Trigger[];
}

/** Exactly one of `target` and `routes` is present. */
export interface Escalation {
  readonly triggers: readonly Trigger[];
  readonly target?: Target;
  readonly routes?: readonly Route[];
  readonly message?: string;
}

/** A valid pack. Lists keep document order, so `/rules/3` in the file is `rules[3]` here. Omitted lists are empty. */
export interface Pack {
  readonly specVersion: SpecVersion;
  readonly id: string;
  readonly version: string;
  readonly title: string;
  readonly description?: string;
  readonly decision: { readonly intent: string; readonly question: string };
  readonly applicability?: Condition;
  readonly evidenceRequirements: readonly {
    readonly id: string;
    readonly description: string;
    readonly required: boolean;
  }[];
  readonly outcomes: readonly { readonly id: string; readonly label: string; readonly description?: string }[];
  readonly rules: readonly Rule[];
  readonly exceptions: readonly Exception[];
  readonly valueSets: readonly { readonly id: string; readonly values: readonly Json[] }[];
  readonly fallbackOutcome?: string;
  readonly escalation?: Escalation;
  readonly requiredExtensions: readonly string[];
  /** Its `jpack.facts`. The rules of such a pack read prepared facts, and never the caller's own. */
  readonly facts?: FactsExtension;
  /** Absent if the pack has no table. */
  readonly tables?: PackTables;
}

export function isOrdered(comparison: Comparison): comparison is OrderedComparison {
  switch (comparison.operator) {
    case "greater-than":
    case "greater-than-or-equal":
    case "less-than":
    case "less-than-or-equal":
      return true;
    case "equals":
    case "not-equals":
    case "in":
      return false;
  }
}

/** What an operator without an order gives for a fact that equals one of its operands. */
export function holdsIfEqual(operator: Exclude<Comparison["operator"], OrderedOperator>): boolean {
  switch (operator) {
    case "equals":
    case "in":
      return true;
    case "not-equals":
      return false;
  }
}

/** The values that a comparison holds a fact against. */
export function operandsOf(comparison: Comparison): readonly Json[] {
  return comparison.operator === "in" ? comparison.value : [comparison.value];
}
