// The facts of a call, declared as a pack's `jpack.facts` would declare its inputs.
import type { InputType } from "../../core/formula/extension.ts";
import { isArray, isObject, type Json, member } from "../../core/json/value.ts";

export type Declaration = readonly [name: string, type: InputType];

/** Those that every tool has in one shape. */
export const COMMON_FACTS: readonly Declaration[] = [
  ["tool", "text"],
  ["tier", "text"],
  ["approved", "boolean"],
  ["now", "date-time"],
  ["paths[]", "text"],
  ["commands[].program", "text"],
  ["commands[].words[]", "text"],
  ["caller.subject", "text"],
  ["caller.authority", "text"],
];

const SCALARS: ReadonlyMap<Json | undefined, InputType> = new Map([
  ["string", "text"],
  ["boolean", "boolean"],
  ["integer", "decimal"],
  ["number", "decimal"],
]);

/** A dotted name cannot spell the others. */
const SPELLABLE = /^[^.[\]\s]+$/;

/** The one type that a JSON Schema allows besides null, if it says so plainly. */
function plainType(schema: Json | undefined): Json | undefined {
  const type = member(schema, "type");
  const types = (isArray(type) ? type : [type]).filter((one) => one !== "null");
  return types.length === 1 ? types[0] : undefined;
}

/** The values below `name` whose type the schema gives. */
export function declarationsIn(schema: Json | undefined, name: string): Declaration[] {
  const type = plainType(schema);
  const scalar = SCALARS.get(type);
  if (scalar) return [[name, scalar]];
  if (type === "array") return declarationsIn(member(schema, "items"), `${name}[]`);
  const properties = member(schema, "properties");
  return Object.entries(isObject(properties) ? properties : {})
    .filter(([key]) => SPELLABLE.test(key))
    .flatMap(([key, part]) => declarationsIn(part, `${name}.${key}`));
}
