import fc from "fast-check";
import { ExactNumber } from "../../json/exact-number.ts";
import { ORDERED_OPERATORS, TRIGGERS } from "../../pack/pack.ts";
import { exception, fact, not, packWith, requirement, rule } from "./packs.ts";

const DECIMALS = [
  "0",
  "-0",
  "0.0",
  "1",
  "1.00",
  "1.5",
  "-1.5",
  "10",
  "0.1",
  "0.10000000000000001",
  "9007199254740992",
  "9007199254740993",
];
const NUMBERS = [
  0,
  1,
  1.5,
  9007199254740992,
  ...["1.0", "-0", "15e-1", "9007199254740993", "1e400"].map((text) => new ExactNumber(text)),
];
const OTHERS = [
  null,
  true,
  false,
  "",
  "gold",
  "01",
  "1.",
  "-",
  "1e1",
  [],
  {},
  [1],
  [new ExactNumber("1.00")],
  { x: 1 },
  { x: "1", y: null },
];

const scalar = fc.constantFrom(...DECIMALS, ...NUMBERS, ...OTHERS);
const path = fc.constantFrom("/a", "/a", "/b", "/b", "/c", "/c/x", "/c/0", "/constructor", "/a~1b");
const onUnknown = fc.constantFrom("ignore", "ignore", "escalate");
const outcomeId = fc.constantFrom("yes", "no", "maybe");
const optional = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);

const leaf = fc.oneof(
  fc.tuple(path, fc.constantFrom("equals", "not-equals"), scalar).map((parts) => fact(...parts)),
  {
    weight: 2,
    arbitrary: fc
      .tuple(path, fc.constantFrom(...ORDERED_OPERATORS), fc.constantFrom(...DECIMALS))
      .map((parts) => fact(...parts)),
  },
  fc.tuple(path, fc.constant("in"), fc.array(scalar, { minLength: 1, maxLength: 8 })).map((parts) => fact(...parts)),
  fc.record({
    op: fc.constant("fact"),
    path,
    operator: fc.constant("in"),
    valueSet: fc.constantFrom("first", "second"),
  }),
  fc.constantFrom("paper", "stamp").map((evidenceRequirement) => ({ op: "evidence-present", evidenceRequirement })),
  fc.boolean().map((value) => ({ op: "literal", value })),
);

function condition(depth) {
  if (depth === 0) return leaf;
  const inner = condition(depth - 1);
  const group = fc.record({
    op: fc.constantFrom("all", "any"),
    conditions: fc.array(inner, { minLength: 1, maxLength: 3 }),
  });
  return fc.oneof(leaf, group, inner.map(not));
}

const effect = fc.oneof(
  fc.constant(["escalate", {}]),
  fc.constant(["suppress-rule", { targetRule: "rule-0" }]),
  outcomeId.map((outcome) => ["force-outcome", { outcome }]),
);

const target = fc.constantFrom({ kind: "queue", name: "Désk <1>" }, { kind: "system", name: "Robot" });
const escalation = fc.subarray([...TRIGGERS], { minLength: 1 }).chain((triggers) => {
  const route = fc.record({ target, triggers: optional(fc.subarray(triggers, { minLength: 1 })) });
  const routed = fc.array(route, { minLength: 1, maxLength: 3 }).map((routes) => ({ triggers, routes }));
  return fc.oneof(
    routed,
    target.map((one) => ({ triggers, target: one })),
  );
});

const valueSet = (id) =>
  fc
    .array(scalar, { minLength: 1, maxLength: 6 })
    .map((values) => ({ id, entries: values.map((value) => ({ value })) }));

export const arbitraryPack = fc
  .record({
    applicability: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, condition(1)),
    evidenceRequirements: fc
      .tuple(fc.boolean(), fc.boolean())
      .map(([a, b]) => [requirement("paper", a), requirement("stamp", a && b)]),
    rules: fc
      .array(fc.tuple(condition(2), outcomeId, onUnknown), { minLength: 1, maxLength: 40, size: "small" })
      .map((rules) => rules.map((parts, index) => rule(`rule-${index}`, ...parts))),
    exceptions: fc
      .array(fc.tuple(condition(1), effect, onUnknown), { maxLength: 3 })
      .map((items) =>
        items.map(([when, [name, rest], onUnknown], index) =>
          exception(`exception-${index}`, when, name, { ...rest, onUnknown }),
        ),
      ),
    valueSets: fc.tuple(valueSet("first"), valueSet("second")),
    fallbackOutcome: optional(outcomeId),
    escalation: optional(escalation),
  })
  .map(packWith);

export const arbitraryFacts = fc.oneof(
  { weight: 20, arbitrary: fc.record({ a: scalar, b: scalar, c: scalar, "a/b": scalar }, { requiredKeys: ["a"] }) },
  scalar,
);

const availability = fc.constantFrom("present", "present", "present", "absent", "unknown");
export const arbitraryEvidence = fc.oneof(
  { weight: 5, arbitrary: fc.record({ paper: availability, stamp: availability }) },
  fc.constant(undefined),
);
