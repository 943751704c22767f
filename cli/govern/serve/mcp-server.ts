import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
  type Notification,
  ProtocolError,
  type RequestOptions,
  type Result,
  Server,
  type ServerCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as v from "valibot";
import { isObject, type Json, type JsonObject, member, textMember } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { RPC, type Call as RpcCall } from "../../protocol/jsonrpc/message.ts";
import { TOOL } from "../../workspace/members.ts";
import { causeOf } from "../denial.ts";
import type { Caller } from "../judge/facts.ts";
import { isNumber } from "../judge/numbers.ts";
import { jsonSchemaValidator } from "../judge/schema.ts";
import { LIMITS } from "../limits.ts";
import { digestOfJson } from "../setup/pins.ts";
import { isAsSevere, type Message, type Peer, type Reply, type Trace } from "../tools/dispatch.ts";
import { verbatim } from "../tools/exact.ts";
import type { Governor } from "./governor.ts";
import { Conversation } from "./input-rounds.ts";
import type { Relay, Requester, Session } from "./relay.ts";

const INSTRUCTIONS =
  "A policy judges every call. HOLD means that a person must approve it first: tell them the hold's id, then repeat the identical call. VOID means that the call is not allowed, and no approval helps.";

/** The requests that may be answered with `input_required`. */
const MAY_NEED_INPUT = ["tools/call", "prompts/get", "resources/read"];
/** W3C Trace Context, in which an id of zeros is invalid. */
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;
const TRACESTATE = /^[ -~]{1,512}$/;
const Anything = v.unknown();

/** What the transport knows of a request, and the SDK would not keep. */
export interface Received {
  readonly caller: Caller;
  readonly call: RpcCall;
  /** Absent over HTTP under 2026-07-28, which has no sessions. */
  readonly sessionId: string | undefined;
  readonly headers?: Headers;
}

/** Undefined once the request is cancelled. */
export type Receipts = (context: ServerContext) => Received | undefined;

type Send = (request: Message, schema: typeof Anything, options: RequestOptions) => Promise<unknown>;

function capabilitiesOf(relay: Relay): ServerCapabilities {
  return {
    tools: { listChanged: true },
    ...(relay.exposes("resources") && { resources: { listChanged: true, subscribe: true } }),
    ...(relay.exposes("prompts") && { prompts: { listChanged: true } }),
    ...(relay.exposes("completions") && { completions: {} }),
    ...(relay.exposes("logging") && { logging: {} }),
  };
}

function traceOf({ call, headers }: Received): Trace | undefined {
  const meta = call.params?._meta;
  const inBody = member(meta, "traceparent") !== undefined;
  const read = (name: string): string => (inBody ? textMember(meta, name) : (headers?.get(name) ?? ""));
  const traceparent = read("traceparent");
  const tracestate = read("tracestate");
  if (!TRACEPARENT.test(traceparent)) return undefined;
  return TRACESTATE.test(tracestate) ? { traceparent, tracestate } : { traceparent };
}

/** The call that asks has its own time limit, and ends the question through `signal`. */
async function askClient(send: Send, request: Message, signal: AbortSignal): Promise<Reply> {
  try {
    const result = await send(request, Anything, { signal, timeout: LIMITS.requestStateMs });
    if (isObject(result)) return { result };
    return { error: { code: RPC.internal, message: "the client's answer is malformed" } };
  } catch (thrown) {
    const { code, data } = thrown instanceof ProtocolError ? thrown : { code: RPC.internal, data: undefined };
    return { error: { code, message: causeOf(thrown), data: data as Json | undefined } };
  }
}

function deliver(send: (notice: Notification) => Promise<void>, notice: Message, logLevel: string | undefined): void {
  if (notice.method === "notifications/message" && !isAsSevere(textMember(notice.params, "level"), logLevel)) return;
  // A client that has gone needs no notice.
  void send(notice as Notification).catch(() => {});
}

function resultOf(reply: Reply): Result {
  if ("error" in reply) throw new ProtocolError(reply.error.code, reply.error.message, verbatim(reply.error.data));
  return verbatim(reply.result);
}

/** The governor as one client sees it. Making one has no side effects, since the SDK may make several for a client. */
export class ClientSession implements Session {
  readonly server: Server;
  readonly subject: string | null;
  /** As of the client's latest token. */
  caller: Caller;
  logLevel: string | undefined;
  private readonly governor: Governor;
  private readonly receipts: Receipts;

  constructor(governor: Governor, caller: Caller, receipts: Receipts) {
    const { relay } = governor;
    const capabilities = capabilitiesOf(relay);
    const server = new Server(TOOL, { capabilities, instructions: INSTRUCTIONS, jsonSchemaValidator });
    this.server = server;
    this.subject = caller.subject;
    this.caller = caller;
    this.governor = governor;
    this.receipts = receipts;
    // The SDK rebuilds what a registered handler returns, and would drop whatever it does not know.
    server.fallbackRequestHandler = (_, context) => this.answer(context);
    if (capabilities.logging)
      server.setRequestHandler("logging/setLevel", async ({ params: { level } }) => {
        this.logLevel = level;
        return resultOf(await relay.setLogLevel(level, this.caller));
      });
    const rootsChanged = (): void => {
      if (this.capabilities.roots) relay.rootsChanged(this.caller);
    };
    server.oninitialized = rootsChanged;
    server.setNotificationHandler("notifications/roots/list_changed", rootsChanged);
  }

  /** Empty under 2026-07-28, where each request has its own. */
  get capabilities(): JsonObject {
    return this.isModern ? {} : ((this.server.getClientCapabilities() ?? {}) as JsonObject);
  }

  ask(request: Message, signal: AbortSignal): Promise<Reply> {
    return askClient((...asked) => this.server.request(...asked), request, signal);
  }

  notify(notice: Message): void {
    if (notice.method === "notifications/message" && this.isModern) return;
    deliver((sent) => this.server.notification(sent), notice, this.logLevel ?? "debug");
  }

  private get isModern(): boolean {
    return (this.server.getNegotiatedProtocolVersion() ?? "") >= "2026-07-28";
  }

  private async answer(context: ServerContext): Promise<Result> {
    const received = this.receipts(context);
    if (!received) throw new ProtocolError(RPC.request, "the request was cancelled");
    const { method, params } = received.call;
    this.caller = received.caller;
    if (method === "tools/list") return { tools: verbatim(await this.governor.list(received.caller)) };
    if (!isServed(this.governor, method)) throw new ProtocolError(RPC.method, "Method not found");
    const reply = await (context.mcpReq.envelope ? this.inRounds(received, context) : this.atOnce(received, context));
    const result = resultOf(reply);
    if (method !== "tools/call" || context.mcpReq.envelope || "error" in reply) return result;
    // 2025-11-25 allows only an object as structured output, so the SDK wraps any other, and its schema too.
    const { structuredContent: structured } = reply.result;
    const schema = this.governor.setup.tools.get(textMember(params, "name"))?.definition?.outputSchema;
    const plain = isObject(structured) && (schema === undefined || member(schema, "type") === "object");
    if (plain || structured === undefined) return result;
    const wrapped = isNumber(structured) ? {} : (schema as Record<string, unknown> | undefined);
    return this.server.projectCallToolResult(result as CallToolResult, wrapped);
  }

  /** Before 2026-07-28 a client is asked for input while its request stays open. */
  private atOnce(received: Received, { mcpReq }: ServerContext): Promise<Reply> {
    const { progressToken } = mcpReq._meta ?? {};
    const peer: Peer = {
      subject: this.subject,
      capabilities: this.capabilities,
      logLevel: this.logLevel ?? "info",
      ask: (request, signal) => askClient((...asked) => mcpReq.send(...asked), request, signal),
      notify: (notice) => deliver(mcpReq.notify, withProgressToken(notice, progressToken), this.logLevel ?? "debug"),
    };
    return this.start(received, peer, mcpReq.signal);
  }

  private async inRounds(received: Received, { mcpReq }: ServerContext): Promise<Reply> {
    const { method, params = {}, arguments: given } = received.call;
    const { _meta: meta, requestState, inputResponses, ...rest } = params;
    const logLevel = textMember(meta, LOG_LEVEL_META_KEY) || undefined;
    const round = {
      signal: mcpReq.signal,
      notify: (notice: Message) =>
        deliver(mcpReq.notify, withProgressToken(notice, mcpReq._meta?.progressToken), logLevel),
    };
    const digest = (): string =>
      digestOfJson([this.subject, method, rest, given instanceof Flawed ? given.text : (given ?? {})]);
    const { rounds } = this.governor.relay;

    if (requestState !== undefined) {
      const resumed = rounds.resume(requestState, digest());
      if (!resumed)
        return { error: { code: RPC.params, message: "`requestState` is spent, expired or for another request" } };
      resumed.accept(inputResponses);
      return rounds.play(resumed, round, digest);
    }
    const conversation = new Conversation();
    const capabilities = member(meta, CLIENT_CAPABILITIES_META_KEY);
    const peer: Peer = {
      subject: this.subject,
      capabilities: MAY_NEED_INPUT.includes(method) && isObject(capabilities) ? capabilities : {},
      logLevel,
      ask: (request, signal) => conversation.ask(request, signal),
      notify: (notice) => conversation.round?.notify(notice),
    };
    const played = rounds.play(conversation, round, digest);
    void this.start(received, peer, conversation.signal)
      .catch((thrown: unknown): Reply => ({ error: { code: RPC.internal, message: causeOf(thrown) } }))
      .then((reply) => conversation.finish(reply));
    return played;
  }

  private async start(received: Received, peer: Peer, signal: AbortSignal): Promise<Reply> {
    const { caller, call, sessionId } = received;
    const { method, params = {} } = call;
    const onProgress = (progress: object): void =>
      peer.notify({ method: "notifications/progress", params: progress as JsonObject });
    const from: Requester = {
      caller,
      session: sessionId,
      signal,
      peer,
      trace: traceOf(received),
      onProgress: member(params._meta, "progressToken") === undefined ? undefined : onProgress,
    };
    const { relay } = this.governor;
    if (relay.serves(method)) return relay.answer(method, params, from, this);
    if (typeof params.name !== "string") return { error: { code: RPC.params, message: "`name` must be a string" } };
    const given = call.arguments === undefined ? {} : call.arguments;
    return this.governor.call({ ...from, name: params.name, arguments: given });
  }
}

function withProgressToken(notice: Message, progressToken: string | number | undefined): Message {
  if (notice.method !== "notifications/progress" || progressToken === undefined) return notice;
  return { ...notice, params: { ...notice.params, progressToken } };
}

/** Of the requests that the SDK does not answer by itself. */
export function isServed({ relay }: Governor, method: string): boolean {
  return method === "tools/list" || method === "tools/call" || relay.serves(method);
}
