import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { isArray, isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import type { Setup, Tool } from "../setup/setup.ts";
import type { CommandEntry, ServerToolEntry } from "../setup/shape.ts";
import { commandLine } from "./command-line.ts";
import { declaredArguments } from "./names.ts";
import { mirrorOf } from "./numbers.ts";
import { type Resolved, resolveForCommand, resolveForServer } from "./paths.ts";
import { argumentsFault } from "./schema.ts";

/** Known from the transport alone. */
export type Caller = {
  readonly subject: string | null;
  readonly authority: "low" | "medium" | "high" | "sovereign";
  /** Those of the token that `http.claims` lists. Absent if it is not configured. */
  readonly claims?: JsonObject;
};

export const LOCAL_CALLER: Caller = { subject: null, authority: "low" };

/** A call that is fit to be judged. What is dispatched is built from these very values. */
export interface Prepared {
  readonly facts: JsonObject;
  readonly arguments: JsonObject;
  /** Empty for a server's tool. */
  readonly argv: readonly string[];
}

type Places = Map<string, { readonly value: Json; readonly segments: Json }>;

const WANTED = { path: "an existing file", "new-path": "a new file in an existing folder" };

function commandPlaces(setup: Setup, { params }: CommandEntry, given: JsonObject): Result<Places> {
  const places: Places = new Map();
  for (const { name, type, flag } of params) {
    const path = member(given, name);
    if (typeof path !== "string" || (type !== "path" && type !== "new-path")) continue;
    if (!flag && path.startsWith("-")) return deny("ARGUMENTS", `${quote(name)} must not start with \`-\``);
    const resolved = resolveForCommand(setup, path, type);
    const rule = "relative to the project and inside it, away from hidden entries and policy files";
    if (!resolved) return deny("PATH", `${quote(name)} must name ${WANTED[type]}, ${rule}`);
    places.set(name, { value: resolved.segments.join("/"), segments: resolved.segments });
  }
  return ok(places);
}

function serverPlaces(
  setup: Setup,
  { paths, tier }: ServerToolEntry,
  given: JsonObject,
  declared: JsonObject,
): Result<Places> {
  const places: Places = new Map();
  for (const name of paths) {
    // A slip in `paths` would leave the real argument unconfined.
    if (!Object.hasOwn(declared, name))
      return deny("PATH", `\`paths\` lists ${quote(name)}, which the tool does not have`);
    const value = member(given, name);
    if (value === undefined) continue;
    const all: Resolved[] = [];
    for (const path of isArray(value) ? value : [value]) {
      const resolved = typeof path === "string" ? resolveForServer(setup, path, tier) : undefined;
      if (!resolved)
        return deny("PATH", `${quote(name)} must be a path inside the project, away from the governor's own files`);
      all.push(resolved);
    }
    const each = (part: keyof Resolved): Json =>
      isArray(value) ? all.map((one) => one[part]) : (all[0]?.[part] ?? null);
    places.set(name, { value: each("absolute"), segments: each("segments") });
  }
  return ok(places);
}

/** Checks a call's arguments against `definition`, resolves its paths, and derives the facts. */
export function prepare(
  setup: Setup,
  tool: Tool,
  definition: JsonObject,
  given: Json,
  caller: Caller,
): Result<Prepared> {
  if (!isObject(given)) return deny("ARGUMENTS", "the arguments must be an object");
  const { name, entry } = tool;
  const declared = declaredArguments(definition);
  const places =
    argumentsFault(definition, given, "server" in entry && entry.additionalProperties) ??
    ("argv" in entry ? commandPlaces(setup, entry, given) : serverPlaces(setup, entry, given, declared));
  if (!places.ok) return places;
  const column = (part: "value" | "segments"): JsonObject =>
    Object.fromEntries(Array.from(places.value, ([argument, place]) => [argument, place[part]]));
  const judged = { ...given, ...column("value") };
  const argv = "argv" in entry ? commandLine(entry, judged) : ok([]);
  if (!argv.ok) return argv;
  const facts = {
    tool: name,
    tier: entry.tier,
    approved: false,
    arguments: judged,
    decimal: mirrorOf(judged) ?? {},
    supplied: Object.fromEntries(Object.keys(declared).map((argument) => [argument, Object.hasOwn(given, argument)])),
    segments: column("segments"),
    caller,
  };
  return ok({ facts, arguments: judged, argv: argv.value });
}

export const REPIN = "its owner must review it with `jpack govern pin`, and restart the governor";

/** The definition that calls are checked against, as far as the files alone can say. */
export function pinnedDefinition({ name, definition, serverChanged }: Tool): Result<JsonObject> {
  if (!definition) return deny("UNPINNED", `${quote(name)} is UNPINNED`, REPIN);
  return serverChanged
    ? deny("CHANGED", `${quote(name)} is CHANGED: its server's entry is not as pinned`, REPIN)
    : ok(definition);
}
