import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import { compiles } from "../judge/dialect.ts";
import { pinnedDefinition, REPIN } from "../judge/facts.ts";
import { isSame } from "../setup/pins.ts";
import type { Setup, Tool } from "../setup/setup.ts";
import type { Tier } from "../setup/shape.ts";
import { Downstream, type ServerCheck } from "./downstream.ts";
import { routeTo, sourceOf } from "./route.ts";

export type ToolState = "READY" | "OFFLINE" | "MISSING" | "UNPINNED" | "CHANGED";

export type ServerStatus = {
  readonly name: string;
  readonly source: string;
  readonly state: ServerCheck["state"];
  readonly checkedAt: string;
  readonly toolCount: number | null;
  readonly protocolVersion: string | null;
  readonly reason: string | null;
};

export type Status = {
  readonly servers: readonly ServerStatus[];
  readonly tools: readonly { name: string; server: string | null; tier: Tier; state: ToolState }[];
};

/** The configured tools, as their servers offer them now. */
export class Catalog {
  private readonly setup: Setup;
  private readonly servers = new Map<string, Downstream>();
  /** A check replaces the lists, so each comparison with a pin is made once. */
  private readonly verified = new WeakSet<JsonObject>();

  constructor(setup: Setup, env: Surroundings["env"], onCheck: () => void = () => {}) {
    this.setup = setup;
    for (const [name, entry] of setup.config.mcpServers ?? [])
      this.servers.set(name, new Downstream(routeTo(entry, { cwd: setup.project.folder.root, env }), onCheck));
  }

  serverOf({ entry }: Tool): Downstream | undefined {
    return "server" in entry ? this.servers.get(entry.server) : undefined;
  }

  async check(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.check()));
  }

  /** Resolves once every list is fit to be used. */
  async settled(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.pending()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.close()));
  }

  /** A tool's definition as its server lists it, pinned or not. */
  offered(tool: Tool): Result<JsonObject> {
    const { name, entry } = tool;
    const check = this.serverOf(tool)?.lastCheck;
    if (!("server" in entry) || !check) return pinnedDefinition(tool);
    if (check.state === "OFFLINE")
      return deny("OFFLINE", `the server ${quote(entry.server)} is OFFLINE: ${check.reason}`);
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
    this.verified.add(offered.value);
    return pinned;
  }

  /** The tools that callers are shown, under their exposed names. */
  listing(): JsonObject[] {
    return [...this.setup.tools.values()].flatMap((tool) => {
      const definition = this.definitionOf(tool);
      if (!definition.ok) return [];
      // `execution` offers tasks, which the governor does not relay.
      const { execution: _, outputSchema, ...shown } = definition.value;
      // Clients compile every output schema as they list, and would lose all servers' tools over one.
      return { ...shown, ...(outputSchema && compiles(outputSchema) ? { outputSchema } : {}), name: tool.name };
    });
  }

  status(): Status {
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
        },
      ];
    }).flat();
    const tools = Array.from(this.setup.tools.values(), (tool) => {
      const { name, entry } = tool;
      const usable = this.definitionOf(tool);
      const state = (usable.ok ? "READY" : usable.refusal.code.replace("JPS-GOVERN-", "")) as ToolState;
      return { name, server: "server" in entry ? entry.server : null, tier: entry.tier, state };
    });
    return { servers, tools };
  }
}
