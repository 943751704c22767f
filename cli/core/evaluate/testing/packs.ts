import { FORMULA_LANGUAGE } from "../../formula/language.ts";
import { sourceFromText } from "../../json/source.ts";
import { stringify } from "../../json/stringify.ts";
import { loadPack } from "../admit.ts";

export const fact = (path: string, operator: string, value: unknown) => ({ op: "fact", path, operator, value });
export const all = (...conditions: object[]) => ({ op: "all", conditions });
export const any = (...conditions: object[]) => ({ op: "any", conditions });
export const not = (condition: object) => ({ op: "not", condition });
export const always = { op: "literal", value: true };

export const rule = (id: string, when: object, outcome: string, onUnknown = "ignore") => ({
  id,
  description: id,
  when,
  outcome,
  onUnknown,
});
export const exception = (id: string, when: object, effect: string, rest = {}) => ({
  id,
  description: id,
  when,
  effect,
  onUnknown: "ignore",
  ...rest,
});
export const requirement = (id: string, required = true) => ({ id, description: id, required });

/** A valid pack document with the outcomes `yes`, `no` and `maybe`. */
export const packWith = (members = {}) => ({
  specVersion: "0.6.0",
  id: "urn:example:test",
  version: "1.0.0",
  title: "Test",
  decision: { intent: "Test.", question: "Which?" },
  outcomes: ["yes", "no", "maybe"].map((id) => ({ id, label: id })),
  rules: [rule("always", always, "yes")],
  ...members,
});

/** As `packWith`, with the extension `jpack.facts`. */
export const factsPack = (extension: object, members = {}) =>
  packWith({
    metadata: { requiredExtensions: ["jpack.facts"] },
    extensions: { "jpack.facts": { version: "1", ...extension } },
    ...members,
  });

export const outcome = (outcomeId: string) => ({ handoff: { state: "none" }, kind: "outcome", outcomeId, reasons: [] });
export const unresolved = (...reasons: string[]) => ({ handoff: { state: "none" }, kind: "unresolved", reasons });

export function evaluatorOf(document: object) {
  const { evaluator } = loadPack(sourceFromText("test.pack.json", stringify(document)), FORMULA_LANGUAGE);
  if (!evaluator.ok) throw new Error(evaluator.refusal.message);
  return evaluator.value;
}
