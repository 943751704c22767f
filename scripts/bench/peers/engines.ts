// Each peer with the policy in its own language, prepared once. The interfaces name only the calls made here.
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { combine, type Decide, type Engine, OUTCOMES, type Rule, type Test } from "./policy.ts";

export const PEER_PACKAGES = [
  "json-logic-engine@5.0.7",
  "@gorules/zen-engine@0.54.0",
  "json-rules-engine@7.3.1",
  "@cedar-policy/cedar-wasm@4.13.0",
];

type Load = <T>(name: string) => T;

const asFloat = (hundredths: number): number => hundredths / 100;
const settle = (outcomes: readonly string[]): string => outcomes.reduce(combine, "no-match");

function jsonLogic(load: Load, rules: readonly Rule[]): Engine[] {
  const { LogicEngine } = load<{ LogicEngine: new () => { build(logic: unknown): Decide } }>("json-logic-engine");
  const logicOf = ({ tests }: Rule): unknown => ({
    and: tests.map(({ group, name, operator, value }) => ({
      [operator === "==" ? "===" : operator]: [{ var: `${group}.${name}` }, value],
    })),
  });
  const engine = new LogicEngine();
  const compiled = rules.map((rule) => ({ holds: engine.build(logicOf(rule)), outcome: rule.outcome }));
  function ruleByRule(input: unknown): string {
    let answer = "no-match";
    for (const { holds, outcome } of compiled) if (holds(input)) answer = combine(answer, outcome);
    return answer;
  }
  // Its quickest form: one function, which tries no rule twice and stops as soon as the answer is known.
  const anyOf = (outcomes: string[]): unknown => ({
    or: rules.filter(({ outcome }) => outcomes.includes(outcome)).map(logicOf),
  });
  const branches = OUTCOMES.flatMap((outcome, index) => {
    const later = OUTCOMES.slice(index + 1);
    return [anyOf([outcome]), later.length > 0 ? { if: [anyOf(later), "conflict", outcome] } : outcome];
  });
  const whole = engine.build({ if: [...branches, "no-match"] });
  return [
    { name: "json-logic-engine, compiled rule by rule", quantity: asFloat, decide: ruleByRule },
    { name: "json-logic-engine, compiled as one expression", quantity: asFloat, decide: whole },
  ];
}

interface Zen {
  createDecision(content: object): { evaluate(input: unknown): Promise<{ result: { outcome: string }[] }> };
}

/** A decision table with the hit policy `collect`. */
function zen(load: Load, rules: readonly Rule[]): Engine {
  const { ZenEngine } = load<{ ZenEngine: new () => Zen }>("@gorules/zen-engine");
  const fieldOf = ({ group, name }: Test): string => `${group}.${name}`;
  const cellOf = ({ operator, value }: Test): string =>
    typeof value === "number" ? `${operator} ${value}` : JSON.stringify([value].flat()).slice(1, -1);
  const fields = [...new Set(rules.flatMap(({ tests }) => tests.map(fieldOf)))];
  const content = {
    hitPolicy: "collect",
    inputs: fields.map((field) => ({ id: field, name: field, field })),
    outputs: [{ id: "outcome", name: "outcome", field: "outcome" }],
    rules: rules.map(({ id, tests, outcome }) => ({
      _id: id,
      ...Object.fromEntries(fields.map((field) => [field, ""])),
      ...Object.fromEntries(tests.map((test) => [fieldOf(test), cellOf(test)])),
      outcome: JSON.stringify(outcome),
    })),
  };
  const decision = new ZenEngine().createDecision({
    nodes: [
      { id: "in", name: "in", type: "inputNode" },
      { id: "table", name: "table", type: "decisionTableNode", content },
      { id: "out", name: "out", type: "outputNode" },
    ],
    edges: [
      { id: "a", sourceId: "in", targetId: "table" },
      { id: "b", sourceId: "table", targetId: "out" },
    ],
  });
  return {
    name: "GoRules ZEN",
    quantity: asFloat,
    decide: async (input) => settle((await decision.evaluate(input)).result.map(({ outcome }) => outcome)),
  };
}

const RULES_OPERATORS = {
  "<": "lessThan",
  "<=": "lessThanInclusive",
  ">": "greaterThan",
  ">=": "greaterThanInclusive",
  "==": "equal",
  in: "in",
};

type RulesEngine = new (
  rules: unknown,
  options: unknown,
) => { run(input: unknown): Promise<{ events: { type: string }[] }> };

function jsonRules(load: Load, rules: readonly Rule[]): Engine {
  const written = rules.map(({ tests, outcome }) => ({
    conditions: {
      all: tests.map(({ group, name, operator, value }) => ({
        fact: group,
        path: name,
        operator: RULES_OPERATORS[operator],
        value,
      })),
    },
    event: { type: outcome },
  }));
  // A plain lookup spares it JSONPath, its slower default.
  const pathResolver = (group: Record<string, unknown>, name: string): unknown => group[name];
  const engine = new (load<{ Engine: RulesEngine }>("json-rules-engine").Engine)(written, { pathResolver });
  return {
    name: "json-rules-engine",
    quantity: asFloat,
    decide: async (input) => settle((await engine.run(input)).events.map(({ type }) => type)),
  };
}

interface Cedar {
  preparsePolicySet(id: string, policies: object): unknown;
  statefulIsAuthorized(call: object): { response: { diagnostics: { reason: string[] } } };
}

/** Each rule is a `permit`, and the policies that determined the answer give the outcomes. Cedar has no floats. */
function cedar(load: Load, rules: readonly Rule[]): Engine {
  const engine = load<Cedar>("@cedar-policy/cedar-wasm/nodejs");
  const clauseOf = ({ group, name, operator, value }: Test): string => {
    const [field, operand] = [
      `context.${group}.${name}`,
      JSON.stringify(typeof value === "number" ? value * 100 : value),
    ];
    return operator === "in" ? `${operand}.contains(${field})` : `${field} ${operator} ${operand}`;
  };
  const policyOf = ({ tests }: Rule): string =>
    `permit(principal, action, resource) when { ${tests.map(clauseOf).join(" && ")} };`;
  const staticPolicies = Object.fromEntries(rules.map((rule) => [rule.id, policyOf(rule)]));
  engine.preparsePolicySet("lending", { staticPolicies });
  const outcomes = new Map(rules.map(({ id, outcome }) => [id, outcome]));
  const [principal, action, resource] = ["User", "Action", "Loan"].map((type) => ({ type, id: "one" }));
  return {
    name: "Cedar (WebAssembly)",
    quantity: (hundredths) => hundredths,
    decide(context) {
      const call = { principal, action, resource, context, preparsedPolicySetId: "lending", entities: [] };
      return settle(engine.statefulIsAuthorized(call).response.diagnostics.reason.map((id) => outcomes.get(id) ?? id));
    },
  };
}

export function peersIn(folder: string, rules: readonly Rule[]): Engine[] {
  const load: Load = createRequire(join(resolve(folder), "package.json"));
  return [...jsonLogic(load, rules), zen(load, rules), jsonRules(load, rules), cedar(load, rules)];
}
