import { type Failure, ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { type JsonObject, member } from "../../core/json/value.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import { compiles } from "../judge/dialect.ts";
import { type Caller, isVisible, pinnedDefinition, REPIN } from "../judge/facts.ts";
import { LIMITS, messagesOf } from "../limits.ts";
import { isSame } from "../setup/pins.ts";
import { relayedKind } from "../setup/relayed.ts";
import { rootOf, type Setup, type Tool } from "../setup/setup.ts";
import type { Kind, Tier } from "../setup/shape.ts";
import type { ServerListener } from "./dispatch.ts";
import { Downstream, type ServerCheck } from "./downstream.ts";
import { headerFault } from "./param-headers.ts";
import { routeTo, sourceOf } from "./route.ts";

export type ToolState = "READY" | "OFFLINE" | "MISSING" | "UNPINNED" | "CHANGED" | "UNSUPPORTED";

export type ServerStatus = {
  readonly name: string;
  readonly source: string;
  readonly state: ServerCheck["state"];
  readonly checkedAt: string;
  readonly toolCount: number | null;
  readonly protocolVersion: string | null;
  readonly reason: string | null;
  /** What it offers besides tools, and `expose` does not list. */
  readonly withheld: readonly Kind[];
};

export type Status = {
  readonly servers: readonly ServerStatus[];
  readonly tools: readonly { name: string; server: string | null; tier: Tier; state: ToolState }[];
};

/** A tool that a caller may not see does not exist for that caller. */
export function findTool({ tools }: Setup, name: string, caller: Caller, relayed = false): Tool | undefined {
  const tool = tools.get(name);
  return tool && isVisible(tool, caller) && relayed === (relayedKind(name) !== undefined) ? tool : undefined;
}

function unsupportedReason({ execution, inputSchema }: JsonObject): string | undefined {
  if (member(execution, "taskSupport") === "required") return "it runs only as a task, and tasks are not relayed";
  return headerFault(inputSchema);
}

/** Whose `perCaller` servers a catalog has. It takes all the others from `shared`. */
interface Owner {
  readonly subject: string;
  readonly shared: Catalog;
  /** Why none of them may be started. */
  readonly refusal?: Failure;
}

/** The configured tools, as their servers offer them now. */
export class Catalog {
  private readonly setup: Setup;
  private readonly env: Surroundings["env"];
  private readonly onCheck: () => void;
  private readonly listener: ServerListener | undefined;
  readonly servers = new Map<string, Downstream>();
  /** The servers that end with this catalog. */
  private readonly started: Downstream[] = [];
  private readonly bySubject = new Map<string, { readonly catalog: Catalog; readonly idle: NodeJS.Timeout }>();
  private readonly closing = new Set<Promise<void>>();
  /** A check replaces the lists, so each comparison with a pin is made once. */
  private readonly verified = new WeakSet<JsonObject>();
  private closed = false;

  constructor(
    setup: Setup,
    env: Surroundings["env"],
    onCheck: () => void = () => {},
    listener?: ServerListener,
    owner?: Owner,
  ) {
    this.listener = listener;
    this.setup = setup;
    this.env = env;
    this.onCheck = onCheck;
    const messages = messagesOf(setup.config.maxMessageBytes);
    for (const [name, entry] of setup.config.mcpServers ?? []) {
      let server = entry.perCaller ? undefined : owner?.shared.servers.get(name);
      if (!server) {
        const route = owner?.refusal ?? routeTo(entry, { cwd: rootOf(setup, entry), env }, messages);
        const instance = { name, owner: owner?.subject ?? null };
        server = new Downstream(route, onCheck, { instance, kinds: entry.expose ?? [], listener });
        this.started.push(server);
      }
      this.servers.set(name, server);
    }
  }

  /** The catalog with this caller's own instance of each `perCaller` server. */
  of({ subject }: Caller): Catalog {
    if (subject === null || this.closed) return this;
    const known = this.bySubject.get(subject);
    known?.idle.refresh();
    if (known) return known.catalog;
    if (![...(this.setup.config.mcpServers?.values() ?? [])].some(({ perCaller }) => perCaller)) return this;
    const owner = { subject, shared: this };
    if (this.bySubject.size >= LIMITS.callersWithOwnServers) {
      const refusal = deny("OFFLINE", `${LIMITS.callersWithOwnServers} callers already have servers of their own`);
      return new Catalog(this.setup, this.env, () => {}, undefined, { ...owner, refusal });
    }
    const catalog = new Catalog(this.setup, this.env, this.onCheck, this.listener, owner);
    const idle = setTimeout(() => this.retire(subject), LIMITS.ownServersIdleMs).unref();
    this.bySubject.set(subject, { catalog, idle });
    return catalog;
  }

  private retire(subject: string): void {
    const own = this.bySubject.get(subject);
    if (!own) return;
    if (!this.closed && own.catalog.started.some(({ isBusy }) => isBusy)) {
      own.idle.refresh();
      return;
    }
    clearTimeout(own.idle);
    this.bySubject.delete(subject);
    const closed = own.catalog.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }

  serverOf({ entry }: Tool): Downstream | undefined {
    return "server" in entry ? this.servers.get(entry.server) : undefined;
  }

  async check(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.check()));
  }

  /** By server, for those that have been checked. */
  lastChecks(): Map<string, ServerCheck> {
    return new Map([...this.servers].flatMap(([name, { lastCheck }]) => (lastCheck ? [[name, lastCheck]] : [])));
  }

  /** Resolves once every list is fit to be used. */
  async settled(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.pending()));
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const subject of this.bySubject.keys()) this.retire(subject);
    await Promise.all([...this.started.map((server) => server.close()), ...this.closing]);
  }

  /** A tool's definition as its server lists it, pinned or not. */
  offered(tool: Tool): Result<JsonObject> {
    const { name, entry } = tool;
    const check = this.serverOf(tool)?.lastCheck;
    if (!("server" in entry) || !check) return pinnedDefinition(tool);
    if (check.state === "OFFLINE")
      return deny("OFFLINE", `the server ${quote(entry.server)} is OFFLINE: ${check.reason}`);
    if (relayedKind(name)) return pinnedDefinition(tool);
    const [definition, twin] = check.tools.get(entry.name ?? name) ?? [];
    if (definition && !twin) return ok(definition);
    const fault = twin ? "lists more than one tool named" : "lists no well-formed tool named";
    return deny(
      "MISSING",
      `${quote(name)} is MISSING: the server ${quote(entry.server)} ${fault} ${quote(entry.name ?? name)}`,
    );
  }

  /** The definition of a tool that may be called now. */
  definitionOf(tool: Tool): Result<JsonObject> {
    const offered = this.offered(tool);
    if (!offered.ok) return offered;
    const pinned = pinnedDefinition(tool);
    if (!pinned.ok || this.verified.has(offered.value)) return pinned;
    if (!isSame(offered.value, pinned.value))
      return deny("CHANGED", `${quote(tool.name)} is CHANGED: its definition is not as pinned`, REPIN);
    const reason = unsupportedReason(pinned.value);
    if (reason) return deny("UNSUPPORTED", `${quote(tool.name)} is UNSUPPORTED: ${reason}`);
    this.verified.add(offered.value);
    return pinned;
  }

  /** Changes whenever any caller's list does. */
  readyNames(): string {
    const namesIn = (catalog: Catalog): string =>
      catalog
        .listing()
        .map(({ name }) => name)
        .join();
    const own = Array.from(this.bySubject, ([subject, { catalog }]) => [subject, namesIn(catalog)]);
    const shared = namesIn(this);
    return JSON.stringify([shared, own.filter(([, names]) => names !== shared)]);
  }

  /** All of them for the governor's owner, who is no caller. */
  private toolsFor(caller: Caller | undefined): Tool[] {
    return [...this.setup.tools.values()].filter((tool) => !caller || isVisible(tool, caller));
  }

  /** The tools that a caller is shown, under their exposed names. */
  listing(caller?: Caller): JsonObject[] {
    return this.toolsFor(caller).flatMap((tool) => {
      const definition = this.definitionOf(tool);
      if (!definition.ok || relayedKind(tool.name)) return [];
      // `execution` offers tasks, which the governor does not relay.
      const { execution: _, outputSchema, ...shown } = definition.value;
      // Clients compile every output schema as they list, and would lose all servers' tools over one.
      return { ...shown, ...(outputSchema && compiles(outputSchema) ? { outputSchema } : {}), name: tool.name };
    });
  }

  status(caller?: Caller): Status {
    const servers = Array.from(this.setup.config.mcpServers ?? [], ([name, entry]): ServerStatus[] => {
      const check = this.servers.get(name)?.lastCheck;
      if (!check) return [];
      const online = check.state === "ONLINE";
      return [
        {
          name,
          source: sourceOf(entry),
          state: check.state,
          checkedAt: check.checkedAt,
          toolCount: online ? check.tools.size : null,
          protocolVersion: (online && check.protocolVersion) || null,
          reason: online ? null : check.reason,
          withheld: online ? check.offers.filter((kind) => !entry.expose?.includes(kind)) : [],
        },
      ];
    }).flat();
    const tools = this.toolsFor(caller).map((tool) => {
      const { name, entry } = tool;
      const usable = this.definitionOf(tool);
      const state = (usable.ok ? "READY" : usable.refusal.code.replace("JPS-GOVERN-", "")) as ToolState;
      return { name, server: "server" in entry ? entry.server : null, tier: entry.tier, state };
    });
    return { servers, tools };
  }
}
