import { exception, fact, rule } from "../../evaluate/testing/packs.ts";
import { ORDERED_OPERATORS, TRIGGERS } from "../../pack/pack.ts";
import { EVALUATED_VERSIONS, isAtLeast } from "../../pack/versions.ts";
import { dice } from "./dice.ts";
import { outcomes } from "./packs.ts";

const OPERANDS = {
  "/a": ["1", "2", "2.0", "x", 1],
  "/b": ["x", "y", true, false, null],
  "/n": ["x", {}, { 0: "1" }, ["1"], { 0: { k: true } }, { 0: "x", z: 0 }],
  "/n/0": ["1", "x", { k: true }],
  "/n/0/k": [true, false],
};
const THRESHOLDS = { "/a": ["1", "2", "2.00"], "/n": ["1"], "/n/0": ["1"] };
const POINTER_SETS = [["/a"], ["/a", "/b"], ["/a", "/b"], ["/n", "/n/0", "/n/0/k"], ["/n", "/n/0/k"], ["/n/0", "/n"]];

const DECIMALS = ["0", "1", "1.0", "3"];
const INNER = [...OPERANDS["/n/0"], ...DECIMALS, "other", {}, { k: false }, { k: 0 }, { k: true, pad: 0 }];
/** Chosen without the analysis: values enough to show all that the operands above can tell apart. */
const VALUES = {
  a: [undefined, ...OPERANDS["/a"], ...DECIMALS, "1.5", "2.000", "other"],
  b: [undefined, ...OPERANDS["/b"], "other"],
  n: [undefined, ...OPERANDS["/n"], ...DECIMALS, "other", { pad: 0 }, ...INNER.map((value) => ({ 0: value, pad: 0 }))],
};

/** Makes the parts of packs that read the same few pointers, so that rules often meet. */
export function packMaker(seed) {
  const { times, pick, chance } = dice(seed);
  const pointers = pick(POINTER_SETS);
  const specVersion = pick(EVALUATED_VERSIONS);
  const hasSets = isAtLeast(specVersion, "0.5.0");
  const evidence = times(0, 2, (index) => `e${index}`);
  const ids = ["yes", "no", "maybe"];
  const onUnknown = () => (chance(35) ? "escalate" : "ignore");
  const target = () => ({ kind: "queue", name: pick(["Desk", "Board"]) });
  const someOf = (items) => [...new Set(times(1, 4, () => pick(items)))];

  function comparison() {
    const path = pick(pointers);
    if (THRESHOLDS[path] && chance(40)) return fact(path, pick(ORDERED_OPERATORS), pick(THRESHOLDS[path]));
    if (hasSets && path === pointers[0] && chance(25)) return { op: "fact", path, operator: "in", valueSet: "some" };
    if (chance(25))
      return fact(
        path,
        "in",
        times(1, 3, () => pick(OPERANDS[path])),
      );
    return fact(path, pick(["equals", "not-equals"]), pick(OPERANDS[path]));
  }
  function condition(depth = 2) {
    if (depth > 0 && chance(40))
      return { op: pick(["all", "any"]), conditions: times(1, 3, () => condition(depth - 1)) };
    if (depth > 0 && chance(20)) return { op: "not", condition: condition(depth - 1) };
    if (evidence.length > 0 && chance(15)) return { op: "evidence-present", evidenceRequirement: pick(evidence) };
    return chance(3) ? { op: "literal", value: chance(50) } : comparison();
  }
  function someException(index) {
    const [effect, more] = pick([
      ["escalate"],
      ["suppress-rule", { targetRule: "r0" }],
      ...ids.map((outcome) => ["force-outcome", { outcome }]),
    ]);
    return exception(`x${index}`, condition(1), effect, { ...more, onUnknown: onUnknown() });
  }
  const parts = {
    applicability: () => (chance(30) ? condition(1) : undefined),
    evidenceRequirements: () => evidence.map((id) => ({ id, description: id, required: chance(40) })),
    rules: () => times(1, 4, (index) => rule(`r${index}`, condition(), pick(ids), onUnknown())),
    exceptions: () => times(0, 3, someException),
    valueSets: () =>
      hasSets ? [{ id: "some", entries: times(1, 3, () => ({ value: pick(OPERANDS[pointers[0]]) })) }] : undefined,
    fallbackOutcome: () => (chance(40) ? pick(ids) : undefined),
    escalation() {
      if (chance(30)) return undefined;
      const triggers = someOf(TRIGGERS);
      const routes = () =>
        times(1, 2, () => ({ target: target(), triggers: chance(50) ? someOf(triggers) : undefined }));
      return {
        triggers,
        ...(isAtLeast(specVersion, "0.3.0") && chance(50) ? { routes: routes() } : { target: target() }),
      };
    },
  };

  let inputs = [{ facts: {}, evidence: {} }];
  const vary = (part, name, values) => {
    inputs = inputs.flatMap((input) =>
      values.map((value) => (value === undefined ? input : { ...input, [part]: { ...input[part], [name]: value } })),
    );
  };
  for (const name of new Set(pointers.map((pointer) => pointer[1]))) vary("facts", name, VALUES[name]);
  for (const id of evidence) vary("evidence", id, ["present", "absent", undefined]);

  return {
    inputs,
    members: () => ({
      specVersion,
      outcomes: outcomes(...ids),
      ...Object.fromEntries(Object.entries(parts).map(([name, make]) => [name, make()])),
    }),
    /** The members with one part made anew, or one rule. */
    edit(members) {
      const name = pick(Object.keys(parts));
      if (chance(60)) return { ...members, [name]: parts[name]() };
      return { ...members, rules: members.rules.with(0, { ...members.rules[0], when: condition() }) };
    },
  };
}
