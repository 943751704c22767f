import { listed, quote } from "../../diagnostic/text.ts";
import { showValue } from "../../json/stringify.ts";
import { describeType, isArray, isObject, type Json, member, textMember, typeOf } from "../../json/value.ts";
import type { Wording } from "../layer-faults.ts";
import { comparison, OPERATOR_SYNONYMS, OPERATORS } from "./comparison.ts";
import { refersTo } from "./grammars.ts";
import { list } from "./list.ts";
import { object } from "./object.ts";
import { choice, flag, suggestWord } from "./scalars.ts";
import { named, type Shape } from "./shape.ts";

export const condition: Shape = named("condition", {
  check(value, path, walk) {
    const form = FORMS.get(textMember(value, "op"));
    if (form) form.check(value, path, walk);
    else walk.faults.add(isObject(value) ? "CONDITION-SHAPE" : "TYPE", path, () => shapeless(value));
  },
  advise: () => 'a condition looks like {"op": "fact", "path": "/amount", "operator": "less-than", "value": "500"}',
  schema: (writer) => ({ oneOf: [...FORMS.values()].map((form) => form.schema(writer)) }),
});

function group(op: string): Shape {
  const conditions = list(condition, { least: 1, arity: "CONDITION-ARITY" });
  return object(`an \`${op}\` condition`, { required: { op: choice([op]), conditions } });
}

const FORMS: ReadonlyMap<string, Shape> = new Map(
  Object.entries({
    fact: comparison,
    all: group("all"),
    any: group("any"),
    not: object("a `not` condition", { required: { op: choice(["not"]), condition } }),
    "evidence-present": object("an `evidence-present` condition", {
      required: { op: choice(["evidence-present"]), evidenceRequirement: refersTo("evidence requirement") },
      synonyms: { evidence: "evidenceRequirement", id: "evidenceRequirement", requirement: "evidenceRequirement" },
    }),
    literal: object("a `literal` condition", { required: { op: choice(["literal"]), value: flag } }),
  }),
);

const SYNONYMS = { and: "all", or: "any", "&&": "all", "||": "any", "!": "not", evidence: "evidence-present" };

function shapeless(value: Json): Wording {
  const ops = [...FORMS.keys()];
  const choices = `\`op\` is ${listed(ops.map(quote), "or")}`;
  if (!isObject(value)) {
    const message = `a condition must be an object, not ${describeType(typeOf(value))}`;
    if (typeof value === "boolean") return { message, hint: `write {"op": "literal", "value": ${value}}` };
    return { message, hint: isArray(value) ? 'join conditions with {"op": "all", "conditions": […]}' : choices };
  }
  const op = member(value, "op");
  if (op === undefined) {
    return { message: "a condition needs `op`", hint: Object.hasOwn(value, "path") ? 'add "op": "fact"' : choices };
  }
  const isOperator = suggestWord(op, OPERATORS, OPERATOR_SYNONYMS) !== undefined;
  return {
    message: `a condition's \`op\` cannot be ${showValue(op)}`,
    hint: suggestWord(op, ops, SYNONYMS) ?? (isOperator ? 'a comparison has "op": "fact" and an `operator`' : choices),
  };
}
