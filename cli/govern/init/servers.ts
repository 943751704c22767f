// Turns the servers of a client's `.mcp.json` into the governor's.
import { isAbsolute, relative, resolve, sep } from "node:path";
import * as v from "valibot";
import { EXIT, ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyObject, keyed, readShape, Text } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import { isArray, isObject, type Json, type JsonObject, textMember } from "../../core/json/value.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { isFolder } from "../setup/setup.ts";
import { serverMisfit } from "../setup/shape.ts";

const ClientShape = v.object({ mcpServers: keyed(Text, AnyObject) });
const KEPT = ["type", "command", "args", "env", "url", "headers"];
const WITH_DEFAULT = /\$\{([A-Za-z_][A-Za-z0-9_]*):-([^}]*)\}/g;
const SECRET_NAME = /key|token|secret|password|credential|authorization|cookie/i;

export interface Imported {
  readonly servers: ReadonlyMap<string, JsonObject>;
  /** The servers that were started on a folder, and so probably take paths. */
  readonly fileServers: ReadonlySet<string>;
  readonly leftOut: readonly { readonly name: string; readonly reason: string }[];
  readonly notes: readonly string[];
}

/** The governor has no `${NAME:-default}`, so each becomes whichever of the two is in force now. */
function withoutDefaults(value: Json, env: Surroundings["env"]): Json {
  if (typeof value === "string")
    return value.replace(WITH_DEFAULT, (_, name: string, fallback: string) => (env[name] ? `\${${name}}` : fallback));
  if (isArray(value)) return value.map((item) => withoutDefaults(item, env));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutDefaults(item, env)]));
}

function textsIn(value: Json | undefined): string[] {
  return isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

function whyUnusable(entry: JsonObject): string | undefined {
  const words = [textMember(entry, "command"), ...textsIn(entry.args)];
  if (words.includes("govern") && words.some((word) => word.includes("jpack"))) return "it is a governor itself";
  if (entry.disabled === true) return "it is disabled";
  return entry.type === "sse" ? "the governor speaks Streamable HTTP, and not the older SSE transport" : undefined;
}

function isOutside(root: string, folder: string): boolean {
  const route = relative(root, folder);
  return route.split(sep)[0] === ".." || isAbsolute(route);
}

function literalSecrets({ env, headers }: JsonObject): string[] {
  return [env, headers]
    .flatMap((values) => (isObject(values) ? Object.entries(values) : []))
    .filter(([name, value]) => SECRET_NAME.test(name) && !String(value).includes("${"))
    .map(([name]) => quote(name));
}

/** `root` is the folder in which the client started them. */
export function importServers(source: Source, root: string, env: Surroundings["env"]): Result<Imported> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) return recode(parsed, "GOVERN-INIT");
  const client = readShape(ClientShape, parsed.value, { source, code: "GOVERN-INIT", exit: EXIT.malformed });
  if (!client.ok) return client;
  const servers = new Map<string, JsonObject>();
  const fileServers = new Set<string>();
  const leftOut: { name: string; reason: string }[] = [];
  const notes: string[] = [];
  for (const [name, written] of client.value.mcpServers) {
    const kept = Object.entries(written).filter(([member]) => KEPT.includes(member));
    const entry = withoutDefaults(Object.fromEntries(kept), env) as JsonObject;
    const reason = whyUnusable(written) ?? serverMisfit(entry);
    if (reason !== undefined) {
      leftOut.push({ name, reason });
      continue;
    }
    const folders = textsIn(entry.args).filter((word) => word !== "" && isFolder(resolve(root, word)));
    if (folders.length > 0) fileServers.add(name);
    // A root of its own is also where the server starts, which would change what a relative argument means.
    const [only = ""] = folders;
    const hasOwnRoot = folders.length === 1 && isAbsolute(only) && isOutside(root, only);
    servers.set(name, hasOwnRoot ? { ...entry, root: only } : entry);
    if (!hasOwnRoot && folders.some((folder) => isOutside(root, resolve(root, folder))))
      notes.push(`${quote(name)} serves a folder outside the root, where every path is VOID: give it a \`root\``);
    const dropped = Object.keys(written).filter((member) => !KEPT.includes(member));
    if (dropped.length > 0) notes.push(`${quote(name)} was copied without ${listed(dropped.map(quote))}`);
    const secrets = literalSecrets(entry);
    if (secrets.length > 0)
      notes.push(
        `${quote(name)} spells out ${listed(secrets)}: write \${NAME} instead and pin again, before you commit`,
      );
  }
  return ok({ servers, fileServers, leftOut, notes });
}
