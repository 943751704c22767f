import { type AuthInfo, createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { describeSize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { textMember } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { type Call, type Id, RPC, readMessage } from "../../protocol/jsonrpc/message.ts";
import { CANCELLED } from "../../protocol/jsonrpc/transport.ts";
import type { Caller } from "../judge/facts.ts";
import { LIMITS, MESSAGES } from "../limits.ts";
import type { Governor } from "../serve/governor.ts";
import { mcpServer, type Origin } from "../serve/mcp-server.ts";
import { decodeHeader, paramHeaders } from "../tools/param-headers.ts";
import { Sessions } from "./sessions.ts";

const [HEADER_MISMATCH, NO_SESSION] = [-32020, -32001];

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
function contradiction(
  { setup }: Governor,
  headers: Headers,
  { method, params, arguments: given }: Call,
): string | undefined {
  const name = textMember(params, "name");
  const schema = setup.tools.get(name)?.definition?.inputSchema;
  const mirrored =
    method === "tools/call" && !(given instanceof Flawed) ? [["mcp-name", name], ...paramHeaders(schema, given)] : [];
  return [["mcp-method", method], ...mirrored].find(([header = "", value]) => {
    const sent = headers.get(header);
    return sent !== null && decodeHeader(sent) !== value;
  })?.[0];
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
      if (!body) return rpcError(413, RPC.request, `the message is longer than ${describeSize(LIMITS.messageBytes)}`);
      const inbound = readMessage(body, MESSAGES);
      if (inbound?.kind === "fault") return rpcError(400, inbound.code, inbound.message, inbound.id);
      if (!inbound || inbound.kind === "response") return rpcError(400, RPC.request, "the body holds no request");
      const id = inbound.kind === "request" ? inbound.id : undefined;
      if (inbound.arguments instanceof Flawed) return rpcError(400, RPC.params, inbound.arguments.problem, id);
      const header = contradiction(governor, request.headers, inbound);
      if (header) return rpcError(400, HEADER_MISMATCH, `the header ${header} contradicts the body`, id);
      return route(request, caller, inbound, id);
    },
    async close() {
      await Promise.all([modern.close(), sessions.close()]);
    },
  };
}
