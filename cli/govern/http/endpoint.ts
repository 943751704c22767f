import {
  type AuthInfo,
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
} from "@modelcontextprotocol/server";
import { describeSize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { type Json, member, textMember } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { type Call, type Id, RPC, readMessage } from "../../protocol/jsonrpc/message.ts";
import { CANCELLED, isSubscription } from "../../protocol/jsonrpc/transport.ts";
import type { Caller } from "../judge/facts.ts";
import { LIMITS, messagesOf } from "../limits.ts";
import type { Governor } from "../serve/governor.ts";
import { ClientSession, isServed, type Receipts, type Received } from "../serve/mcp-server.ts";
import type { Session } from "../serve/relay.ts";
import { findTool } from "../tools/catalog.ts";
import type { Message } from "../tools/dispatch.ts";
import { rounded } from "../tools/exact.ts";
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

/** The SDK's handler of 2026-07-28 takes notices as events. */
function publish({ notify }: McpHttpHandler, { method, params }: Message): void {
  if (method === "notifications/tools/list_changed") notify.toolsChanged();
  if (method === "notifications/prompts/list_changed") notify.promptsChanged();
  if (method === "notifications/resources/list_changed") notify.resourcesChanged();
  if (method === "notifications/resources/updated") notify.resourceUpdated(textMember(params, "uri"));
}

/** MCP over Streamable HTTP, for callers who are already known. */
export function mcpEndpoint(governor: Governor): Endpoint {
  const { relay } = governor;
  const received = new WeakMap<AuthInfo, Received>();
  const receipts: Receipts = ({ http }) => http?.authInfo && received.get(http.authInfo);
  const sessions = new Sessions(relay);
  /** Each `subscriptions/listen` has a handler of its own, so that it hears only what is meant for its caller. */
  const listeners = new Map<McpHttpHandler, string | null>();

  function modernHandler(): McpHttpHandler {
    return createMcpHandler(
      ({ authInfo }) => {
        const request = authInfo && received.get(authInfo);
        if (!request) throw new Error("a request reached the SDK without its caller");
        const { server } = new ClientSession(governor, request.caller, receipts);
        // The status is 404 only if the SDK finds no handler.
        if (!isServed(governor, request.call.method)) server.fallbackRequestHandler = undefined;
        return server;
      },
      { legacy: "reject" },
    );
  }
  const modern = modernHandler();

  async function listen(request: Request, caller: Caller, call: Call, options: object, id?: Id): Promise<Response> {
    const { subject } = caller;
    if ([...listeners.values()].filter((other) => other === subject).length >= LIMITS.sessionsPerCaller)
      return rpcError(429, RPC.request, `this caller has ${LIMITS.sessionsPerCaller} subscription streams`, id);
    const handler = modernHandler();
    const session: Session = {
      caller,
      subject,
      capabilities: {},
      logLevel: undefined,
      ask: async () => ({ error: { code: RPC.method, message: "a subscription stream takes no requests" } }),
      notify: (notice) => publish(handler, notice),
    };
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    if (request.signal.aborted) end();
    request.signal.addEventListener("abort", () => end());
    listeners.set(handler, subject);
    relay.join(session);
    void ended.then(() => {
      listeners.delete(handler);
      relay.leave(session);
    });
    await relay.listen(session, call.params, ended);
    const response = await handler.fetch(request, options);
    if (!response.body) end();
    return new Response(response.body?.pipeThrough(new TransformStream({ flush: () => end() })), response);
  }

  /** `message` is the body of a POST, and `call` what it asks if it is no response. */
  async function route(request: Request, caller: Caller, message?: object, call?: Call, id?: Id): Promise<Response> {
    // The SDK is never given the token, so it has no way to travel further.
    const authInfo: AuthInfo = { token: "", clientId: "", scopes: [] };
    const options = { authInfo, parsedBody: message };
    const { headers } = request;
    if (!(await isLegacyRequest(request, message))) {
      if (call) received.set(authInfo, { caller, call, sessionId: undefined, headers });
      return call && isSubscription(call) ? listen(request, caller, call, options, id) : modern.fetch(request, options);
    }
    if (call?.method === "initialize")
      return (await sessions.begin(new ClientSession(governor, caller, receipts))).handleRequest(request, options);
    const sessionId = headers.get("mcp-session-id");
    if (sessionId === null && !message) return new Response(null, { status: 405, headers: { allow: "POST" } });
    if (sessionId === null)
      return rpcError(400, RPC.request, "send `initialize` first, and then its Mcp-Session-Id", id);
    const transport = sessions.find(sessionId, caller.subject);
    if (!transport) return rpcError(404, NO_SESSION, "there is no such session", id);
    if (call) received.set(authInfo, { caller, call, sessionId, headers });
    const response = await transport.handleRequest(request, options);
    // A cancelled request is never answered, so its stream would stay open.
    if (call?.method === CANCELLED) transport.closeSSEStream(rounded(call.params).requestId as RequestId);
    return response;
  }

  return {
    async answer(request, body, caller) {
      if (request.method !== "POST") return route(request, caller);
      const { maxMessageBytes } = governor.setup.config;
      if (!body) return rpcError(413, RPC.request, `the message is longer than ${describeSize(maxMessageBytes)}`);
      const inbound = readMessage(body, { ...messagesOf(maxMessageBytes), responses: relay.asksClients });
      if (!inbound) return rpcError(400, RPC.request, "the body holds no request");
      if (inbound.kind === "fault") return rpcError(400, inbound.code, inbound.message, inbound.id);
      if (inbound.kind === "response") return route(request, caller, inbound.message);
      const id = inbound.kind === "request" ? inbound.id : undefined;
      if (inbound.arguments instanceof Flawed) return rpcError(400, RPC.params, inbound.arguments.problem, id);
      const problem = headerProblem(governor, request.headers, inbound, caller);
      if (problem) return rpcError(400, HEADER_MISMATCH, problem, id);
      const message = JSON.parse(stringify({ jsonrpc: "2.0", id, method: inbound.method, params: inbound.params }));
      return route(request, caller, message, inbound, id);
    },
    async close() {
      await Promise.all([modern, sessions, ...listeners.keys()].map((part) => part.close()));
    },
  };
}
