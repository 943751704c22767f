import expenses from "../../packs/expense-approval.pack.json" with { type: "json" };
import refunds from "../../packs/refunds.pack.json" with { type: "json" };
import vendors from "../../packs/vendor-onboarding.pack.json" with { type: "json" };
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, type Result, refuse } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import { isAtLeast, type SpecVersion } from "../core/pack/versions.ts";
import { type PrintedMembers, printDocument } from "./documents.ts";
import { knownVersion } from "./spec-version.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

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

type Listed = Omit<Example, "pack">;

export type ExamplesReport = {
  readonly status: "valid";
  readonly specVersion: string;
  readonly provenance: string;
  readonly kind: string;
} & ({ readonly examples: readonly Listed[] } | (Listed & PrintedMembers));

export interface ShowExamplesOptions {
  readonly name: string | undefined;
  readonly version: string | undefined;
  readonly write: string | undefined;
}

export function showExamples(
  { name, version, write }: ShowExamplesOptions,
  workspace: Workspace<"new-file">,
): Result<Answer<ExamplesReport>> {
  const specVersion = knownVersion(version);
  if (!specVersion.ok) return specVersion;
  const examples = examplesFor(specVersion.value);
  const names = examples.map((example) => example.name);
  const choices = `choose ${listed(names.map(quote), "or")}`;
  const head = {
    status: "valid",
    specVersion: specVersion.value,
    provenance: "jpack",
    kind: "example-pack",
  } as const;
  if (name === undefined) {
    if (write) return refuse("INVOCATION-OUTPUT", EXIT.malformed, "--write needs an example's name", { hint: choices });
    return answer({ ...head, examples: examples.map(({ pack: _, ...about }) => about) });
  }
  const example = examples.find((candidate) => candidate.name === name);
  if (example === undefined) {
    const message = `there is no example ${quote(name)} for Core ${specVersion.value}`;
    return refuse("CAPABILITY-EXAMPLE", EXIT.unsupported, message, { hint: didYouMean(name, names) ?? choices });
  }
  const { pack, ...about } = example;
  const printed = printDocument(workspace, pack, write, "EXAMPLE-WRITE");
  if (!printed.ok) return printed;
  return answer({ ...head, ...about, ...printed.value.members }, EXIT.ok, { document: printed.value.document });
}
