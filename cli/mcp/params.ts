import * as v from "valibot";
import { describeIssue, keyed } from "../core/json/shape.ts";
import { type Inbound, RPC } from "../protocol/jsonrpc/message.ts";

const NAMED = { name: v.string() };
const PAGED = v.object({ cursor: v.optional(v.pipe(v.string(), v.empty("is not one that this server gave"))) });

/** The SDK checks these too, but answers with a dump of its validator's issues. */
const SHAPES = new Map<string, v.GenericSchema>([
  ["tools/call", v.object(NAMED)],
  ["prompts/get", v.object({ ...NAMED, arguments: v.optional(keyed(v.string(), v.string())) })],
  ["resources/read", v.object({ uri: v.string() })],
  ...["tools", "prompts", "resources", "resources/templates"].map((kind) => [`${kind}/list`, PAGED] as const),
]);

/** Clients written by hand for the Go runtime leave these out. */
const HANDSHAKE = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "", version: "" } };

/** A request as the SDK will take it, with null read as absent, or else what is wrong with its `params`. */
export function withCheckedParams(inbound: Inbound): Inbound {
  if (inbound.kind !== "request") return inbound;
  const given = Object.fromEntries(Object.entries(inbound.params ?? {}).filter(([, value]) => value !== null));
  const shape = SHAPES.get(inbound.method);
  const issue = shape && v.safeParse(shape, given, { abortEarly: true }).issues?.[0];
  if (issue)
    return { kind: "fault", id: inbound.id, code: RPC.params, message: describeIssue(issue, "params").message };
  return { ...inbound, params: inbound.method === "initialize" ? { ...HANDSHAKE, ...given } : given };
}
