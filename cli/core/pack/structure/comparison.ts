import { DECIMAL, isDecimal } from "../../json/decimal.ts";
import { showValue, stringify } from "../../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember, typeOf } from "../../json/value.ts";
import { child, type Path } from "../layer-faults.ts";
import { ORDERED_OPERATORS } from "../pack.ts";
import { isAtLeast } from "../versions.ts";
import { factPath, refersTo } from "./grammars.ts";
import { implies, object, reportMissing, whereMember } from "./object.ts";
import { choice } from "./scalars.ts";
import { anything, type Shape, type Walk } from "./shape.ts";

const NOUN = "a `fact` condition";

export const OPERATORS = ["equals", "not-equals", ...ORDERED_OPERATORS, "in"];

const SPELLINGS = {
  equals: "== = === eq is",
  "not-equals": "!= !== <> ne neq",
  "greater-than": "> gt",
  "greater-than-or-equal": ">= gte ge at-least",
  "less-than": "< lt",
  "less-than-or-equal": "<= lte le at-most",
  in: "one-of oneof",
};

export const OPERATOR_SYNONYMS = Object.fromEntries(
  Object.entries(SPELLINGS).flatMap(([word, habits]) => habits.split(" ").map((habit) => [habit, word])),
);

const ABSENT_OPERATORS = new Map([
  ["not-in", "wrap an `in` condition in a `not`"],
  ["between", "join two comparisons with an `all` condition"],
  ["exists", "a missing fact makes a comparison unknown; `onUnknown` says what happens then"],
]);

const DATE_OR_TIME =
  /^\s*(?:\d{4}[-/]\d\d?(?:[-/]\d\d?(?:[T ].*)?)?|\d\d?([-/.])\d\d?\1(?:\d\d){1,2}|\d\d?:\d\d(?::\d\d)?)\s*$/;
/** `/budget`, `$.budget`, `order.total`, `${budget}` or `{{budget}}`. */
const REFERENCE = /^\s*(?:\/|\$[.{a-z]|\{\{|[a-z_][\w.]*\s*$)/i;

function thresholdHint(value: Json): string {
  if (typeof value === "string" && DATE_OR_TIME.test(value)) {
    return "a rule orders only numbers, and not dates or times: compare dates in a formula of `jpack.facts`, or pass a count of days";
  }
  if (isObject(value) || (typeof value === "string" && REFERENCE.test(value))) {
    return 'a threshold is a fixed number such as "500", and cannot be another fact: compare two facts in a formula of `jpack.facts`';
  }
  const typed = typeOf(value) === "number" ? stringify(value) : value;
  // Only separators that cannot be a decimal comma are dropped: "1,500" might mean one and a half.
  const bare = typeof typed === "string" && typed.length < 70 ? typed.trim().replace(/^[+$€£]|_/g, "") : "";
  if (isDecimal(bare)) return `thresholds are decimal strings: write "${bare}"`;
  return 'thresholds are decimal strings such as "1500.50", with no separator, unit or exponent';
}

function checkMembership(value: Json, path: Path, { faults }: Walk): void {
  if (!isArray(value)) {
    faults.add("IN-OPERAND", path, () => ({
      message: `\`in\` needs an array of values, not ${showValue(value)}`,
      hint: member(value, "valueSet") ? "put `valueSet` in place of `value`" : `write ${showValue([value])}`,
    }));
  } else if (value.length === 0) {
    faults.add("COLLECTION-ARITY", path, () => ({ message: "`in` needs at least one value" }));
  }
}

const operandSuitsOperator: Shape<JsonObject> = {
  check(condition, path, walk) {
    const [operator, value] = [textMember(condition, "operator"), member(condition, "value")];
    if (value === undefined) return;
    if (operator === "in") return checkMembership(value, child(path, "value"), walk);
    if (!ORDERED_OPERATORS.some((ordered) => ordered === operator) || isDecimal(value)) return;
    walk.faults.add("DECIMAL-OPERAND", child(path, "value"), () => ({
      message: `\`${operator}\` cannot compare with ${showValue(value)}`,
      hint: thresholdHint(value),
    }));
  },
  schema: () => ({
    allOf: [
      whereMember("operator", ORDERED_OPERATORS, {
        properties: { value: { type: "string", pattern: DECIMAL.source } },
      }),
      whereMember("operator", ["in"], { properties: { value: { type: "array", minItems: 1 } } }),
    ],
  }),
};

const oneOperand: Shape<JsonObject> = {
  check(condition, path, walk) {
    const hasValue = Object.hasOwn(condition, "value");
    if (!Object.hasOwn(condition, "valueSet") || !isAtLeast(walk.version, "0.5.0")) {
      if (!hasValue) reportMissing(NOUN, "value", path, walk);
      return;
    }
    if (hasValue) {
      walk.faults.add("VALUE-SET-REFERENCE", path, () => ({
        message: `${NOUN} cannot have both \`value\` and \`valueSet\``,
        hint: "keep one of them",
      }));
    }
    const operator = member(condition, "operator");
    if (operator === undefined || operator === "in") return;
    walk.faults.add("VALUE-SET-REFERENCE", child(path, "operator"), () => ({
      message: `\`valueSet\` goes with the operator \`in\`, not ${showValue(operator)}`,
      hint: "to exclude a set, wrap the `in` condition in a `not`",
    }));
  },
  schema({ version }) {
    const inline = { required: ["value"] };
    if (!isAtLeast(version, "0.5.0")) return inline;
    return implies({ required: ["valueSet"] }, { not: inline, properties: { operator: { const: "in" } } }, inline);
  },
};

export const comparison = object(NOUN, {
  required: { op: choice(["fact"]), path: factPath, operator: choice(OPERATORS, OPERATOR_SYNONYMS, ABSENT_OPERATORS) },
  optional: { value: anything, valueSet: refersTo("value set") },
  since: { valueSet: "0.5.0" },
  synonyms: { fact: "path", field: "path", pointer: "path", threshold: "value" },
  across: [operandSuitsOperator, oneOperand],
});
