import { ProtocolError, ProtocolErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { timestamp } from "../../audit/stamp.ts";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import type { Json } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { JUDGED_KINDS } from "../setup/relayed.ts";
import type { Kind } from "../setup/shape.ts";
import { Connection, describeFailure, type Negotiation, type ToolList } from "./connection.ts";
import { type Dispatch, type Exposure, type Instance, isAsSevere, type Outbound, type Reply } from "./dispatch.ts";
import type { Route } from "./route.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const MODERN = "2026-07-28";

/** What the last check found. Nothing is remembered of a server that is OFFLINE. */
export type ServerCheck = { readonly checkedAt: string } & (
  | {
      readonly state: "ONLINE";
      readonly tools: ToolList;
      readonly protocolVersion: string | undefined;
      readonly offers: readonly Kind[];
    }
  | { readonly state: "OFFLINE"; readonly reason: string }
);

/** One server: it connects, keeps its list of tools fresh, and reconnects by itself. */
export class Downstream {
  lastCheck: ServerCheck = { state: "OFFLINE", reason: "it has not been checked yet", checkedAt: timestamp() };
  private readonly route: Result<Route>;
  private readonly exposure: Exposure;
  private logLevel: string | undefined;
  private readonly onCheck: () => void;
  private readonly closing = new Set<Promise<void>>();
  private connection: Connection | undefined;
  private checking: Promise<void> | undefined;
  private deadline = new AbortController();
  private retry: ReturnType<typeof setTimeout> | undefined;
  private retryMs = FIRST_RETRY_MS;
  private listedAt = 0;
  private phase: "starting" | "running" | "closed" = "starting";
  private noticed = false;

  constructor(route: Result<Route>, onCheck: () => void, exposure: Exposure) {
    this.exposure = exposure;
    this.route = route;
    this.onCheck = onCheck;
  }

  get isBusy(): boolean {
    return (this.connection?.calls ?? 0) > 0 || this.watched.length > 0;
  }

  get instance(): Instance {
    return this.exposure.instance;
  }

  private get watched(): readonly string[] {
    return this.exposure.listener?.watched(this.instance) ?? [];
  }

  /** Connects if need be and reads the list again, unless that is already under way. */
  check(): Promise<void> {
    if (this.phase !== "closed") this.checking ??= Promise.resolve().then(() => this.discover());
    return this.checking ?? Promise.resolve();
  }

  /** The check that must end before `lastCheck` may be used, if any. Nobody waits for a reconnection. */
  pending(): Promise<void> | undefined {
    if (this.phase === "closed" || (this.phase === "running" && this.lastCheck.state === "OFFLINE")) return undefined;
    return this.checking ?? (Math.abs(Date.now() - this.listedAt) > LIMITS.listAgeMs ? this.check() : undefined);
  }

  async request(outbound: Outbound, dispatch: Dispatch): Promise<Result<Reply>> {
    const { connection, route } = this;
    if (!connection || !route.ok) return deny("START", "the server is OFFLINE");
    const logLevel = dispatch.peer?.logLevel;
    if (logLevel && this.exposure.kinds.includes("logging")) await connection.setLogLevel(logLevel);
    const reply = await connection.request(outbound, dispatch);
    if (reply.ok || reply.refusal.code !== "JPS-GOVERN-NO-ANSWER") return reply;
    if (this.connection === connection) await this.check();
    const state = this.lastCheck.state === "OFFLINE" ? ", and is OFFLINE" : "";
    return deny("NO-ANSWER", `the server gave no answer${state}: ${route.value.clean(reply.refusal.message)}`);
  }

  /** Empty if the server is OFFLINE or has nothing of this kind. */
  async listOf(kind: Kind, method: string, name: string): Promise<Result<Json[]>> {
    await this.pending();
    const { connection, route } = this;
    if (!connection?.offers.includes(kind) || !route.ok) return ok([]);
    try {
      return ok(await connection.listOf(method, name, AbortSignal.timeout(LIMITS.discoveryMs)));
    } catch (thrown) {
      // Many servers that have resources know nothing of templates.
      if (thrown instanceof ProtocolError && thrown.code === ProtocolErrorCode.MethodNotFound) return ok([]);
      void this.check();
      return deny("NO-ANSWER", route.value.clean(describeFailure(thrown, connection.link)));
    }
  }

  async subscribe(uri: string): Promise<Result<Reply>> {
    await this.pending();
    const { connection, route } = this;
    if (!connection || !route.ok) return deny("OFFLINE", "the server is OFFLINE");
    const reply = await connection.subscribe(uri);
    return reply.ok ? reply : deny("NO-ANSWER", route.value.clean(reply.refusal.message));
  }

  unsubscribe(uri: string): void {
    this.connection?.unsubscribe(uri);
  }

  async setLogLevel(level: string): Promise<void> {
    if (!isAsSevere(level, this.logLevel)) this.logLevel = level;
    await this.pending();
    await this.connection?.setLogLevel(level);
  }

  rootsChanged(): void {
    this.connection?.rootsChanged();
  }

  async close(): Promise<void> {
    this.phase = "closed";
    clearTimeout(this.retry);
    this.deadline.abort();
    this.drop();
    await this.checking;
    await Promise.all(this.closing);
  }

  private drop(): void {
    const link = this.connection?.link;
    this.connection = undefined;
    const closed = link?.close().finally(() => closed && this.closing.delete(closed));
    if (closed) this.closing.add(closed);
  }

  private async open(route: Route, mode: Negotiation, signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    const connection = new Connection(
      route.link(),
      mode,
      {
        changed: () => {
          this.noticed = true;
          if (this.connection === connection) void this.check();
        },
        unsure: () => {
          this.listedAt = 0;
        },
        closed: () => {
          if (this.connection !== connection || this.checking) return;
          this.drop();
          this.fail(route.clean(connection.link.ending() ?? "it closed the connection"));
        },
      },
      this.exposure,
    );
    this.connection = connection;
    await connection.open(signal);
    if (this.logLevel) await connection.setLogLevel(this.logLevel);
    for (const uri of this.watched) void connection.subscribe(uri);
    return connection;
  }

  /** Some older stdio servers exit at `server/discover`, and a slow new one can be taken for an old one. */
  private async connect(route: Route, signal: AbortSignal): Promise<Connection> {
    try {
      return await this.open(route, "auto", signal);
    } catch (thrown) {
      if (!this.connection || !("pid" in this.connection.link.transport) || signal.aborted) throw thrown;
      this.drop();
      const modern = thrown instanceof ProtocolError && thrown.code === ProtocolErrorCode.UnsupportedProtocolVersion;
      return this.open(route, modern ? { pin: MODERN } : "legacy", signal);
    }
  }

  /** An HTTP server forgets its sessions when they are idle or it restarts, and is not OFFLINE for that. */
  private async list(route: Route, signal: AbortSignal): Promise<ToolList> {
    const { connection } = this;
    try {
      if (connection) return await connection.listTools(signal);
    } catch (thrown) {
      if (!(thrown instanceof SdkHttpError) || connection?.calls) throw thrown;
      this.drop();
    }
    return (await this.connect(route, signal)).listTools(signal);
  }

  private async discover(): Promise<void> {
    clearTimeout(this.retry);
    if (!this.route.ok || this.phase === "closed")
      return this.report({
        state: "OFFLINE",
        reason: this.route.ok ? "it was closed" : this.route.refusal.message,
        checkedAt: timestamp(),
      });
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), LIMITS.discoveryMs);
    this.deadline = deadline;
    try {
      let tools: ToolList;
      // A notice that arrives meanwhile may be about a page that was already read.
      do {
        this.noticed = false;
        tools = await this.list(this.route.value, deadline.signal);
      } while (this.noticed);
      this.listedAt = Date.now();
      this.retryMs = FIRST_RETRY_MS;
      for (const uri of this.watched) if (this.connection?.lacksStream(uri)) void this.connection.subscribe(uri);
      const protocolVersion = this.connection?.protocolVersion;
      this.report({
        state: "ONLINE",
        tools,
        protocolVersion,
        offers: this.connection?.offers ?? [],
        checkedAt: timestamp(),
      });
    } catch (thrown) {
      const late = `it did not list its tools within ${LIMITS.discoveryMs / 1000} s`;
      const reason = deadline.signal.aborted ? late : describeFailure(thrown, this.connection?.link);
      // A server that is too busy to answer must not be stopped in the middle of a call.
      if (!this.connection?.calls) this.drop();
      this.fail(this.route.value.clean(reason));
    } finally {
      clearTimeout(timer);
    }
  }

  private fail(reason: string): void {
    if (this.phase !== "closed") this.retry = setTimeout(() => this.check(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    this.report({ state: "OFFLINE", reason, checkedAt: timestamp() });
  }

  private report(check: ServerCheck): void {
    const cameOrWent = this.phase === "running" && check.state !== this.lastCheck.state;
    this.lastCheck = check;
    this.checking = undefined;
    if (this.phase === "closed") return;
    this.phase = "running";
    this.onCheck();
    for (const kind of cameOrWent ? JUDGED_KINDS : [])
      this.exposure.listener?.notify(this.instance, { method: `notifications/${kind}/list_changed` }, undefined);
  }
}
