import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Surroundings } from "../../workspace/open.ts";
import { deny } from "../denial.ts";
import { compiles } from "../judge/dialect.ts";
import { pinnedDefinition, REPIN } from "../judge/facts.ts";
import { isSame } from "../setup/pins.ts";
import type { Setup, Tool } from "../setup/setup.ts";
import type { Tier } from "../setup/shape.ts";
import { Downstream, type Finding } from "./downstream.ts";
import { routeTo, sourceOf } from "./route.ts";

export type ToolState = "READY" | "OFFLINE" | "MISSING" | "UNPINNED" | "CHANGED";

export type ServerStatus = {
  readonly name: string;
  readonly source: string;
  readonly state: Finding["state"];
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

  constructor(setup: Setup, env: Surroundings["env"], onFinding: () => void = () => {}) {
    this.setup = setup;
    for (const [name, entry] of setup.config.mcpServers ?? [])
      this.servers.set(name, new Downstream(routeTo(entry, { cwd: setup.project.folder.root, env }), onFinding));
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
    const finding = this.serverOf(tool)?.finding;
    if (!("server" in entry) || !finding) return pinnedDefinition(tool);
    if (finding.state === "OFFLINE")
      return deny("OFFLINE", `the server ${quote(entry.server)} is OFFLINE: ${finding.reason}`);
    const [definition, twin] = finding.tools.get(entry.name ?? name) ?? [];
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
      const finding = this.servers.get(name)?.finding;
      if (!finding) return [];
      const online = finding.state === "ONLINE";
      return [
        {
          name,
          source: sourceOf(entry),
          state: finding.state,
          checkedAt: finding.checkedAt,
          toolCount: online ? finding.tools.size : null,
          protocolVersion: (online && finding.protocolVersion) || null,
          reason: online ? null : finding.reason,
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
