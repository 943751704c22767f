import { badArguments, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { describeSize, quotePath } from "../core/diagnostic/text.ts";
import { type Source, sourceFromText } from "../core/json/source.ts";
import type { TextOptions } from "./api.ts";

/** Unlike `instanceof`, this knows bytes from another realm, such as a test runner's sandbox. */
function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array";
}

/** A document that a caller handed over. Bytes are copied, since locations are looked up in them later. */
export function sourceOf(role: string, text: unknown, options: TextOptions | undefined, limit: number): Result<Source> {
  const name: unknown = options?.name ?? `<${role}>`;
  if (typeof name !== "string") return badArguments("the option `name` must be a string");
  if (typeof text !== "string" && !isBytes(text)) {
    return badArguments(`the ${role} must be a string or a Uint8Array`, "pass the file's content, unparsed");
  }
  const source = typeof text === "string" ? sourceFromText(name, text) : { name, bytes: new Uint8Array(text) };
  if (source.bytes.length <= limit) return ok(source);
  return refuse("RESOURCE-INPUT-BYTE-LIMIT", EXIT.io, `${quotePath(name)} is larger than ${describeSize(limit)}`);
}
