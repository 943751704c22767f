import { count } from "../../diagnostic/text.ts";
import { equalityKey } from "../../json/stringify.ts";
import { isArray, type Json, textMember } from "../../json/value.ts";
import { child, subject } from "../layer-faults.ts";
import { type Maximum, maximum } from "../profile.ts";
import { checkBound, type Shape, wrongType } from "./shape.ts";

export interface ListRules {
  readonly least?: number;
  /** The code for too few items. */
  readonly arity?: string;
  readonly most?: Maximum;
  readonly unique?: boolean;
}

function firstRepeat(items: readonly Json[], keyOf: (item: Json) => string): readonly [number, number] | undefined {
  const seen = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item);
    const earlier = seen.get(key);
    if (earlier !== undefined) return [earlier, index];
    seen.set(key, index);
  }
  return undefined;
}

/** Items with different ids differ, so a valid pack is never serialized. */
function equalItems(items: readonly Json[]): readonly [number, number] | undefined {
  const idOf = (item: Json): string => (typeof item === "string" ? item : textMember(item, "id"));
  return firstRepeat(items, idOf) && firstRepeat(items, equalityKey);
}

export function list(item: Shape, { least = 0, arity = "COLLECTION-ARITY", most, unique }: ListRules = {}): Shape {
  return {
    check(value, path, walk) {
      if (!isArray(value)) return wrongType("an array", value, path, walk, "put it in square brackets");
      if (value.length < least) {
        walk.faults.add(arity, path, () => ({ message: `${subject(path)} needs at least ${count(least, "item")}` }));
      }
      if (most) checkBound(value.length, { code: "MAXITEMS", maximum: most, unit: "items" }, path, walk);
      const repeat = unique && equalItems(value);
      if (repeat) {
        walk.faults.add("UNIQUE-ITEMS", path, () => ({
          message: `items ${repeat[0]} and ${repeat[1]} of ${subject(path)} are the same, counting from 0`,
          hint: "remove one of them",
        }));
      }
      for (let index = 0; index < value.length; index++) item.check(value[index] as Json, child(path, index), walk);
    },
    schema: (writer) => ({
      type: "array",
      items: item.schema(writer),
      ...(least > 0 && { minItems: least }),
      ...(most && { maxItems: maximum(most, writer.profile) }),
      ...(unique && { uniqueItems: true }),
    }),
  };
}
