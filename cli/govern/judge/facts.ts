import { isAbsolute } from "node:path";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { isArray, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { type Hook, rootOf, type Setup, type Tool } from "../setup/setup.ts";
import type { CommandEntry, HookEntry, ToolEntry } from "../setup/shape.ts";
import { commandLine } from "./command-line.ts";
import { declaredArguments } from "./names.ts";
import { mirrorOf } from "./numbers.ts";
import { type Confinement, type Resolved, resolveForCommand, resolveForHook, resolveForServer } from "./paths.ts";

/** Known from the transport alone. */
export type Caller = {
  readonly subject: string | null;
  readonly authority: "low" | "medium" | "high" | "sovereign";
  /** Those of the token that `http.claims` lists. Absent if it is not configured. */
  readonly claims?: JsonObject;
};

export const LOCAL_CALLER: Caller = { subject: null, authority: "low" };

/** Each claim that `visibleTo` names must be, or be a list that holds, one of the values given for it. */
export function isVisible({ entry }: Tool, { claims }: Caller): boolean {
  return [...(entry.visibleTo ?? [])].every(([claim, wanted]) =>
    [wanted].flat().some((value) => [member(claims, claim)].flat().includes(value)),
  );
}

/** A call that is fit to be judged. What is dispatched is built from these very values. */
export interface Prepared {
  /** All but `now` and `history`. */
  readonly facts: JsonObject;
  readonly arguments: JsonObject;
  /** Empty unless the tool is a command. */
  readonly argv: readonly string[];
  /** Why `commands` is missing, if it is. */
  readonly hint?: string | undefined;
}

/** An argument that is a path, or a list of them. */
interface PathArgument {
  /** What the tool gets. */
  readonly value: Json;
  readonly segments: Json;
  readonly all: readonly Resolved[];
}

type PathArguments = Map<string, PathArgument>;

const WANTED = { path: "an existing file", "new-path": "a new file in an existing folder" };

export function pathNames(entry: ToolEntry | HookEntry): readonly string[] {
  return "argv" in entry
    ? entry.params.filter(({ type }) => type.endsWith("path")).map(({ name }) => name)
    : entry.paths;
}

function commandPaths(confinement: Confinement, { params }: CommandEntry, given: JsonObject): Result<PathArguments> {
  const found: PathArguments = new Map();
  for (const { name, type, flag } of params) {
    const path = member(given, name);
    if (typeof path !== "string" || (type !== "path" && type !== "new-path")) continue;
    if (!flag && path.startsWith("-")) return deny("ARGUMENTS", `${quote(name)} must not start with \`-\``);
    const resolved = resolveForCommand(confinement, path, type);
    const rule = "relative to the project and inside it, away from hidden entries and policy files";
    if (!resolved) return deny("PATH", `${quote(name)} must name ${WANTED[type]}, ${rule}`);
    found.set(name, { value: resolved.segments.join("/"), segments: resolved.segments, all: [resolved] });
  }
  return ok(found);
}

function listedPaths(
  names: readonly string[],
  given: JsonObject,
  resolve: (path: string) => Resolved | undefined,
): Result<PathArguments> {
  const found: PathArguments = new Map();
  for (const name of names) {
    const value = member(given, name);
    if (value === undefined) continue;
    const all: Resolved[] = [];
    for (const path of isArray(value) ? value : [value]) {
      const resolved = typeof path === "string" ? resolve(path) : undefined;
      if (!resolved)
        return deny("PATH", `${quote(name)} must be a path inside the project, away from the governor's own files`);
      all.push(resolved);
    }
    const each = (part: keyof Resolved): Json =>
      isArray(value) ? all.map((one) => one[part]) : (all[0]?.[part] ?? null);
    found.set(name, { value: each("absolute"), segments: each("segments"), all });
  }
  return ok(found);
}

/** Undefined if one is left out, since the tool then picks a path that nobody has seen. */
function pathsFact(names: readonly string[], found: PathArguments): Json | undefined {
  if (!names.every((name) => found.has(name))) return undefined;
  return [...found.values()].flatMap(({ all }) => all.map(({ segments }) => segments.join("/") || "."));
}

function commandsFact(setup: Setup, names: readonly string[], given: JsonObject): { commands?: Json; hint?: string } {
  const commands: Json[] = [];
  for (const name of names) {
    const line = member(given, name);
    const reading = typeof line === "string" ? setup.readCommands?.(line) : undefined;
    if (!reading) return { hint: `${quote(name)} is not given as text` };
    if ("obstacle" in reading) return { hint: `${quote(name)} cannot be read, as it has ${reading.obstacle}` };
    commands.push(...reading.commands);
  }
  return { commands };
}

interface Checked {
  readonly given: JsonObject;
  /** The names of the arguments that the tool has. */
  readonly declared: readonly string[];
  readonly found: PathArguments;
  readonly caller: Caller;
}

function prepared(
  setup: Setup,
  { name, entry }: Tool | Hook,
  { given, declared, found, caller }: Checked,
): Result<Prepared> {
  const column = (part: "value" | "segments"): JsonObject =>
    Object.fromEntries(Array.from(found, ([argument, path]) => [argument, path[part]]));
  const judged = { ...given, ...column("value") };
  const argv = "argv" in entry ? commandLine(entry, judged) : ok([]);
  if (!argv.ok) return argv;
  const paths = pathsFact(pathNames(entry), found);
  const { commands, hint } = commandsFact(setup, entry.shell, judged);
  const facts = {
    tool: name,
    tier: entry.tier,
    approved: false,
    arguments: judged,
    decimal: mirrorOf(judged) ?? {},
    supplied: Object.fromEntries(declared.map((argument) => [argument, Object.hasOwn(given, argument)])),
    segments: column("segments"),
    ...(paths && { paths }),
    ...(commands && { commands }),
    caller,
  };
  return ok({ facts, arguments: judged, argv: argv.value, hint });
}

/** Resolves the paths of arguments that fit `definition`, and derives the facts. */
export function prepareValid(
  setup: Setup,
  tool: Tool,
  definition: JsonObject,
  given: JsonObject,
  caller: Caller,
): Result<Prepared> {
  const { entry } = tool;
  const declared = Object.keys(declaredArguments(definition));
  // A slip in `paths` would leave the real argument unconfined.
  const stray = pathNames(entry).find((name) => !declared.includes(name));
  if (stray !== undefined) return deny("PATH", `\`paths\` lists ${quote(stray)}, which the tool does not have`);
  const confinement = { setup, root: rootOf(setup, entry), tier: entry.tier };
  const found =
    "argv" in entry
      ? commandPaths(confinement, entry, given)
      : listedPaths(entry.paths, given, (path) => resolveForServer(confinement, path));
  return found.ok ? prepared(setup, tool, { given, declared, found: found.value, caller }) : found;
}

/** A built-in tool has no schema here, so any argument will do. Without `cwd`, a path must be absolute. */
export function prepareHook(
  setup: Setup,
  hook: Hook,
  given: JsonObject,
  caller: Caller,
  cwd: string | undefined,
): Result<Prepared> {
  const { entry } = hook;
  const confinement = { setup, root: rootOf(setup, entry), tier: entry.tier };
  const found = listedPaths(entry.paths, given, (path) =>
    cwd !== undefined || isAbsolute(path) ? resolveForHook(confinement, path, cwd ?? confinement.root) : undefined,
  );
  const declared = [...entry.paths, ...entry.shell, ...Object.keys(given)];
  return found.ok ? prepared(setup, hook, { given, declared, found: found.value, caller }) : found;
}

export const REPIN = "its owner must review it with `jpack govern pin`, and restart the governor";

/** The definition that calls are checked against, as far as the files alone can say. */
export function pinnedDefinition({ name, definition, serverChanged }: Tool): Result<JsonObject> {
  if (!definition) return deny("UNPINNED", `${quote(name)} is UNPINNED`, REPIN);
  return serverChanged
    ? deny("CHANGED", `${quote(name)} is CHANGED: its server's entry is not as pinned`, REPIN)
    : ok(definition);
}
