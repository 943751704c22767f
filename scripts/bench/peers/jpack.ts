import { loadPack } from "../../../cli/index.ts";
import { type Engine, OUTCOMES, type Rule } from "./policy.ts";

const OPERATORS = {
  "<": "less-than",
  "<=": "less-than-or-equal",
  ">": "greater-than",
  ">=": "greater-than-or-equal",
  "==": "equals",
  in: "in",
};

export function jpack(rules: readonly Rule[]): Engine {
  const document = {
    specVersion: "0.6.0",
    id: "urn:example:lending",
    version: "1.0.0",
    title: "Lending",
    decision: { intent: "Exercise the library.", question: "Do we lend?" },
    outcomes: OUTCOMES.map((id) => ({ id, label: id })),
    rules: rules.map(({ id, tests, outcome }) => {
      const conditions = tests.map(({ group, name, operator, value }) => ({
        op: "fact",
        path: `/${group}/${name}`,
        operator: OPERATORS[operator],
        value: typeof value === "number" ? String(value) : value,
      }));
      return { id, description: id, when: { op: "all", conditions }, outcome, onUnknown: "escalate" };
    }),
  };
  const loaded = loadPack(JSON.stringify(document));
  if (!loaded.ok) throw new Error(loaded.refusal.message);
  const pack = loaded.value;
  return {
    name: "jpack",
    quantity: (hundredths) => (hundredths / 100).toFixed(2),
    decide(facts) {
      const answer = pack.decide(facts);
      if (!answer.ok) throw new Error(answer.refusal.message);
      const { outcomeId, reasons } = answer.value.disposition;
      return outcomeId ?? (reasons[0] as string);
    },
  };
}
