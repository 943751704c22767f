// Reading a resource and getting a prompt are calls like any other. A server that exposes them gets a tool named
// `SERVER/resources` or `SERVER/prompts`, which is judged, held, logged and replayed as tools are, but never listed.
import { pointerTo } from "../../core/json/pointer.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { GovernConfig, ServerToolEntry } from "./shape.ts";

export const JUDGED_KINDS = ["resources", "prompts"] as const;
export type JudgedKind = (typeof JUDGED_KINDS)[number];

export const RELAYED_METHODS = { resources: "resources/read", prompts: "prompts/get" } as const;

const TEXT = { type: "string" };
const SCHEMAS: Readonly<Record<JudgedKind, JsonObject>> = {
  resources: { type: "object", properties: { uri: TEXT }, required: ["uri"] },
  prompts: {
    type: "object",
    properties: { name: TEXT, arguments: { type: "object", additionalProperties: TEXT } },
    required: ["name"],
  },
};

export function relayedName(server: string, kind: JudgedKind): string {
  return `${server}/${kind}`;
}

/** Undefined for the name of a configured tool, which cannot hold a slash. */
export function relayedKind(name: string): JudgedKind | undefined {
  return JUDGED_KINDS.find((kind) => name.endsWith(`/${kind}`));
}

export function relayedDefinition(name: string): JsonObject | undefined {
  const kind = relayedKind(name);
  return kind && { name, inputSchema: SCHEMAS[kind] };
}

export function relayedEntries({ mcpServers }: GovernConfig): [string, ServerToolEntry][] {
  return [...(mcpServers ?? [])].flatMap(([server, entry]) =>
    JUDGED_KINDS.filter((kind) => entry.expose?.includes(kind)).map((kind): [string, ServerToolEntry] => [
      relayedName(server, kind),
      { tier: "readonly", ...entry[kind], server, name: relayedName(server, kind), paths: [], shell: [] },
    ]),
  );
}

/** Where the configuration describes a tool. */
export function toolPointer(name: string): string {
  const kind = relayedKind(name);
  return pointerTo(kind ? ["mcpServers", name.slice(0, name.lastIndexOf("/")), kind] : ["tools", name]);
}
