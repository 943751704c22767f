import {
  CLIENT_CAPABILITIES_META_KEY,
  Client,
  type ClientCapabilities,
  type ClientOptions,
  isSpecType,
  LOG_LEVEL_META_KEY,
  type McpSubscription,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import * as v from "valibot";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../../core/json/value.ts";
import { TOOL } from "../../workspace/members.ts";
import { causeOf, deny } from "../denial.ts";
import { jsonSchemaValidator } from "../judge/schema.ts";
import { LIMITS } from "../limits.ts";
import { isSame } from "../setup/pins.ts";
import type { Kind } from "../setup/shape.ts";
import type { Link } from "./child-link.ts";
import {
  type Dispatch,
  type Exposure,
  INPUT_KINDS,
  interrupted,
  isAsSevere,
  type Message,
  type Outbound,
  type Peer,
  type Reply,
} from "./dispatch.ts";
import { exactOf, rounded, verbatim } from "./exact.ts";
import { encodeHeader, headerText, paramHeaders } from "./param-headers.ts";

/** How long a stdio server may leave `server/discover` unanswered before it is taken for an older one. */
const PROBE_MS = 4000;
const Anything = v.unknown();

export type Negotiation = NonNullable<NonNullable<ClientOptions["versionNegotiation"]>["mode"]>;

export interface Events {
  /** The server says that its tools have changed. */
  readonly changed: () => void;
  /** A notice of that may have been lost. */
  readonly unsure: () => void;
  readonly closed: () => void;
}

/** A name that a server lists twice has two definitions. */
export type ToolList = ReadonlyMap<string, readonly JsonObject[]>;

const OFFERED_KINDS = ["resources", "prompts", "completions", "logging"] as const;

/** The client's capabilities. Before 2026-07-28 they are declared once, for callers who are not known yet. */
function capabilitiesFor({ kinds }: Exposure): ClientCapabilities {
  return {
    ...(kinds.includes("elicitation") && { elicitation: { form: {}, url: {} } }),
    ...(kinds.includes("sampling") && { sampling: {} }),
    ...(kinds.includes("roots") && { roots: { listChanged: true } }),
  };
}

/** The SDK's client on one link. */
export class Connection {
  readonly link: Link;
  private readonly client: Client;
  private readonly events: Events;
  private readonly exposure: Exposure;
  /** The calls that await their answer. */
  private readonly running = new Set<Dispatch>();
  /** Until when the server may still be working on a call that a subject gave up. */
  private readonly abandoned = new Map<string | null, number>();
  /** Under 2026-07-28, the stream that brings each resource's updates. */
  private readonly streams = new Map<string, Promise<McpSubscription>>();
  private subscribed = false;
  private logLevel: string | undefined;

  constructor(link: Link, mode: Negotiation, events: Events, exposure: Exposure) {
    const probe = { timeoutMs: "pid" in link.transport && mode === "auto" ? PROBE_MS : LIMITS.discoveryMs };
    const { instance, listener } = exposure;
    this.link = link;
    this.events = events;
    this.exposure = exposure;
    this.client = new Client(TOOL, {
      capabilities: capabilitiesFor(exposure),
      jsonSchemaValidator,
      versionNegotiation: { mode, probe },
      inputRequired: { autoFulfill: false },
    });
    this.client.setNotificationHandler("notifications/tools/list_changed", events.changed);
    this.client.fallbackNotificationHandler = async (notice) =>
      listener?.notify(instance, messageOf(notice), this.certainPeer());
    this.client.fallbackRequestHandler = async (request, { mcpReq }) => {
      // A server keeps the roots that it is given, so one that callers share would use them for all.
      const during = request.method === "roots/list" ? this.ownerPeer() : this.certainPeer();
      const reply = await listener?.ask(instance, messageOf(request), during, mcpReq.signal);
      if (!reply) throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
      if ("error" in reply) throw new ProtocolError(reply.error.code, reply.error.message, verbatim(reply.error.data));
      return verbatim(reply.result);
    };
  }

  get calls(): number {
    return this.running.size;
  }

  /** What the server says that it has besides tools. */
  get offers(): Kind[] {
    return OFFERED_KINDS.filter((kind) => this.client.getServerCapabilities()?.[kind]);
  }

  private get isModern(): boolean {
    return this.client.getProtocolEra() === "modern";
  }

  /** A server does not say which call a message belongs to, so that is known only while one subject has calls. */
  private certainPeer(): Peer | undefined {
    for (const [subject, until] of this.abandoned) if (until < performance.now()) this.abandoned.delete(subject);
    const peers = [...this.running].flatMap(({ peer }) => peer ?? []);
    const subjects = new Set([...peers.map(({ subject }) => subject), ...this.abandoned.keys()]);
    return subjects.size === 1 ? peers.at(-1) : undefined;
  }

  private ownerPeer(): Peer | undefined {
    const peer = this.certainPeer();
    return peer?.subject === this.exposure.instance.owner ? peer : undefined;
  }

  get protocolVersion(): string | undefined {
    return this.client.getNegotiatedProtocolVersion();
  }

  async open(signal: AbortSignal): Promise<void> {
    // The SDK's probe takes no signal.
    const abandon = (): void => void this.link.transport.close();
    signal.addEventListener("abort", abandon);
    try {
      await this.client.connect(this.link.transport, { signal, timeout: LIMITS.discoveryMs });
    } finally {
      signal.removeEventListener("abort", abandon);
    }
    this.client.onclose = this.events.closed;
    this.client.onerror = this.events.unsure;
  }

  /** Under 2026-07-28 a server sends notices only to those who ask. One that declines is still listed afresh. */
  private async listenForChanges(): Promise<void> {
    const { tools, resources, prompts } = this.client.getServerCapabilities() ?? {};
    const { kinds } = this.exposure;
    const filter = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(resources?.listChanged && kinds.includes("resources") && { resourcesListChanged: true }),
      ...(prompts?.listChanged && kinds.includes("prompts") && { promptsListChanged: true }),
    };
    if (this.subscribed || Object.keys(filter).length === 0 || !this.isModern) return;
    const subscription = await this.client.listen(filter, { timeout: PROBE_MS }).catch(() => {});
    this.subscribed = true;
    void subscription?.closed.then(() => {
      this.subscribed = false;
      this.events.unsure();
    });
  }

  /** Every page's member `name`. Throws if the list cannot be had whole. */
  async listOf(method: string, name: string, signal: AbortSignal): Promise<Json[]> {
    const pages: (readonly Json[])[] = [];
    let params: { cursor?: string } = {};
    while (pages.length < LIMITS.discoveryPages) {
      const page = exactOf(await this.client.request({ method, params }, Anything, { signal }));
      const items = member(page, name);
      if (!isArray(items)) throw new Error(`its list of ${name} is malformed`);
      // Some servers end their list with an empty cursor, and take that for none when they get it back.
      if (params.cursor === "" && isSame(items, pages[0])) return pages.flat();
      pages.push(items);
      if (typeof page?.nextCursor !== "string") return pages.flat();
      params = { cursor: page.nextCursor };
    }
    throw new Error(`its list of ${name} has more than ${LIMITS.discoveryPages} pages`);
  }

  async listTools(signal: AbortSignal): Promise<ToolList> {
    await this.listenForChanges();
    const tools = new Map<string, JsonObject[]>();
    if (!this.client.getServerCapabilities()?.tools && this.offers.length > 0 && this.exposure.kinds.length > 0) {
      // Nothing else would show that a server without tools is still there.
      await (this.isModern ? this.client.discover({ signal }) : this.client.ping({ signal }));
      return tools;
    }
    for (const tool of (await this.listOf("tools/list", "tools", signal)).filter(isObject)) {
      // A client refuses a whole list over one malformed tool, and ours holds other servers' tools too.
      if (!isSpecType.Tool(rounded(tool))) continue;
      const name = textMember(tool, "name");
      tools.set(name, [...(tools.get(name) ?? []), tool]);
    }
    return tools;
  }

  /** Callers share the server, so its level is only ever lowered, and each caller's own is applied on the way back. */
  async setLogLevel(level: string): Promise<void> {
    if (this.isModern || !this.offers.includes("logging") || isAsSevere(level, this.logLevel)) return;
    this.logLevel = level;
    const request = { method: "logging/setLevel", params: { level } };
    await this.client.request(request, Anything, { timeout: PROBE_MS }).catch(() => {});
  }

  rootsChanged(): void {
    if (this.client.getProtocolEra() !== "legacy") return;
    void this.client.notification({ method: "notifications/roots/list_changed" }).catch(() => {});
  }

  async subscribe(uri: string): Promise<Result<Reply>> {
    const dispatch = { signal: new AbortController().signal, timeoutMs: LIMITS.discoveryMs };
    if (!this.isModern) return this.request({ method: "resources/subscribe", params: { uri } }, dispatch);
    const stream =
      this.streams.get(uri) ?? this.client.listen({ resourceSubscriptions: [uri] }, { timeout: dispatch.timeoutMs });
    const forget = (): void => void (this.streams.get(uri) === stream && this.streams.delete(uri));
    this.streams.set(uri, stream);
    try {
      const { honoredFilter, closed, close } = await stream;
      void closed.then(forget);
      if (honoredFilter.resourceSubscriptions?.includes(uri)) return ok({ result: {} });
      await close();
      return ok({ error: { code: ProtocolErrorCode.MethodNotFound, message: "the server has no subscriptions" } });
    } catch (thrown) {
      forget();
      return this.replyToFailure(thrown, dispatch);
    }
  }

  /** Under 2026-07-28 a subscription ends with its stream, which a proxy may cut. */
  lacksStream(uri: string): boolean {
    return this.isModern && !this.streams.has(uri);
  }

  unsubscribe(uri: string): void {
    const ended = this.isModern
      ? this.streams.get(uri)?.then((stream) => stream.close())
      : this.client.request({ method: "resources/unsubscribe", params: { uri } }, Anything);
    this.streams.delete(uri);
    void ended?.catch(() => {});
  }

  async request(outbound: Outbound, dispatch: Dispatch): Promise<Result<Reply>> {
    this.running.add(dispatch);
    const reply = await this.exchange(outbound, dispatch).catch((thrown) => this.replyToFailure(thrown, dispatch));
    this.running.delete(dispatch);
    if (!reply.ok && dispatch.peer && this.exposure.kinds.length > 0)
      this.abandoned.set(dispatch.peer.subject, performance.now() + dispatch.timeoutMs);
    return reply;
  }

  /** Under 2026-07-28 each request says what its own caller can answer, and which log messages it wants. */
  private metaFor({ peer, trace }: Dispatch): JsonObject {
    const { kinds } = this.exposure;
    if (!this.isModern || !peer) return { ...trace };
    const answerable = Object.entries(peer.capabilities).filter(([name]) => kinds.some((kind) => kind === name));
    return {
      ...trace,
      [CLIENT_CAPABILITIES_META_KEY]: Object.fromEntries(answerable),
      ...(kinds.includes("logging") && peer.logLevel && { [LOG_LEVEL_META_KEY]: peer.logLevel }),
    };
  }

  private headersFor({ params, inputSchema }: Outbound, { trace }: Dispatch): Record<string, string> {
    const headers: Record<string, string> = { ...trace };
    for (const [name, value] of this.isModern ? paramHeaders(inputSchema, params.arguments) : []) {
      const text = headerText(value);
      if (text !== undefined) headers[name] = encodeHeader(text);
    }
    return headers;
  }

  /** Under 2026-07-28 a server that needs input says so in place of a result, and is asked again with the answers. */
  private async exchange(outbound: Outbound, dispatch: Dispatch): Promise<Result<Reply>> {
    const { signal, timeoutMs, onProgress: onprogress } = dispatch;
    const deadline = performance.now() + timeoutMs;
    const remaining = (): number => Math.max(1, Math.ceil(deadline - performance.now()));
    const meta = this.metaFor(dispatch);
    const params = Object.keys(meta).length > 0 ? { ...outbound.params, _meta: meta } : outbound.params;
    const allowInputRequired = [...INPUT_KINDS.values()].some((kind) => this.exposure.kinds.includes(kind));
    const options = { signal, headers: this.headersFor(outbound, dispatch), onprogress, allowInputRequired };
    let input: JsonObject = {};
    for (let round = 0; round < LIMITS.inputRounds; round++) {
      const request = { method: outbound.method, params: verbatim({ ...params, ...input }) };
      const answer = await this.client.request(request, Anything, { ...options, timeout: remaining() });
      if (!this.isModern || !isObject(answer) || answer.resultType !== "input_required")
        return replyFor(exactOf(answer));
      // On Deno, an `AbortSignal.timeout` that has a listener keeps the process alive.
      const overdue = new AbortController();
      const timer = setTimeout(() => overdue.abort(), remaining());
      const patience = AbortSignal.any([signal, overdue.signal]);
      const responses = await this.responsesTo(answer.inputRequests, dispatch.peer, patience);
      clearTimeout(timer);
      if (patience.aborted) return interrupted(dispatch);
      if (!responses.ok) return responses;
      const { requestState } = answer;
      input = { inputResponses: responses.value, ...(requestState !== undefined && { requestState }) };
    }
    return deny("INPUT-REQUIRED", `the server asked for more input ${LIMITS.inputRounds} times`);
  }

  private async responsesTo(
    requests: Json | undefined,
    peer: Peer | undefined,
    signal: AbortSignal,
  ): Promise<Result<JsonObject>> {
    const { instance, listener } = this.exposure;
    const responses: [string, Json][] = [];
    for (const [key, request] of Object.entries(isObject(requests) ? requests : {})) {
      const reply = await listener?.ask(instance, messageOf(request), peer, signal);
      if (!reply) return INPUT_REQUIRED;
      if ("error" in reply) return deny("INPUT-REQUIRED", `the server asked for more input: ${reply.error.message}`);
      responses.push([key, reply.result]);
    }
    return ok(Object.fromEntries(responses));
  }

  private replyToFailure(thrown: unknown, dispatch: Dispatch): Result<Reply> {
    if (thrown instanceof ProtocolError) {
      const elicits = thrown.code === ProtocolErrorCode.UrlElicitationRequired;
      if (elicits && !this.exposure.kinds.includes("elicitation")) return INPUT_REQUIRED;
      const error = exactOf(thrown.data);
      if (error) return ok({ error: { code: thrown.code, message: textMember(error, "message"), data: error.data } });
    }
    const code = thrown instanceof SdkError ? thrown.code : undefined;
    if (dispatch.signal.aborted || code === SdkErrorCode.RequestTimeout) return interrupted(dispatch);
    if (code === SdkErrorCode.UnsupportedResultType) return INPUT_REQUIRED;
    return deny("NO-ANSWER", describeFailure(thrown, this.link));
  }
}

const INPUT_REQUIRED = deny("INPUT-REQUIRED", "the server asked for more input, and `expose` does not allow that");

/** Without `_meta`, whose progress token and subscription id mean nothing on the caller's side. */
function messageOf(sent: unknown): Message {
  const { method, params } = isObject(sent) ? sent : ({} as JsonObject);
  const { _meta: _, ...rest } = isObject(params) ? params : ({} as JsonObject);
  return { method: String(method), params: rest };
}

function replyFor(answer: JsonObject | undefined): Result<Reply> {
  if (answer === undefined) return deny("NO-ANSWER", "the server's answer could not be read");
  // Each side of the governor has its own protocol revision, and this member belongs to that.
  const { resultType = "complete", ...result } = answer;
  return resultType === "complete" ? ok({ result }) : INPUT_REQUIRED;
}

/** The body of an HTTP error is left out, since it may repeat the credential that was turned down. */
export function describeFailure(thrown: unknown, link: Link | undefined): string {
  if (thrown instanceof SdkHttpError) return `it answered with HTTP status ${thrown.status}`;
  const cause = thrown instanceof SdkError && thrown.cause !== undefined ? thrown.cause : thrown;
  return link?.ending() ?? causeOf(cause);
}
