import {
  type AuthInfo,
  createMcpHandler,
  isLegacyRequest,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import { describeSize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { type Json, member, textMember } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { type Call, type Id, RPC, readMessage } from "../../protocol/jsonrpc/message.ts";
import { CANCELLED } from "../../protocol/jsonrpc/transport.ts";
import type { Caller } from "../judge/facts.ts";
import { messagesOf } from "../limits.ts";
import type { Governor } from "../serve/governor.ts";
import { mcpServer, type Origin } from "../serve/mcp-server.ts";
import { findTool } from "../tools/catalog.ts";
import { headerMatches, headerText, paramHeaders } from "../tools/param-headers.ts";
import { Sessions } from "./sessions.ts";

const HEADER_MISMATCH = -32020;
const NO_SESSION = -32001;
/** The member of `params` that `Mcp-Name` repeats. */
const NAMED_BY = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

export function rpcError(status: number, code: number, message: string, id: Id | null = null): Response {
  const headers = { "content-type": "application/json" };
  return new Response(stringify({ jsonrpc: "2.0", id, error: { code, message } }), { status, headers });
}

export interface Endpoint {
  /** `body` is that of a POST, and undefined if it was too long. */
  answer(request: Request, body: Uint8Array | undefined, caller: Caller): Promise<Response>;
  close(): Promise<void>;
}

/** A proxy in front may act on these headers, so they must say what the body says, in either revision. */
function headerProblem({ setup }: Governor, headers: Headers, call: Call, caller: Caller): string | undefined {
  const { method, params, arguments: given } = call;
  const named = NAMED_BY.get(method);
  const mirrored: [string, Json | undefined][] = [["mcp-method", method]];
  if (named) mirrored.push(["mcp-name", member(params, named)]);
  if (method === "tools/call" && !(given instanceof Flawed)) {
    const tool = findTool(setup, textMember(params, "name"), caller);
    mirrored.push(...paramHeaders(tool?.definition?.inputSchema, given));
  }
  // Only a request of 2026-07-28 names its revision in its body, and only there are the headers required.
  const required = member(params?._meta, PROTOCOL_VERSION_META_KEY) !== undefined;
  for (const [header, value] of mirrored) {
    const sent = headers.get(header);
    if (sent !== null && !headerMatches(sent, value)) return `the header ${header} contradicts the body`;
    if (sent === null && required && header.startsWith("mcp-param-") && headerText(value) !== undefined)
      return `the header ${header} is missing`;
  }
  return undefined;
}

/** MCP over Streamable HTTP, for callers who are already known. */
export function mcpEndpoint(governor: Governor): Endpoint {
  const origins = new WeakMap<AuthInfo, ReturnType<Origin>>();
  const origin: Origin = ({ http }) => http?.authInfo && origins.get(http.authInfo);
  const modern = createMcpHandler(() => mcpServer(governor, origin), { legacy: "reject" });
  const sessions = new Sessions();
  governor.listeners.add(() => {
    modern.notify.toolsChanged();
    sessions.announce();
  });

  async function route(request: Request, caller: Caller, call?: Call, id?: Id): Promise<Response> {
    // The SDK is never given the token, so it has no way to travel further.
    const authInfo: AuthInfo = { token: "", clientId: "", scopes: [] };
    origins.set(authInfo, { caller, arguments: call?.arguments });
    const parsedBody = call && JSON.parse(stringify({ jsonrpc: "2.0", id, method: call.method, params: call.params }));
    const options = { authInfo, parsedBody };
    if (!(await isLegacyRequest(request, parsedBody))) return modern.fetch(request, options);
    if (call?.method === "initialize")
      return (await sessions.begin(mcpServer(governor, origin), caller.subject)).handleRequest(request, options);
    const session = request.headers.get("mcp-session-id");
    if (session === null && !call) return new Response(null, { status: 405, headers: { allow: "POST" } });
    if (session === null) return rpcError(400, RPC.request, "send `initialize` first, and then its Mcp-Session-Id", id);
    const transport = sessions.find(session, caller.subject);
    if (!transport) return rpcError(404, NO_SESSION, "there is no such session", id);
    const response = await transport.handleRequest(request, options);
    // A cancelled request is never answered, so its stream would stay open.
    if (call?.method === CANCELLED) transport.closeSSEStream(parsedBody.params?.requestId);
    return response;
  }

  return {
    async answer(request, body, caller) {
      if (request.method !== "POST") return route(request, caller);
      const { maxMessageBytes } = governor.setup.config;
      if (!body) return rpcError(413, RPC.request, `the message is longer than ${describeSize(maxMessageBytes)}`);
      const inbound = readMessage(body, messagesOf(maxMessageBytes));
      if (inbound?.kind === "fault") return rpcError(400, inbound.code, inbound.message, inbound.id);
      if (!inbound || inbound.kind === "response") return rpcError(400, RPC.request, "the body holds no request");
      const id = inbound.kind === "request" ? inbound.id : undefined;
      if (inbound.arguments instanceof Flawed) return rpcError(400, RPC.params, inbound.arguments.problem, id);
      const problem = headerProblem(governor, request.headers, inbound, caller);
      if (problem) return rpcError(400, HEADER_MISMATCH, problem, id);
      return route(request, caller, inbound, id);
    },
    async close() {
      await Promise.all([modern.close(), sessions.close()]);
    },
  };
}
