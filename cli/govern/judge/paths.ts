import { lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { CONFIG_NAME } from "../../workspace/open.ts";
import { declaredPaths } from "../../workspace/project.ts";
import { scenarioPaths } from "../../workspace/scenario-files.ts";
import { PINS_NAME } from "../setup/pins.ts";
import type { Setup } from "../setup/setup.ts";
import { GOVERN_NAME, type Tier } from "../setup/shape.ts";
import { STATE_FOLDER } from "../state/folder.ts";

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;
const SEPARATOR = process.platform === "win32" ? /[/\\]/ : "/";
/** Windows drops a final dot or space from a name, and reads `:` as the start of a stream's name. */
const ALIASED = process.platform === "win32" ? /[. ]$|:/ : /(?!)/;

/** The only ASCII characters with a second spelling in Unicode are these three. */
const RESPELLABLE = /[K;`\P{ASCII}]/u;
/** A server that trims a path, or takes `\` for `/`, would go somewhere else. */
const AMBIGUOUS = /\s$|\.\.\\|\\\.\./;

export interface Resolved {
  readonly absolute: string;
  /** Its parts below the root. */
  readonly segments: readonly string[];
}

function statsAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

/** Servers and disks take a name that does not exist for an entry that is the same in Unicode's normal form. */
function entryFor(folder: string, name: string): string {
  if (!RESPELLABLE.test(name) || statsAt(join(folder, name)) || !statsAt(folder)) return name;
  const [entry = name, rival] = readdirSync(folder).filter((other) => other.normalize() === name.normalize());
  if (rival !== undefined) throw new RangeError("the name has two spellings");
  return entry;
}

/** A link here, such as `self`, leads to another place for each process. */
const PER_PROCESS = /^\/proc(?:\/|$)/;

interface Walk {
  /** How many more may be followed. */
  links: number;
  /** Whether another process will follow the same path. */
  readonly isForClient?: boolean;
}

/** Where `path` leads, one part at a time as the system would go. Parts that do not exist yet are kept. */
function follow(from: string, path: string, walk: Walk): string {
  const { root } = parse(path);
  let here = root || from;
  for (const name of path.slice(root.length).split(SEPARATOR)) {
    const next = join(here, entryFor(here, name));
    const stats = statsAt(next);
    if (stats?.isSymbolicLink()) {
      if (--walk.links < 0) throw new RangeError("too many links");
      if (walk.isForClient && PER_PROCESS.test(here)) throw new RangeError("the link depends on who follows it");
      here = follow(here, readlinkSync(next), walk);
      // The disk may ignore case, and a pack must see one spelling for one file.
    } else here = stats && process.platform !== "linux" ? realpathSync.native(next) : next;
  }
  return here;
}

/** Undefined if the path leaves the root or cannot be followed. A relative one starts at a hook's `cwd`, or the root. */
function resolveInside(givenRoot: string, path: string, cwd?: string): Resolved | undefined {
  if (path === "" || path.length > LONGEST_PATH) return undefined;
  try {
    const root = realpathSync.native(givenRoot);
    const walk = { links: MOST_LINKS, isForClient: cwd !== undefined };
    const absolute = follow(cwd === undefined ? root : follow(root, cwd, walk), path, walk);
    const route = relative(root, absolute);
    const segments = route === "" ? [] : route.split(sep);
    const outside = segments[0] === ".." || isAbsolute(route) || segments.some((name) => ALIASED.test(name));
    return outside ? undefined : { absolute, segments };
  } catch {
    return undefined;
  }
}

/** Files and folders, some of which may not exist yet, that would change what the governor allows. */
function policyPaths({ project, config }: Setup): string[] {
  const configName = basename(project.configPath) || CONFIG_NAME;
  const scenarios = scenarioPaths(project.folder);
  return [
    ...[CONFIG_NAME, configName].flatMap((name) => [name, name.replace(/\.json$/, ".lock.json")]),
    GOVERN_NAME,
    PINS_NAME,
    ...(project.config ? (scenarios.ok ? scenarios.value : []) : ["packs", "matrices", "graphs"]),
    ...declaredPaths(project),
    ...(project.audit ? ["", ".lock"].map((ending) => `${project.audit?.dir}/evaluations.jsonl${ending}`) : []),
    ...(config.http?.jwksFile ? [config.http.jwksFile] : []),
  ];
}

function folded(path: string): string {
  return `${path}${sep}`.toLowerCase().normalize();
}

/** Where the project's own files are, as absolute paths with links followed. */
interface Guarded {
  readonly state: readonly string[];
  readonly policy: readonly string[];
}

const guardedPlaces = new WeakMap<Setup, Guarded>();

function placesOf(projectRoot: string, paths: readonly string[]): string[] {
  return paths.map((path) => {
    try {
      return folded(follow(realpathSync.native(projectRoot), path, { links: MOST_LINKS }));
    } catch {
      return folded(resolve(projectRoot, path));
    }
  });
}

function guardedBy(setup: Setup): Guarded {
  const { root } = setup.project.folder;
  const guarded = guardedPlaces.get(setup) ?? {
    state: placesOf(root, [STATE_FOLDER]),
    policy: placesOf(root, policyPaths(setup)),
  };
  guardedPlaces.set(setup, guarded);
  return guarded;
}

/** A folder that holds one of `places` counts too, since it can be moved. The root itself does not. */
function touches(places: readonly string[], { absolute, segments }: Resolved): boolean {
  const path = folded(absolute);
  return places.some((place) => path.startsWith(place) || (segments.length > 0 && place.startsWith(path)));
}

/** What limits the paths of one tool. */
export interface Confinement {
  readonly setup: Setup;
  readonly root: string;
  readonly tier: Tier;
}

/** Whatever the packs say: a tool that could write a hold or a policy file could approve its own calls. */
export function resolveForServer({ setup, root, tier }: Confinement, path: string, cwd?: string): Resolved | undefined {
  const resolved = resolveInside(root, path, cwd);
  const { state, policy } = guardedBy(setup);
  if (!resolved || AMBIGUOUS.test(resolved.absolute) || touches(state, resolved)) return undefined;
  return tier !== "readonly" && touches(policy, resolved) ? undefined : resolved;
}

/**
 * A hook cannot hand the tool the path that was judged, so the path must lead to one place however it is read:
 * whether or not the client trims it, expands `~`, or folds `..` before it follows links.
 */
export function resolveForHook(confinement: Confinement, path: string, cwd: string): Resolved | undefined {
  if (path !== path.trim() || path.startsWith("~")) return undefined;
  const resolved = resolveForServer(confinement, path, cwd);
  const isPlain = !path.includes("..") && !cwd.includes("..");
  return isPlain || resolveInside(confinement.root, resolve(cwd, path))?.absolute === resolved?.absolute
    ? resolved
    : undefined;
}

/** A command's path. Every failure looks the same, so that a caller learns nothing of what lies outside. */
export function resolveForCommand(
  { setup, root }: Confinement,
  path: string,
  type: "path" | "new-path",
): Resolved | undefined {
  const resolved = parse(path).root === "" ? resolveInside(root, path) : undefined;
  if (!resolved || resolved.segments.some((name) => name.startsWith("."))) return undefined;
  const { state, policy } = guardedBy(setup);
  if (touches(state, resolved) || touches(policy, resolved)) return undefined;
  const stats = statsAt(resolved.absolute);
  if (type === "path") return stats?.isFile() ? resolved : undefined;
  // A dangling link resolves to a name that is free, so the name as given must be free too.
  const folder = resolveInside(root, dirname(path));
  const free =
    !stats && folder && statsAt(folder.absolute)?.isDirectory() && !statsAt(join(folder.absolute, basename(path)));
  return free ? resolved : undefined;
}
