import { evaluatorOf, factsPack } from "../../evaluate/testing/packs.ts";
import { sourceFromText } from "../../json/source.ts";
import { stringify } from "../../json/stringify.ts";
import { validatePack } from "../../pack/validate.ts";
import { FORMULA_LANGUAGE } from "../language.ts";
import { toJson, Unknown } from "../value.ts";

export const MISSING = Symbol("missing");
export const UNKNOWN = Symbol("unknown");

export const INPUTS = {
  n: "decimal",
  m: "decimal",
  t: "text",
  b: "boolean",
  d: "date",
  at: "date-time",
  "ns[]": "decimal",
  "order.total": "decimal",
  "order.return": "boolean",
  "people[].age": "integer",
  "people[].pay[].amount": "decimal",
  "Monthly Income": "decimal",
};

/** One formula's value as JSON, or MISSING or UNKNOWN, or the code of the refusal. */
export function compute(formula: string, facts = {}, extension = {}) {
  const seen = evaluatorOf(factsPack({ inputs: INPUTS, formulas: { it: formula }, ...extension })).observe(facts);
  if (!seen.ok) return seen.refusal.code;
  const value = seen.value.computation.at("/it");
  return value instanceof Unknown ? (value.isMissing ? MISSING : UNKNOWN) : toJson(value);
}

/** What validation says of a pack, with the text that each diagnostic underlines. */
export function faultsOf(document: object) {
  const text = stringify(document, { indent: true });
  const validation = validatePack(sourceFromText("test.pack.json", text), { language: FORMULA_LANGUAGE });
  return validation.value.diagnostics.map(({ code, message, hint, location: { line, column, end } }) => ({
    code: code.replace("JPS-SEMANTIC-FACTS-", ""),
    at: text.split("\n")[line - 1].slice(column - 1, end.line === line ? end.column - 1 : undefined),
    text: `${message} (${hint})`,
  }));
}
