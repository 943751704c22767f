import expenses from "../../../packs/expense-approval.pack.json" with { type: "json" };
import refunds from "../../../packs/refunds.pack.json" with { type: "json" };
import vendors from "../../../packs/vendor-onboarding.pack.json" with { type: "json" };
import { isAtLeast, type SpecVersion } from "../../core/pack/versions.ts";

export interface Example {
  readonly name: string;
  readonly focus: string;
  readonly specSection: string;
  readonly pack: unknown;
}

const EXAMPLES = [
  {
    name: "expense-approval",
    focus: "A fallback outcome, and a fact that is another pack's outcome",
    specSection: "§§6.4–6.5",
    since: "0.1.0-draft",
    pack: expenses,
  },
  {
    name: "refunds",
    focus: "Thresholds, evidence, and exceptions that force an outcome or escalate",
    specSection: "§§6.2, 6.6, 7.4",
    since: "0.1.0-draft",
    pack: refunds,
  },
  {
    name: "vendor-onboarding",
    focus: "Routed handoffs, and an exception that suppresses a rule",
    specSection: "§§6.6–6.7",
    since: "0.3.0",
    pack: vendors,
  },
] as const;

/** The pack with each value set written out where it is used. No example has these names inside an operand. */
function withoutValueSets({ valueSets, ...pack }: (typeof EXAMPLES)[number]["pack"]): object {
  const inline = (_: string, value: { readonly valueSet?: string } | null): unknown => {
    const set = valueSets.find(({ id }) => id === value?.valueSet);
    return set ? { ...value, valueSet: undefined, value: set.entries.map((entry) => entry.value) } : value;
  };
  return JSON.parse(JSON.stringify(pack, inline));
}

/** The packs of the example project that a Core version can express, sorted by name. */
export function examplesFor(specVersion: SpecVersion): Example[] {
  return EXAMPLES.filter(({ since }) => isAtLeast(specVersion, since)).map(({ name, focus, specSection, pack }) => ({
    name,
    focus,
    specSection,
    pack: { ...(isAtLeast(specVersion, "0.5.0") ? pack : withoutValueSets(pack)), specVersion },
  }));
}
