import { pointerTo, tokensOf } from "../../json/pointer.ts";
import { sourceFromText } from "../../json/source.ts";
import { validatePack } from "../validate.ts";
import { isAtLeast } from "../versions.ts";

export const ANNOTATIONS = "org.judgmentpack.annotations";

/** A valid pack that uses every member its version has, except `target`, which excludes `routes`. */
export function samplePack(specVersion = "0.6.0") {
  const vendor = () => ({ "com.example.note": { anything: [1] } });
  const clause = (id, when) => ({ id, description: "d", when, onUnknown: "ignore", sourceRefs: ["policy"] });
  const target = { kind: "queue", name: "Data" };
  const pack = {
    specVersion,
    id: "urn:example:sample",
    version: "1.0.0",
    title: "Sample",
    description: "d",
    decision: { intent: "i", question: "q", extensions: vendor() },
    applicability: { op: "literal", value: true },
    evidenceRequirements: [{ id: "receipt", description: "d", required: true, kind: "document", extensions: vendor() }],
    sources: [
      {
        id: "policy",
        title: "t",
        locator: { kind: "path", value: "v" },
        publisher: "p",
        publishedAt: "2024-02-29",
        citation: { location: "l", excerpt: "e" },
        rights: "r",
        extensions: vendor(),
      },
    ],
    outcomes: [
      { id: "approve", label: "Approve", description: "d", extensions: vendor() },
      { id: "deny", label: "Deny" },
    ],
    rules: [
      {
        ...clause("small", { op: "fact", path: "/amount", operator: "less-than", value: "500" }),
        outcome: "approve",
        evidenceRequirementRefs: ["receipt"],
        rationale: "r",
        extensions: vendor(),
      },
      { ...clause("abroad", { op: "fact", path: "/country", operator: "in", value: ["DE", "FR"] }), outcome: "deny" },
    ],
    exceptions: [
      {
        ...clause("lost", { op: "not", condition: { op: "evidence-present", evidenceRequirement: "receipt" } }),
        effect: "suppress-rule",
        targetRule: "small",
        extensions: vendor(),
      },
      {
        ...clause("staff", {
          op: "any",
          conditions: [{ op: "fact", path: "/staff", operator: "equals", value: true }],
        }),
        effect: "force-outcome",
        outcome: "approve",
      },
    ],
    fallbackOutcome: "deny",
    escalation: { triggers: ["unknown", "conflict"], target, message: "m", extensions: vendor() },
    metadata: {
      authors: ["a"],
      createdAt: "2026-01-31T09:30:00Z",
      license: "l",
      requiredExtensions: [],
      reviews: [{ reviewer: "r", reviewedAt: "2026-01-31T09:30:00+01:00", disposition: "approved", note: "n" }],
      extensions: vendor(),
    },
    extensions: vendor(),
  };
  const routed = {
    "/profile": "base",
    "/escalation/target": undefined,
    "/escalation/routes": [{ target, triggers: ["unknown"] }, { target }],
  };
  const labelled = {
    [`/extensions/${ANNOTATIONS}`]: { team: "billing", region: ["eu", "uk"] },
    "/valueSets": [
      {
        id: "eu",
        description: "d",
        entries: [{ value: "DE" }, { value: "FR", description: "d", extensions: { [ANNOTATIONS]: { a: "b" } } }],
      },
    ],
    "/rules/1/when/value": undefined,
    "/rules/1/when/valueSet": "eu",
  };
  return edited(pack, {
    ...(isAtLeast(specVersion, "0.3.0") && routed),
    ...(isAtLeast(specVersion, "0.5.0") && labelled),
  });
}

/** A copy with a new value at each pointer. `undefined` removes a member. */
export function edited(document, edits) {
  const copy = JSON.parse(JSON.stringify(document));
  for (const [pointer, value] of Object.entries(edits)) {
    const tokens = tokensOf(pointer);
    let parent = copy;
    for (const token of tokens.slice(0, -1)) parent = parent[token] ??= {};
    parent[tokens.at(-1)] = structuredClone(value);
  }
  return JSON.parse(JSON.stringify(copy));
}

export function pointersIn(value, pointer = "") {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => {
    const at = pointer + pointerTo([name]);
    return [at, ...pointersIn(item, at)];
  });
}

export function validated(document, options) {
  const text = typeof document === "string" ? document : JSON.stringify(document, null, 1);
  const result = validatePack(sourceFromText("sample.json", text), options);
  if (!result.ok) throw new Error(result.refusal.message);
  return result.value;
}

/** Each finding as "CODE pointer", without the code's prefixes. */
export function findingsIn(document, options) {
  const { diagnostics } = validated(document, options);
  return diagnostics.map(({ code, instancePath }) => `${code.replace(/^JPS-[A-Z]+-/, "")} ${instancePath}`);
}

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
