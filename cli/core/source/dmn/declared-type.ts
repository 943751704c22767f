import type { Type } from "../../formula/type.ts";
import { builtInType, DEEPEST_TYPE } from "./inputs.ts";
import type { ItemType, Model } from "./model.ts";

function fitsItem(type: Type, item: ItemType, types: Model["types"], depth: number): boolean {
  if (type.kind === "null" || depth > DEEPEST_TYPE) return true;
  if (item.isCollection) {
    return type.kind === "list" && fitsItem(type.item, { ...item, isCollection: false }, types, depth + 1);
  }
  if (item.components.size === 0) return fitsTypeRef(type, item.typeRef, types, depth + 1);
  return [...item.components].every(([name, component]) => {
    const member = type.kind === "record" ? type.members.get(name) : undefined;
    return member !== undefined && fitsItem(member, component, types, depth + 1);
  });
}

/** DMN turns a value of another type than the declared one into null, or wraps it in a list, or unwraps it. */
export function fitsTypeRef(type: Type, typeRef: string | undefined, types: Model["types"], depth = 0): boolean {
  const defined = types.get(typeRef ?? "");
  if (defined) return fitsItem(type, defined, types, depth);
  const declared = builtInType(typeRef, types);
  if (declared === undefined || type.kind === "null") return true;
  return type.kind === (declared === "integer" || declared === "decimal" ? "number" : declared);
}
