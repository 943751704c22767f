import { abbreviate, listed, sanitize } from "../diagnostic/text.ts";
import { showValue } from "../json/stringify.ts";
import type { JsonObject } from "../json/value.ts";
import { type Comparison, type Condition, isOrdered, type Target } from "../pack/pack.ts";
import type { Disposition } from "./disposition.ts";

const OPERATOR_WORDS: Readonly<Record<Comparison["operator"], string>> = {
  equals: "is",
  "not-equals": "is not",
  "greater-than": ">",
  "greater-than-or-equal": ">=",
  "less-than": "<",
  "less-than-or-equal": "<=",
  in: "is one of",
};
const MOST_OPERANDS = 8;
const LONGEST_DESCRIPTION = 200;

export function describePath(path: string): string {
  return path === "" ? "the facts document" : sanitize(abbreviate(path, 120));
}

function describeOperand(comparison: Comparison): string {
  if (isOrdered(comparison)) return abbreviate(comparison.value);
  if (comparison.operator !== "in") return showValue(comparison.value);
  const { value, valueSet } = comparison;
  if (valueSet) return `the set ${abbreviate(valueSet)}`;
  const more = value.length > MOST_OPERANDS ? ` and ${value.length - MOST_OPERANDS} more` : "";
  return value.slice(0, MOST_OPERANDS).map(showValue).join(", ") + more;
}

/** `/amount > 500 and /tier is "gold"`. */
export function describeCondition(condition: Condition): string {
  const nested = (part: Condition): string =>
    part.op === "all" || part.op === "any" ? `(${describeCondition(part)})` : describeCondition(part);
  switch (condition.op) {
    case "literal":
      return condition.value ? "always" : "never";
    case "all":
    case "any":
      return condition.conditions.map(nested).join(condition.op === "all" ? " and " : " or ");
    case "not":
      return `not (${describeCondition(condition.condition)})`;
    case "evidence-present":
      return `evidence ${abbreviate(condition.evidenceRequirement)} is present`;
    case "fact":
      return `${describePath(condition.path)} ${OPERATOR_WORDS[condition.operator]} ${describeOperand(condition)}`;
  }
}

/** ` with benefit "298"`, to follow an outcome. Empty if there are none. */
export function describeOutputs(outputs: JsonObject | undefined): string {
  const parts = Object.entries(outputs ?? {}).map(
    ([name, value]) => `${sanitize(abbreviate(name))} ${showValue(value)}`,
  );
  return parts.length > 0 ? ` with ${listed(parts)}` : "";
}

/**
 * A sentence about a rule or a row, with its author's description. That follows one which holds, as its reason. After
 * any other it would read as the reason for failing, so there it stands beside the name.
 */
export function describeClause(name: string, verdict: string, description: string | undefined, holds: boolean): string {
  if (!description) return `${name} ${verdict}`;
  const words = sanitize(abbreviate(description.replace(/\s+/g, " ").trim(), LONGEST_DESCRIPTION));
  return holds ? `${name} ${verdict}: ${words}` : `${name} (${words.replace(/\.$/, "")}) ${verdict}`;
}

export function describeTarget({ kind, name }: { readonly kind: string; readonly name: string }): string {
  return sanitize(`${abbreviate(name)} (${abbreviate(kind)})`);
}

/** `approve`, or `unresolved (unknown), handed to Support (queue)`. It takes an expectation that leaves parts open. */
export function describeDisposition(disposition: Partial<Disposition>, target?: Target): string {
  const { kind, outcomeId, reasons = [], handoff } = disposition;
  if (kind === "outcome") return sanitize(abbreviate(outcomeId ?? ""));
  const result = kind === "unresolved" && reasons.length > 0 ? `unresolved (${reasons.join(", ")})` : String(kind);
  if (handoff === undefined) return result;
  if (handoff.state === "none") return `${result}, with no handoff`;
  const targets = (handoff.routes ?? (target ? [target] : [])).map(describeTarget);
  const cause = handoff.triggeredBy?.length === reasons.length ? "" : ` for ${handoff.triggeredBy?.join(", ")}`;
  return `${result}, handed ${targets.length > 0 ? `to ${listed(targets)}` : "off"}${cause}`;
}
