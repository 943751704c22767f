import { AVAILABILITIES } from "../../core/evaluate/evidence.ts";
import { DECIMAL } from "../../core/json/decimal.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { inputsSchema, outputsSchema, unfedInputs } from "./declared.ts";
import { examplesOf, type FactTree, factTreeOf, mayBeArray, ownTypes, positionsOf } from "./fact-tree.ts";
import { type CaseTypes, callersEvidence, type NamedTypes } from "./names.ts";

type Definitions = Map<string, JsonObject>;

const reference = (name: string): JsonObject => ({ $ref: `#/$defs/${name}` });
const anyOf = (choices: readonly JsonObject[]): JsonObject =>
  (choices.length === 1 && choices[0]) || { anyOf: choices };

/** `define` names a schema that is needed twice, so that nested arrays do not double the text at each level. */
function factsSchema(tree: FactTree, define: (schema: JsonObject) => JsonObject): JsonObject {
  const choices = ownTypes(tree).map((type): JsonObject => {
    if (type === "decimal-string") return { type: "string", pattern: DECIMAL.source };
    return type === "string" ? { type, examples: examplesOf(tree) } : { type };
  });
  const isList = mayBeArray(tree);
  const members = new Map<string, JsonObject>();
  for (const [name, inner] of tree.members) {
    const schema = factsSchema(inner, define);
    members.set(name, isList && inner.members.size > 0 ? define(schema) : schema);
  }
  if (members.size > 0) choices.push({ type: "object", properties: Object.fromEntries(members) });
  if (isList) {
    const prefixItems = positionsOf(tree)?.map((position) => members.get(position) ?? true);
    choices.push({ type: "array", ...(prefixItems ? { prefixItems } : { items: anyOf([...members.values()]) }) });
  }
  return anyOf(choices);
}

function closedObject(members: readonly (readonly [string, JsonObject])[]): JsonObject {
  return { type: "object", properties: Object.fromEntries(members), additionalProperties: false };
}

function evidenceSchema(cases: Iterable<CaseTypes>): JsonObject {
  return closedObject(callersEvidence(cases).map(({ id, description }) => [id, { description, enum: AVAILABILITIES }]));
}

function caseDefinitions(types: CaseTypes): Definitions {
  const { prefix, pack, fed } = types;
  const items: Definitions = new Map();
  const define = (schema: JsonObject): JsonObject => {
    const name = `${prefix}Item${items.size + 1}`;
    items.set(name, schema);
    return reference(name);
  };
  const facts = pack.facts
    ? inputsSchema(unfedInputs(pack.facts.tree, fed?.facts))
    : factsSchema(factTreeOf(pack, fed?.facts), define);
  return new Map([[`${prefix}Facts`, facts], ...items, [`${prefix}Evidence`, evidenceSchema([types])]]);
}

function graphDefinitions(prefix: string, nodes: ReadonlyMap<string, CaseTypes>): Definitions {
  const cases = [...nodes.values()];
  const inputs = Array.from(nodes, ([node, types]) => {
    const members = { facts: reference(`${types.prefix}Facts`), evidence: reference(`${types.prefix}Evidence`) };
    return [node, closedObject(Object.entries(members))] as const;
  });
  return new Map<string, JsonObject>([
    [`${prefix}Facts`, { allOf: cases.map((types) => reference(`${types.prefix}Facts`)) }],
    [`${prefix}Evidence`, evidenceSchema(cases)],
    [`${prefix}Inputs`, { description: "For each node, in place of `facts` and `evidence`", ...closedObject(inputs) }],
    ...cases.flatMap((types) => [...caseDefinitions(types)]),
  ]);
}

function definitionsOf({ prefix, pack, nodes, title }: NamedTypes): Definitions {
  const outputs = pack.facts?.outputs.length ? outputsSchema(pack.facts) : undefined;
  const whole: JsonObject = {
    title,
    description: pack.decision.question,
    type: "object",
    properties: {
      facts: reference(`${prefix}Facts`),
      evidence: reference(`${prefix}Evidence`),
      ...(nodes && { inputs: reference(`${prefix}Inputs`) }),
      outcome: reference(`${prefix}Outcome`),
      ...(outputs && { outputs: reference(`${prefix}Outputs`) }),
    },
    ...(nodes ? { oneOf: [{ required: ["facts"] }, { required: ["inputs"] }] } : { required: ["facts"] }),
  };
  return new Map([
    [`${prefix}Types`, whole],
    ...(nodes ? graphDefinitions(prefix, nodes) : caseDefinitions({ prefix, pack })),
    [`${prefix}Outcome`, { enum: pack.outcomes.map(({ id }) => id) }],
    ...(outputs ? [[`${prefix}Outputs`, outputs] as const] : []),
  ]);
}

/** Its root is one pack's `{facts, evidence, outcome}`; or, for a project, an object of those by decision id. */
export function jsonSchemaFor(packs: readonly NamedTypes[], root: "pack" | "project"): JsonObject {
  // A graph that has a pack's id is only among the definitions.
  const owners = packs.filter(({ id }, index) => packs.findIndex((other) => other.id === id) === index);
  const members = owners.map(({ id, prefix }) => [id, reference(`${prefix}Types`)] as const);
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    ...(root === "pack" ? members[0]?.[1] : closedObject(members)),
    $defs: Object.fromEntries(packs.flatMap((named) => [...definitionsOf(named)])),
  };
}
