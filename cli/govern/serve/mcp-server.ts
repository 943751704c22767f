import {
  type CallToolResult,
  type JSONRPCRequest,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isObject, type Json, member } from "../../core/json/value.ts";
import type { Flawed } from "../../protocol/jsonrpc/members.ts";
import { TOOL } from "../../workspace/members.ts";
import type { Caller } from "../judge/facts.ts";
import { isNumber } from "../judge/numbers.ts";
import { jsonSchemaValidator } from "../judge/schema.ts";
import { verbatim } from "../tools/exact.ts";
import type { Governor } from "./governor.ts";

const INSTRUCTIONS =
  "A policy judges every call. HOLD means that a person must approve it first: tell them the hold's id, then repeat the identical call. VOID means that the call is not allowed, and no approval helps.";

/** What the transport knows of a request, and the SDK would not keep. Undefined once it is cancelled. */
export type Origin = (
  context: ServerContext,
) => { readonly caller: Caller; readonly arguments: Json | Flawed | undefined } | undefined;

async function callTool(
  server: Server,
  governor: Governor,
  origin: Origin,
  { params }: JSONRPCRequest,
  context: ServerContext,
): Promise<Result> {
  const { signal, notify, _meta: meta } = context.mcpReq;
  const [name, from, progressToken] = [params?.name, origin(context), meta?.progressToken];
  if (typeof name !== "string") throw new ProtocolError(ProtocolErrorCode.InvalidParams, "`name` must be a string");
  if (!from) throw new ProtocolError(ProtocolErrorCode.InvalidRequest, "the request was cancelled");
  const relay = (progress: object): void =>
    void notify({ method: "notifications/progress", params: { ...progress, progressToken } }).catch(() => {});
  const reply = await governor.call({
    name,
    arguments: from.arguments === undefined ? {} : from.arguments,
    caller: from.caller,
    signal,
    onProgress: progressToken === undefined ? undefined : relay,
  });
  if ("error" in reply) throw new ProtocolError(reply.error.code, reply.error.message, verbatim(reply.error.data));
  const { structuredContent: structured } = reply.result;
  const schema = governor.setup.tools.get(name)?.definition?.outputSchema;
  const result = verbatim(reply.result) as CallToolResult;
  // 2025-11-25 allows only an object as structured output, so the SDK wraps any other, and its schema too.
  const plain =
    structured === undefined || (isObject(structured) && (schema === undefined || member(schema, "type") === "object"));
  if (plain || context.mcpReq.envelope) return result;
  const wrapped = isNumber(structured) ? {} : (schema as Record<string, unknown> | undefined);
  return server.projectCallToolResult(result, wrapped);
}

/** One instance of the SDK's server. It has no side effects, since the SDK may make several for one connection. */
export function mcpServer(governor: Governor, origin: Origin): Server {
  const options = { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS, jsonSchemaValidator };
  const server = new Server(TOOL, options);
  // The SDK rebuilds what a registered handler returns, and would drop whatever it does not know.
  server.fallbackRequestHandler = async (request, context) => {
    if (request.method === "tools/call") return callTool(server, governor, origin, request, context);
    if (request.method === "tools/list") return { tools: verbatim(await governor.list(origin(context)?.caller)) };
    throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
  };
  return server;
}
