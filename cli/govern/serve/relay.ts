// What passes between callers and servers besides tool calls. Reads of resources and prompts are routed here and then
// judged by the governor. The rest is not judged: it passes if `expose` lists its kind, once it is in the log.
import { isSpecType, UriTemplate } from "@modelcontextprotocol/client";
import { describeProblem, type Failure, type Result } from "../../core/diagnostic/result.ts";
import { abbreviate, quote } from "../../core/diagnostic/text.ts";
import { isObject, type Json, type JsonObject, member, textMember } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { RPC } from "../../protocol/jsonrpc/message.ts";
import { deny } from "../denial.ts";
import type { Caller } from "../judge/facts.ts";
import { LIMITS } from "../limits.ts";
import { digestOfJson } from "../setup/pins.ts";
import { type JudgedKind, relayedName } from "../setup/relayed.ts";
import type { Kind } from "../setup/shape.ts";
import { record } from "../state/log.ts";
import { findTool } from "../tools/catalog.ts";
import {
  INPUT_KINDS,
  type Instance,
  type Message,
  type Peer,
  type Reply,
  type ServerListener,
} from "../tools/dispatch.ts";
import type { Downstream } from "../tools/downstream.ts";
import { rounded } from "../tools/exact.ts";
import { rateLimiter } from "./admission.ts";
import type { Call, Governor } from "./governor.ts";
import { InputRounds } from "./input-rounds.ts";

/** In the range that JSON-RPC leaves to implementations. */
const REFUSED = -32010;

const LISTS = {
  "resources/list": { kind: "resources", items: "resources", key: "uri", fits: isSpecType.Resource },
  "resources/templates/list": {
    kind: "resources",
    items: "resourceTemplates",
    key: "uriTemplate",
    fits: isSpecType.ResourceTemplate,
  },
  "prompts/list": { kind: "prompts", items: "prompts", key: "name", fits: isSpecType.Prompt },
} as const;
type ListMethod = keyof typeof LISTS;

const REQUESTS = {
  "resources/list": "resources",
  "resources/templates/list": "resources",
  "resources/read": "resources",
  "resources/subscribe": "resources",
  "resources/unsubscribe": "resources",
  "prompts/list": "prompts",
  "prompts/get": "prompts",
  "completion/complete": "completions",
} as const;
export type RelayedMethod = keyof typeof REQUESTS;

const NOTICES: ReadonlyMap<string, Kind> = new Map([
  ["notifications/resources/list_changed", "resources"],
  ["notifications/resources/updated", "resources"],
  ["notifications/prompts/list_changed", "prompts"],
  ["notifications/message", "logging"],
  ["notifications/elicitation/complete", "elicitation"],
]);

/** Dot segments, backslashes, control characters, and escapes of letters, digits, `-._~`, `%` or a slash. */
const RESPELLED = /(?:^|[/:])\.\.?(?:[/?#]|$)|[\\\p{Cc}]|^ | $|%(?:2[5d-f]|3\d|[46][1-9a-f]|[57][\da]|5[cf]|7e)/iu;

/** A client that can be reached between its requests. */
export interface Session extends Peer {
  readonly caller: Caller;
}

/** Who makes a request, and how to reach them while it runs. */
export type Requester = Omit<Call, "name" | "arguments">;

/** A subscription to one resource. It lasts as long as its holder: the session, or one `subscriptions/listen`. */
interface Watch {
  readonly session: Session;
  readonly holder: object;
  readonly uri: string;
  readonly server: Downstream;
}

function invalid(message: string): Reply {
  return { error: { code: RPC.params, message } };
}

function refused({ refusal }: Failure): Reply {
  const data = { "jpack/govern": { verdict: "VOID", code: refusal.code } };
  return { error: { code: REFUSED, message: `VOID (${refusal.code}): ${describeProblem(refusal)}`, data } };
}

function replyOf(reply: Result<Reply>): Reply {
  return reply.ok ? reply.value : refused(reply);
}

/** Only a tool's result can say that it failed. A server's leave to cache is dropped, so each read is judged. */
function readReply(reply: Reply): Reply {
  if ("error" in reply) return reply;
  const { ttlMs: _, cacheScope: __, ...result } = reply.result;
  if (result.isError !== true || member(result._meta, "jpack/govern") === undefined) return { result };
  return { error: { code: REFUSED, message: textMember([result.content].flat()[0], "text"), data: result._meta } };
}

/** An `elicitation` capability that names no mode means forms. */
function lackingCapability({ capabilities }: Peer, kind: Kind, { params }: Message): string | undefined {
  const declared = member(capabilities, kind);
  if (!isObject(declared)) return kind;
  if (kind === "sampling" && params?.tools && !declared.tools) return "sampling with tools";
  if (kind !== "elicitation") return undefined;
  if (params?.mode === "url") return declared.url ? undefined : "elicitation by URL";
  return declared.form || !declared.url ? undefined : "elicitation by form";
}

function isSameInstance(a: Instance, b: Instance): boolean {
  return a.name === b.name && a.owner === b.owner;
}

function fitsTemplate(template: string, uri: string): boolean {
  try {
    return template === uri || new UriTemplate(template).match(uri) !== null;
  } catch {
    return false;
  }
}

function schemeOf(uri: string): string {
  return uri.slice(0, uri.indexOf(":") + 1);
}

export class Relay implements ServerListener {
  readonly rounds = new InputRounds();
  private readonly governor: Governor;
  private readonly warn: (message: string) => void;
  private readonly sessions = new Set<Session>();
  private readonly watches = new Set<Watch>();
  private readonly callerOverRate = rateLimiter();
  private readonly serverOverRate = rateLimiter();

  constructor(governor: Governor, warn: (message: string) => void) {
    this.governor = governor;
    this.warn = warn;
    governor.listeners.add(() => {
      for (const session of this.sessions) session.notify({ method: "notifications/tools/list_changed" });
    });
  }

  /** Whether any server, or the named one, exposes this kind. */
  exposes(kind: Kind, name?: string): boolean {
    const servers = [...(this.governor.setup.config.mcpServers ?? [])];
    return servers.some(([other, { expose }]) => other === (name ?? other) && expose?.includes(kind));
  }

  serves(method: string): method is RelayedMethod {
    return Object.hasOwn(REQUESTS, method) && this.exposes(REQUESTS[method as RelayedMethod]);
  }

  /** Whether a client may be sent requests, and so may send responses. */
  get asksClients(): boolean {
    return [...INPUT_KINDS.values()].some((kind) => this.exposes(kind));
  }

  join(session: Session): void {
    this.sessions.add(session);
  }

  leave(session: Session): void {
    this.sessions.delete(session);
    this.unwatch((watch) => watch.session === session);
  }

  async answer(method: RelayedMethod, params: JsonObject, from: Requester, session: Session): Promise<Reply> {
    const overRate = this.callerOverRate(from.caller.subject);
    if (overRate) return refused(overRate);
    switch (method) {
      case "resources/list":
      case "resources/templates/list":
      case "prompts/list":
        return this.list(method, from);
      case "resources/read":
        return this.read("resources", params.uri, { uri: params.uri ?? null }, from);
      case "prompts/get":
        return this.read(
          "prompts",
          params.name,
          { name: params.name ?? null, arguments: params.arguments ?? {} },
          from,
        );
      case "resources/subscribe":
        return this.watch(session, session, params.uri, from.caller);
      case "resources/unsubscribe":
        this.unwatch((watch) => watch.holder === session && watch.uri === params.uri);
        return { result: {} };
      case "completion/complete":
        return this.complete(params, from);
    }
  }

  /** Subscribes to the resources that a `subscriptions/listen` names, until `ended` resolves. */
  async listen(session: Session, params: JsonObject | undefined, ended: Promise<unknown>): Promise<void> {
    const uris = [member(params?.notifications, "resourceSubscriptions") ?? []].flat();
    const holder = {};
    if (!this.exposes("resources")) return;
    for (const uri of uris) {
      if (this.callerOverRate(session.subject)) break;
      await this.watch(session, holder, uri, session.caller);
    }
    void ended.then(() => this.unwatch((watch) => watch.holder === holder));
  }

  async setLogLevel(level: string, caller: Caller): Promise<Reply> {
    const servers = this.serversOf("logging", caller);
    const message = { method: "logging/setLevel", params: { level } };
    const fault = this.callerOverRate(caller.subject) ?? this.logRequest(servers, message, caller);
    if (fault) return refused(fault);
    await Promise.all(servers.map((server) => server.setLogLevel(level)));
    return { result: {} };
  }

  rootsChanged(caller: Caller): void {
    const own = this.serversOf("roots", caller).filter(({ instance }) => instance.owner === caller.subject);
    const message = { method: "notifications/roots/list_changed" };
    if (own.length === 0 || this.callerOverRate(caller.subject) || this.logRequest(own, message, caller)) return;
    for (const server of own) server.rootsChanged();
  }

  async ask(from: Instance, request: Message, during: Peer | undefined, signal: AbortSignal): Promise<Reply> {
    const kind = INPUT_KINDS.get(request.method);
    if (!kind || !this.exposes(kind, from.name))
      return { error: { code: RPC.method, message: `the governor does not relay ${quote(request.method)}` } };
    const peer = during ?? this.ownersOf(from).findLast(({ capabilities }) => kind in capabilities);
    if (!peer) return refused(deny("INPUT-REQUIRED", "the governor cannot tell which client to ask"));
    const lacking = lackingCapability(peer, kind, request);
    if (lacking) return { error: { code: RPC.method, message: `the client does not support ${lacking}` } };
    const fault = this.logServerMessage(from, request, peer.subject);
    if (fault) return refused(fault);
    const reply = await peer.ask(request, signal);
    const outcome = "error" in reply ? { errorCode: reply.error.code } : { digest: digestOfJson(reply.result) };
    const unlogged = this.log({
      from: "caller",
      server: from.name,
      subject: peer.subject,
      answers: request.method,
      ...outcome,
    });
    return unlogged ? refused(unlogged) : reply;
  }

  notify(from: Instance, notice: Message, during: Peer | undefined): void {
    const kind = NOTICES.get(notice.method);
    if (!kind || !this.exposes(kind, from.name)) return;
    const peers = this.audienceOf(from, notice, kind, during);
    if (peers.length === 0 || this.logServerMessage(from, notice, during?.subject ?? from.owner)) return;
    for (const peer of peers) peer.notify(notice);
  }

  watched(instance: Instance): string[] {
    const own = [...this.watches].filter(({ server }) => isSameInstance(server.instance, instance));
    return [...new Set(own.map(({ uri }) => uri))];
  }

  private audienceOf(from: Instance, { method, params }: Message, kind: Kind, during: Peer | undefined): Peer[] {
    if (kind !== "resources" && kind !== "prompts") return during ? [during] : this.ownersOf(from);
    if (method.endsWith("list_changed"))
      return [...this.sessions].filter(
        ({ caller, subject }) => subject === (from.owner ?? subject) && !this.isHidden(from.name, kind, caller),
      );
    // A server may announce a change to a part of what was subscribed to.
    const changed = `${textMember(params, "uri")}/`;
    const watching = [...this.watches].filter(
      ({ server, uri }) => isSameInstance(server.instance, from) && changed.startsWith(uri.replace(/\/?$/, "/")),
    );
    return [...new Set(watching.map(({ session }) => session))];
  }

  /** A server that callers over HTTP share has no owner. */
  private ownersOf({ owner }: Instance): Session[] {
    return [...this.sessions].filter(({ subject }) => subject === owner);
  }

  private isHidden(server: string, kind: JudgedKind, caller: Caller): boolean {
    const { setup } = this.governor;
    const name = relayedName(server, kind);
    return setup.tools.has(name) && !findTool(setup, name, caller, true);
  }

  private serversOf(kind: Kind, caller: Caller, visible?: JudgedKind): Downstream[] {
    return [...this.governor.catalog.of(caller).servers]
      .filter(([name]) => this.exposes(kind, name) && !(visible && this.isHidden(name, visible, caller)))
      .map(([, server]) => server);
  }

  private log(members: object): Failure | undefined {
    const logged = record(this.governor.state, "relay", members);
    if (logged.ok) return undefined;
    this.warn(describeProblem(logged.refusal));
    return logged;
  }

  private logRequest(servers: readonly Downstream[], { method, params }: Message, caller: Caller): Failure | undefined {
    for (const { instance } of servers) {
      const fault = this.log({ from: "caller", server: instance.name, subject: caller.subject, method, params });
      if (fault) return fault;
    }
    return undefined;
  }

  /** What a server says may hold credentials, so the log keeps only its digest. */
  private logServerMessage(from: Instance, { method, params }: Message, subject: string | null): Failure | undefined {
    return (
      this.serverOverRate(JSON.stringify([from, method])) ??
      this.log({ from: "server", server: from.name, subject, method, digest: digestOfJson(params ?? {}) })
    );
  }

  /** A client would refuse the whole list over one malformed item. */
  private async itemsOf(server: Downstream, method: ListMethod): Promise<JsonObject[]> {
    const { kind, items, fits } = LISTS[method];
    const listed = await server.listOf(kind, method, items);
    if (!listed.ok) this.warn(`${method} of ${quote(server.instance.name)}: ${describeProblem(listed.refusal)}`);
    return listed.ok ? listed.value.filter(isObject).filter((item) => fits(rounded(item))) : [];
  }

  private async list(method: ListMethod, { caller }: Requester): Promise<Reply> {
    const { kind, items, key } = LISTS[method];
    const servers = this.serversOf(kind, caller, kind);
    const fault = this.logRequest(servers, { method }, caller);
    if (fault) return refused(fault);
    const lists = await Promise.all(servers.map((server) => this.itemsOf(server, method)));
    // What two servers both list could not be fetched.
    const keys = lists.map((list) => new Set(list.map((item) => item[key])));
    const unique = lists.flat().filter((item) => keys.filter((own) => own.has(item[key])).length === 1);
    return { result: { [items]: unique } };
  }

  /** How firmly a server claims a prompt or a URI: 3 if it lists it, 2 by a template, 1 by its scheme, else 0. */
  private async claimOf(server: Downstream, kind: JudgedKind, key: string): Promise<number> {
    const keysIn = async (method: ListMethod): Promise<string[]> =>
      (await this.itemsOf(server, method)).map((item) => textMember(item, LISTS[method].key));
    if (kind === "prompts") return (await keysIn("prompts/list")).includes(key) ? 3 : 0;
    const [uris, templates] = await Promise.all([keysIn("resources/list"), keysIn("resources/templates/list")]);
    if (uris.includes(key)) return 3;
    if (templates.some((template) => fitsTemplate(template, key))) return 2;
    return [...uris, ...templates].some((known) => schemeOf(known) === schemeOf(key)) ? 1 : 0;
  }

  /** The one server that has a prompt or a resource, or why there is none. */
  private async locate(servers: readonly Downstream[], kind: JudgedKind, key: string): Promise<Downstream | string> {
    if (servers.length === 1 && servers[0]) return servers[0];
    const claims = await Promise.all(servers.map((server) => this.claimOf(server, kind, key)));
    const [server, rival] = servers.filter((_, index) => claims[index] === Math.max(1, ...claims));
    return server && !rival ? server : `${rival ? "more than one" : "no"} server has ${quote(abbreviate(key, 200))}`;
  }

  private async read(kind: JudgedKind, key: Json | undefined, given: JsonObject, from: Requester): Promise<Reply> {
    if (typeof key !== "string") return invalid(`\`${kind === "prompts" ? "name" : "uri"}\` must be a string`);
    const server = await this.locate(this.serversOf(kind, from.caller, kind), kind, key);
    if (typeof server === "string") return invalid(server);
    const name = relayedName(server.instance.name, kind);
    // A pack judges the URI as it is written, and the server would read the one that it stands for.
    const respelled = kind === "resources" && this.governor.setup.tools.get(name)?.policy && RESPELLED.test(key);
    const problem = `${quote(abbreviate(key, 200))} has a dot segment, a backslash or a needless escape`;
    const checked = respelled ? new Flawed(key, problem) : given;
    return readReply(await this.governor.call({ ...from, name, arguments: checked, relayed: true }));
  }

  private async complete({ ref = null, argument = null, context }: JsonObject, from: Requester): Promise<Reply> {
    const kind = textMember(ref, "type") === "ref/prompt" ? "prompts" : "resources";
    const key = textMember(ref, kind === "prompts" ? "name" : "uri");
    const server = await this.locate(this.serversOf("completions", from.caller, kind), kind, key);
    if (typeof server === "string") return invalid(server);
    const message = { method: "completion/complete", params: { ref, argument, ...(context && { context }) } };
    const fault = this.logRequest([server], message, from.caller);
    if (fault) return refused(fault);
    await server.pending();
    return replyOf(await server.request(message, { ...from, timeoutMs: LIMITS.callMs }));
  }

  private async watch(session: Session, holder: object, uri: Json | undefined, caller: Caller): Promise<Reply> {
    if (typeof uri !== "string") return invalid("`uri` must be a string");
    const server = await this.locate(this.serversOf("resources", caller, "resources"), "resources", uri);
    if (typeof server === "string") return invalid(server);
    const own = [...this.watches].filter((watch) => watch.session.subject === caller.subject);
    if (own.some((watch) => watch.holder === holder && watch.uri === uri)) return { result: {} };
    if (own.length >= LIMITS.subscriptionsPerCaller)
      return refused(deny("QUEUE-LIMIT", `this caller has ${LIMITS.subscriptionsPerCaller} subscriptions`));
    const fault = this.logRequest([server], { method: "resources/subscribe", params: { uri } }, caller);
    if (fault) return refused(fault);
    const watch = { session, holder, uri, server };
    this.watches.add(watch);
    const reply = replyOf(await server.subscribe(uri));
    if ("error" in reply) this.watches.delete(watch);
    else if (!this.sessions.has(session)) this.unwatch((other) => other === watch);
    return reply;
  }

  /** A server is told only when nobody else watches the resource. */
  private unwatch(chosen: (watch: Watch) => boolean): void {
    for (const watch of [...this.watches].filter(chosen)) {
      const { uri, session } = watch;
      this.watches.delete(watch);
      const server = this.governor.catalog.of(session.caller).servers.get(watch.server.instance.name);
      if (!server) continue;
      this.logRequest([server], { method: "resources/unsubscribe", params: { uri } }, session.caller);
      if (!this.watched(server.instance).includes(uri)) server.unsubscribe(uri);
    }
  }
}
