import type { JsonSchemaType, JsonSchemaValidator } from "@modelcontextprotocol/client";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import type { Failure } from "../../core/diagnostic/result.ts";
import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";
import { ExactNumber } from "../../core/json/exact-number.ts";
import { showValue, stringify } from "../../core/json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { causeOf, deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { adapted } from "./dialect.ts";
import { namesFault } from "./names.ts";
import { beyond, decimalOf, mapExact, nearest, numbersIn } from "./numbers.ts";

/** It interprets schemas, so it works where code cannot be made from strings, and it never fetches a `$ref`. */
export const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();

const validators = new WeakMap<JsonObject, JsonSchemaValidator<unknown>>();

function validatorFor(definition: JsonObject): JsonSchemaValidator<unknown> {
  const validator =
    validators.get(definition) ??
    jsonSchemaValidator.getValidator(mapExact(adapted(definition.inputSchema ?? null), nearest) as JsonSchemaType);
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

/** For `uniqueItems` the validator compares every two items, and nothing else in the process runs meanwhile. */
function pairsIn(value: Json): number {
  const parts = isArray(value) || isObject(value) ? Object.values(value) : [];
  return parts.reduce<number>((sum, part) => sum + pairsIn(part), isArray(value) ? value.length ** 2 : 0);
}

export function argumentsFault(definition: JsonObject, given: JsonObject, open = false): Failure | undefined {
  const misnamed = namesFault(definition, given, open);
  if (misnamed) return misnamed;
  if (pairsIn(given) > LIMITS.uniqueItems ** 2 && stringify(definition.inputSchema).includes('"uniqueItems":true'))
    return deny("ARGUMENTS", `the arrays are too long to check for repeats: the limit is ${LIMITS.uniqueItems} items`);
  const numbers = numbersIn(given);
  const long = numbers.find((number) => decimalOf(number) === undefined);
  if (long !== undefined)
    return deny("ARGUMENTS", `the number ${showValue(long)} has more than ${LIMITS.numberDigits} digits written out`);
  const rounds = numbers.some((number) => number instanceof ExactNumber && number.plain === undefined);
  return schemaFault(definition, given, rounds);
}
