// Tests a decision's outputs against those that a row expects.
import { choiceHint } from "../diagnostic/nearest.ts";
import { quote } from "../diagnostic/text.ts";
import type { Type } from "../formula/type.ts";
import { isDecimal } from "../json/decimal.ts";
import { numberKey } from "../json/exact-number.ts";
import { showValue, stringify } from "../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject, member, typeOf } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";

/** Not imported, so that a run on plain packs loads nothing of the formula language. */
const ANY: Type = { kind: "any" };

const MOST_SHOWN = 5;

function numberKeyOf(value: Json): string | undefined {
  if (isDecimal(value)) return numberKey(value);
  return typeOf(value) === "number" ? numberKey(stringify(value)) : undefined;
}

const DATE_TIME = /^([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8})(?:\.([0-9]+))?(Z|[-+][0-9]{2}:[0-9]{2})$/i;

function instantKeyOf(value: Json): string | undefined {
  const [, local, fraction = "", offset] = (typeof value === "string" && DATE_TIME.exec(value)) || [];
  const milliseconds = Date.parse(`${local}${offset}`.toUpperCase());
  return Number.isNaN(milliseconds) ? undefined : `${milliseconds} ${fraction.replace(/0+$/, "")}`;
}

/** Numbers match by value and date-times by instant. The type says which those are, since both come as text. */
function isSameValue(expected: Json, actual: Json, type: Type): boolean {
  if (isArray(expected) && isArray(actual)) {
    const item = type.kind === "list" ? type.item : ANY;
    return (
      expected.length === actual.length && expected.every((each, at) => isSameValue(each, actual[at] ?? null, item))
    );
  }
  if (isObject(expected) && isObject(actual)) {
    return [...Object.keys(expected), ...Object.keys(actual)].every((name) => {
      const inner = (type.kind === "record" && type.members.get(name)) || ANY;
      return isSameValue(member(expected, name) ?? null, member(actual, name) ?? null, inner);
    });
  }
  const keyOf = type.kind === "date-time" ? instantKeyOf : ["number", "any"].includes(type.kind) && numberKeyOf;
  const key = keyOf ? keyOf(expected) : undefined;
  return keyOf && key !== undefined ? key === keyOf(actual) : expected === actual;
}

/** A number reads better without the quotes that it travels in. */
function shown(value: Json, { kind }: Type): string {
  return kind === "number" && isDecimal(value) ? showValue(value).replaceAll('"', "") : showValue(value);
}

/** How the outputs of an outcome depart from those that were expected. */
export function outputsFault(pack: Pack, expected: JsonObject, actual: JsonObject = {}): string | undefined {
  const declared = pack.facts?.outputs ?? [];
  const faults = Object.entries(expected).flatMap(([name, value]) => {
    const type = declared.find((output) => output.name === name)?.type;
    if (type === undefined) {
      const names = declared.map((output) => output.name);
      return `the pack has no output ${quote(name)}${names.length > 0 ? ` (${choiceHint(name, names)})` : ""}`;
    }
    const got = member(actual, name) ?? null;
    if (isSameValue(value, got, type)) return [];
    return `expected the output ${quote(name)} to be ${shown(value, type)}, got ${shown(got, type)}`;
  });
  const more = faults.length > MOST_SHOWN ? [`and ${faults.length - MOST_SHOWN} more`] : [];
  return [...faults.slice(0, MOST_SHOWN), ...more].join("; ") || undefined;
}
