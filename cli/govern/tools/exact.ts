import { readJson } from "../../core/json/read.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { type Inbound, RPC } from "../../protocol/jsonrpc/message.ts";
import { mapExact } from "../judge/numbers.ts";
import { STORED } from "../limits.ts";

// The SDK rounds numbers and drops members that it does not know. So it checks a rounded copy of each answer, and
// the answer itself travels through it as text, in a member that we always overwrite.
const EXACT = "jpack/exact";

const json = JSON as typeof JSON & { rawJSON: (text: string) => unknown };

/** A copy that `JSON.stringify`, which the SDK's transports call, writes with every number as it was. */
export function verbatim<T extends Json | undefined>(value: T): T {
  return mapExact(value, ({ text }) => json.rawJSON(text)) as T;
}

export function rounded(value: Json | undefined): JsonObject {
  return isObject(value) ? JSON.parse(stringify(value)) : {};
}

/** Stands in for an answer that cannot be had, so that its request is not left waiting. */
export function unread(id: Json, cause: string): Inbound {
  const error = { code: RPC.internal, message: cause };
  return { kind: "response", message: { jsonrpc: "2.0", id, error } };
}

/** What the SDK's client is given for a server's message. Output that is no message is passed over. */
export function forClient(inbound: Inbound): Inbound | undefined {
  if (inbound.kind === "fault")
    return inbound.id === null ? undefined : unread(inbound.id, `its answer was refused: ${inbound.message}`);
  if (inbound.kind !== "response") return { ...inbound, params: inbound.params && rounded(inbound.params) };
  const { id = null, result, error } = inbound.message;
  if (isObject(result))
    return { ...inbound, message: { jsonrpc: "2.0", id, result: { ...rounded(result), [EXACT]: stringify(result) } } };
  const code = member(error, "code");
  const message = member(error, "message");
  if (typeof code !== "number" || !Number.isSafeInteger(code) || typeof message !== "string")
    return unread(id, "its answer is neither a result nor an error");
  const data = { ...rounded(member(error, "data")), [EXACT]: stringify(error) };
  return { ...inbound, message: { jsonrpc: "2.0", id, error: { code, message, data } } };
}

/** The result or error as the server wrote it, given the SDK's result or its error's `data`. */
export function exactOf(carrier: unknown): JsonObject | undefined {
  const text = isObject(carrier) ? carrier[EXACT] : undefined;
  const read = typeof text === "string" ? readJson({ name: "", bytes: Buffer.from(text) }, STORED) : undefined;
  return read?.ok && isObject(read.value) ? read.value : undefined;
}
