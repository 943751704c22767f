import { didYouMean } from "../diagnostic/nearest.ts";
import { quote } from "../diagnostic/text.ts";
import { ExactNumber } from "../json/exact-number.ts";
import { arrayIndex, pointerTo, tokensOf } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import { isArray, isObject, type Json } from "../json/value.ts";
import { Decimal } from "./decimal.ts";
import type { ExtensionFault, RuleRead } from "./extension.ts";
import { CalendarDate, DateTime, Duration } from "./time.ts";
import { type Type, typeInWords } from "./type.ts";

const NULL_HINT = "`null` is a missing value, which no rule can test: write a formula such as `x = null`";
const MOST_HINTED = 100;

/** The type at a pointer into the prepared facts, or else what to tell the author. */
function typeAt(root: Type, path: string): Type | { readonly hint: string | undefined } {
  const tokens = tokensOf(path);
  let type = root;
  for (const [index, token] of tokens.entries()) {
    if (type.kind === "list" && arrayIndex(token) >= 0) type = type.item;
    else if (type.kind === "list") return { hint: "read a list's items in a formula, with `some`, `every` or `sum`" };
    else if (type.kind !== "record") return { hint: `${quote(pointerTo(tokens.slice(0, index)))} has no members` };
    else if (type.members.has(token)) type = type.members.get(token) as Type;
    else return { hint: didYouMean(token, type.members.keys()) };
  }
  return tokens.length > 0 ? type : { hint: undefined };
}

function parserFor({ kind }: Type): ((text: string) => object | undefined) | undefined {
  if (kind === "number") return Decimal.parse;
  if (kind === "date") return CalendarDate.parse;
  if (kind === "date-time") return DateTime.parse;
  return kind === "duration" ? Duration.parse : undefined;
}

/** Whether a prepared value of this type could equal the operand. */
function canEqual(type: Type, operand: Json): boolean {
  switch (type.kind) {
    case "null":
    case "any":
      return operand !== null;
    case "text":
      return typeof operand === "string";
    case "boolean":
      return typeof operand === "boolean";
    case "list":
      return isArray(operand) && operand.every((item) => canEqual(type.item, item));
    case "record":
      if (!isObject(operand) || Object.keys(operand).length !== type.members.size) return false;
      return [...type.members].every(
        ([name, own]) => Object.hasOwn(operand, name) && canEqual(own, operand[name] ?? null),
      );
    case "number":
    case "date":
    case "date-time":
    case "duration":
      return typeof operand === "string" && parserFor(type)?.(operand)?.toString() === operand;
  }
}

function respelling(type: Type, operand: Json): string | undefined {
  if (operand === null) return NULL_HINT;
  if (isArray(operand) || isObject(operand)) return "inside it too, a number is its shortest decimal string";
  const text = operand instanceof ExactNumber ? operand.text : String(operand);
  if (type.kind === "boolean") return "write true or false, unquoted";
  const spelt = type.kind === "text" ? text : parserFor(type)?.(text)?.toString();
  return spelt === undefined ? undefined : `write ${showValue(spelt)}`;
}

function faultsOf({ pointer, path, isOrdered, operands }: RuleRead, root: Type): ExtensionFault[] {
  const type = typeAt(root, path);
  if (!("kind" in type)) {
    const message = `${quote(path)} is neither an input nor a formula`;
    return [{ code: "POINTER", pointer: `${pointer}/path`, message, hint: type.hint ?? "declare it in `inputs`" }];
  }
  if (isOrdered) {
    if (type.kind === "number" || type.kind === "null") return [];
    const message = `a rule can order only numbers, and ${quote(path)} is ${typeInWords(type)}`;
    return [{ code: "OPERAND", pointer: `${pointer}/operator`, message, hint: "compare it in a formula" }];
  }
  return operands
    .filter(({ value }) => !canEqual(type, value))
    .map(({ pointer: place, value }) => ({
      code: "OPERAND",
      pointer: place,
      message: `${quote(path)} is ${typeInWords(type)}, which in the prepared facts never equals ${showValue(value)}`,
      hint: respelling(type, value),
    }));
}

/** With a part missing, the whole must be left out of the prepared facts, and the other parts would go with it. */
function overlapOf({ pointer, path }: RuleRead, paths: ReadonlySet<string>): ExtensionFault[] {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
    const whole = path.slice(0, end);
    if (!paths.has(whole)) continue;
    const message = `rules read both ${quote(whole)} and its part ${quote(path)}`;
    return [{ code: "POINTER", pointer: `${pointer}/path`, message, hint: "compare the whole in a formula" }];
  }
  return [];
}

/** Every comparison must read an input or a formula, and be able to match it. `root` is the prepared facts' type. */
export function ruleFaults(reads: readonly RuleRead[], root: Type): ExtensionFault[] {
  const paths = new Set(reads.map(({ path }) => path));
  const faults: ExtensionFault[] = [];
  for (const read of reads) {
    const own = faultsOf(read, root);
    faults.push(...(own.length > 0 ? own : overlapOf(read, paths)));
    if (faults.length > MOST_HINTED) break;
  }
  return faults;
}
