import type { Location } from "../diagnostic/diagnostic.ts";
import type { Span } from "../formula/syntax.ts";
import { tokensOf } from "../json/pointer.ts";
import { type Json, type JsonObject, member, setMember } from "../json/value.ts";
import type { Written } from "./written.ts";

type Members = Readonly<Record<string, Written | undefined>> | readonly (Written | undefined)[];

/** Builds the parts of a generated document, and remembers what the author wrote for each. */
export class Places {
  private readonly wholes = new Map<object, Written>();
  private readonly values = new Map<object, Members>();
  private readonly names = new Map<object, Members>();

  /** `members` says where single members came from. The others count as standing at `at`. */
  of<T extends object>(part: T, at: Written | undefined, members?: Members): T {
    if (at) this.wholes.set(part, at);
    if (members) this.values.set(part, members);
    return part;
  }

  texts(items: readonly Written[]): string[] {
    const texts = items.map(({ text }) => text);
    return this.of(texts, undefined, items);
  }

  /** An object whose names the author chose. */
  named(entries: readonly (readonly [name: Written, value: Json, at: Written])[]): JsonObject {
    const object: Record<string, Json> = {};
    const names: Record<string, Written> = {};
    const values: Record<string, Written> = {};
    for (const [name, value, at] of entries) {
      setMember(object, name.text, value);
      setMember(names, name.text, name);
      setMember(values, name.text, at);
    }
    this.names.set(object, names);
    return this.of(object, undefined, values);
  }

  /** What the author wrote for the value at `pointer`, or for the nearest value around it. */
  find(root: Json, pointer: string, isName = false): Written | undefined {
    let found: Written | undefined;
    let value: Json | undefined = root;
    const tokens = tokensOf(pointer);
    for (const [depth, token] of tokens.entries()) {
      if (typeof value !== "object" || value === null) break;
      const members = (isName && depth === tokens.length - 1 && this.names.get(value)) || this.values.get(value);
      const own = members && Object.hasOwn(members, token) ? (members as Record<string, Written>)[token] : undefined;
      value = Array.isArray(value) ? value[Number(token)] : member(value, token);
      found = own ?? (typeof value === "object" && value !== null ? this.wholes.get(value) : undefined) ?? found;
    }
    return found;
  }
}

export function locateIn(written: Written, part?: "name" | "value" | Span): Location {
  return typeof part === "object" && part.end <= written.text.length
    ? written.locate(part.start, part.end)
    : written.locate();
}
