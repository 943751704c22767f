import type { JsonSchemaType, JsonSchemaValidator } from "@modelcontextprotocol/client";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { didYouMean } from "../../diagnostic/nearest.ts";
import type { Failure } from "../../diagnostic/result.ts";
import { abbreviate, quote, sanitize } from "../../diagnostic/text.ts";
import { ExactNumber } from "../../json/exact-number.ts";
import { select } from "../../json/pointer.ts";
import { showValue } from "../../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../../json/value.ts";
import { causeOf, deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { beyond, decimalOf, mapExact, nearest, numbersIn } from "./numbers.ts";

/** It interprets schemas, so it works where code cannot be made from strings, and it never fetches a `$ref`. */
export const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();

const validators = new WeakMap<JsonObject, JsonSchemaValidator<unknown>>();

/** The top-level `properties`, also those that the schema brings in by composition or by a `$ref` into itself. */
export function declaredArguments({ inputSchema = null }: JsonObject): JsonObject {
  const schemas = new Set<Json | undefined>([inputSchema]);
  for (const schema of schemas) {
    const reference = textMember(schema, "$ref");
    if (reference.startsWith("#/")) schemas.add(select(inputSchema, reference.slice(1)));
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const parts = member(schema, keyword);
      for (const part of isArray(parts) ? parts : []) schemas.add(part);
    }
  }
  const lists = Array.from(schemas, (schema) => member(schema, "properties")).filter(isObject);
  return Object.fromEntries(lists.flatMap((properties) => Object.entries(properties)));
}

function validatorFor(definition: JsonObject): JsonSchemaValidator<unknown> {
  const validator =
    validators.get(definition) ??
    jsonSchemaValidator.getValidator(mapExact(definition.inputSchema, nearest) as JsonSchemaType);
  validators.set(definition, validator);
  return validator;
}

/** Among doubles this large there are no fractions, so only a small one can show that a number is not whole. */
function asFraction(number: ExactNumber): number {
  const lost = Number.isInteger(nearest(number)) && Number.isInteger(beyond(number)) && /e-/.test(number.key);
  return lost ? Math.sign(nearest(number)) * (2 ** 52 - 0.5) : nearest(number);
}

/** The validator knows only doubles, so a number that is none must be valid as each of its neighbours. */
function schemaFault(definition: JsonObject, given: JsonObject, rounds: boolean): Failure | undefined {
  try {
    for (const standIn of rounds ? [nearest, beyond, asFraction] : [nearest]) {
      const { valid, errorMessage = "" } = validatorFor(definition)(mapExact(given, standIn));
      if (valid) continue;
      const cause = errorMessage.replace(/#[^;]*does not match schema\.; /g, "").replace(/(^|; )#(?:: )?/g, "$1");
      return deny("ARGUMENTS", `the arguments do not fit the tool's schema: ${sanitize(abbreviate(cause, 400))}`);
    }
    return undefined;
  } catch (thrown) {
    const [cause = ""] = causeOf(thrown).split("\n");
    return deny("ARGUMENTS", `the tool's schema cannot be applied: ${sanitize(abbreviate(cause, 200))}`);
  }
}

export function argumentsFault(definition: JsonObject, given: JsonObject): Failure | undefined {
  const declared = declaredArguments(definition);
  const stray = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  if (stray !== undefined)
    return deny("ARGUMENTS", `the tool has no argument ${quote(stray)}`, didYouMean(stray, Object.keys(declared)));
  const numbers = numbersIn(given);
  const long = numbers.find((number) => decimalOf(number) === undefined);
  if (long !== undefined)
    return deny("ARGUMENTS", `the number ${showValue(long)} has more than ${LIMITS.numberDigits} digits written out`);
  const rounds = numbers.some((number) => number instanceof ExactNumber && number.plain === undefined);
  return schemaFault(definition, given, rounds);
}
