import { sourceFromText } from "../../json/source.ts";
import { stringify } from "../../json/stringify.ts";
import { loadPack } from "../admit.ts";

export const fact = (path, operator, value) => ({ op: "fact", path, operator, value });
export const all = (...conditions) => ({ op: "all", conditions });
export const any = (...conditions) => ({ op: "any", conditions });
export const not = (condition) => ({ op: "not", condition });
export const always = { op: "literal", value: true };

export const rule = (id, when, outcome, onUnknown = "ignore") => ({ id, description: id, when, outcome, onUnknown });
export const exception = (id, when, effect, rest = {}) => ({
  id,
  description: id,
  when,
  effect,
  onUnknown: "ignore",
  ...rest,
});
export const requirement = (id, required = true) => ({ id, description: id, required });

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

export const outcome = (outcomeId) => ({ handoff: { state: "none" }, kind: "outcome", outcomeId, reasons: [] });
export const unresolved = (...reasons) => ({ handoff: { state: "none" }, kind: "unresolved", reasons });

export function evaluatorOf(document) {
  const { evaluator } = loadPack(sourceFromText("test.pack.json", stringify(document)));
  if (!evaluator.ok) throw new Error(evaluator.refusal.message);
  return evaluator.value;
}
