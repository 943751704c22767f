// Finds a project as a commit had it, and which of its packs became which of today's.
import { basename, posix } from "node:path";
import { describeProblem, ok, type Result } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { sorted } from "../../core/json/order.ts";
import { decodeUtf8, type Source } from "../../core/json/source.ts";
import { cleanPath } from "../../host/confine.ts";
import { digestOf } from "../../host/digest.ts";
import type { Files } from "../../host/files.ts";
import { type Commit, isGitFault } from "../../host/git.ts";
import type { NamedPack } from "../choose.ts";
import { loadDeclaredPack, loadPackFrom } from "../load.ts";
import { CONFIG_NAME, projectIn } from "../open.ts";
import type { PackEntry, ReadableProject } from "../project.ts";

/** A pack on one side of a change. */
export interface PackVersion extends NamedPack {
  readonly project: ReadableProject;
  /** Undefined if its tests are not known, as for a pack that came from outside the project. */
  readonly matrices: readonly string[] | undefined;
}

export interface PackPair {
  /** Its decision id today, or else the one that it had. */
  readonly id: string;
  readonly old?: PackVersion | undefined;
  readonly next?: PackVersion | undefined;
  /** Why the commit's version could not be read, if it has one. */
  readonly unreadable?: string | undefined;
}

export interface History {
  readonly project: ReadableProject;
  readonly pairs: readonly PackPair[];
}

const MAY_BE_PACK = /\.(?:json|dmn|pack\.md|pack\.xlsx)$/i;

/** Git may convert line endings at checkout, and no format of ours gives them a meaning. */
export function isSameText(one: Source, other: Source): boolean {
  if (digestOf(one.bytes) === digestOf(other.bytes)) return true;
  const [first, second] = [one, other].map(({ bytes }) => decodeUtf8(bytes)?.replaceAll("\r\n", "\n"));
  return first !== undefined && first === second;
}

type Likeness = (old: PackVersion, next: PackVersion) => boolean;

const samePath: Likeness = (old, next) => cleanPath(old.path) === cleanPath(next.path);
const sameText: Likeness = (old, next) => isSameText(old.loaded.source, next.loaded.source);
const sameOwnId: Likeness = (old, next) => old.loaded.packId === next.loaded.packId;

/** Pairs by the surest sign first. Whatever it pairs leaves `olds` and enters `found`. */
function match(
  olds: Set<PackVersion>,
  current: readonly PackVersion[],
  found: Map<string, PackVersion>,
  signs: readonly Likeness[],
): void {
  for (const isLike of signs) {
    for (const next of current) {
      const old = found.has(next.id) ? undefined : [...olds].find((each) => isLike(each, next));
      if (old && olds.delete(old)) found.set(next.id, old);
    }
  }
}

/** The packs among some files. A file that is none, or cannot be read as one, is passed over. */
async function packsAmong(
  files: Files,
  paths: readonly string[],
  project: ReadableProject,
): Promise<Result<PackVersion[]>> {
  const packs: PackVersion[] = [];
  for (const path of paths) {
    const source = files.read(path, DOCUMENT_BYTES);
    if (isGitFault(source)) return source;
    const loaded = source.ok ? await loadPackFrom(source.value) : undefined;
    if (loaded?.specVersion) packs.push({ id: "", path, loaded, project, matrices: undefined });
  }
  return ok(packs);
}

/** The folders in which files that are gone may have made a project. */
function formerRoots(gone: readonly string[], configName: string): Set<string> {
  const roots = new Set<string>();
  for (const path of gone) {
    const parts = path.split("/");
    const depth = parts.at(-1) === configName ? 1 : parts.at(-2) === "packs" ? 2 : 0;
    if (depth > 0) roots.add(parts.slice(0, -depth).join("/") || ".");
  }
  return roots;
}

/** The project at the same place, or else the one that has left its place and shares most packs with today's. */
async function formerProject(
  commit: Commit,
  configName: string,
  current: readonly PackVersion[],
): Promise<Result<ReadableProject>> {
  const here = projectIn(commit.filesIn(commit.folder), configName);
  if (!here.ok || here.value.config || here.value.packs.length > 0) return here;
  const gone = commit.goneFiles((path) => MAY_BE_PACK.test(path));
  if (!gone.ok) return gone;
  const ids = new Set(current.map(({ loaded }) => loaded.packId));
  let best = { project: here.value, shared: 0 };
  for (const root of formerRoots(gone.value, configName)) {
    // A folder that is still a project today has lent a pack, and has not moved.
    if (commit.isOnDisk(`${root}/${configName}`) || commit.isOnDisk(`${root}/packs`)) continue;
    const project = projectIn(commit.filesIn(root), configName);
    if (!project.ok) continue;
    const paths = project.value.packs.map(({ path }) => path);
    const packs = await packsAmong(project.value.folder, paths, project.value);
    if (!packs.ok) return packs;
    const shared = packs.value.filter(({ loaded }) => ids.has(loaded.packId)).length;
    if (shared > best.shared) best = { project: project.value, shared };
  }
  return ok(best.project);
}

async function versionOf(project: ReadableProject, entry: PackEntry): Promise<Result<PackVersion>> {
  const { id, path, matrices } = entry;
  const loaded = await loadDeclaredPack(project, entry);
  return loaded.ok ? ok({ id, path, loaded: loaded.value, project, matrices }) : loaded;
}

function realPathOf(commit: Commit, { path }: PackVersion): string {
  return commit.realPath(posix.join(commit.folder, path));
}

/**
 * Packs that the former project did not declare: at today's paths before it had a configuration, behind a link that it
 * did not have, or anywhere else.
 */
async function matchUndeclared(
  commit: Commit,
  former: ReadableProject,
  current: readonly PackVersion[],
  found: Map<string, PackVersion>,
): Promise<Result<void>> {
  const unmatched = (): PackVersion[] => current.filter(({ id }) => !found.has(id));
  const inPlace = await packsAmong(former.folder, former.config ? [] : unmatched().map(({ path }) => path), former);
  if (!inPlace.ok) return inPlace;
  match(new Set(inPlace.value), current, found, [samePath]);
  const linked = unmatched().filter((next) => realPathOf(commit, next) !== posix.join(commit.folder, next.path));
  const targets = await packsAmong(
    commit.filesIn("."),
    linked.map((next) => realPathOf(commit, next)),
    former,
  );
  if (!targets.ok) return targets;
  match(new Set(targets.value), linked, found, [(old, next) => old.path === realPathOf(commit, next)]);
  if (unmatched().length === 0) return ok(undefined);
  const gone = commit.goneFiles((path) => MAY_BE_PACK.test(path));
  const elsewhere = gone.ok ? await packsAmong(commit.filesIn("."), gone.value, former) : gone;
  if (!elsewhere.ok) return elsewhere;
  const taken = new Set([...found.values()].map(({ loaded }) => digestOf(loaded.source.bytes)));
  const free = elsewhere.value.filter(({ loaded }) => !taken.has(digestOf(loaded.source.bytes)));
  match(new Set(free), current, found, [sameText, sameOwnId]);
  return ok(undefined);
}

/** With `only`, no other pack of today's need be readable, and no other pair is given. */
export async function historyOf(project: ReadableProject, commit: Commit, only?: string): Promise<Result<History>> {
  const current: PackVersion[] = [];
  for (const entry of project.packs) {
    const version = await versionOf(project, entry);
    if (version.ok) current.push(version.value);
    else if (only === undefined || only === entry.id) return version;
  }
  const opened = await formerProject(commit, basename(project.configPath) || CONFIG_NAME, current);
  if (!opened.ok) return opened;
  const former = opened.value;

  const declared = new Set(project.packs.map(({ id }) => id));
  const found = new Map<string, PackVersion>();
  const unreadable = new Map<string, string>();
  const removed = new Set<PackVersion>();
  for (const entry of former.packs.filter(({ path }) => former.folder.exists(path))) {
    const version = await versionOf(former, entry);
    if (isGitFault(version)) return version;
    if (!version.ok) unreadable.set(entry.id, describeProblem(version.refusal));
    else if (declared.has(entry.id)) found.set(entry.id, version.value);
    else removed.add(version.value);
  }
  const open = current.filter(({ id }) => !unreadable.has(id));
  match(removed, open, found, [samePath, sameText, sameOwnId]);
  const searched = await matchUndeclared(commit, former, open, found);
  if (!searched.ok) return searched;
  for (const next of open.filter(({ id }) => !found.has(id))) {
    const checkout = commit.unknownCheckoutOf(realPathOf(commit, next));
    if (checkout === undefined) continue;
    unreadable.set(next.id, `it is in the repository ${quotePath(checkout)}, of which the commit names no version`);
  }

  const nexts = new Map(current.map((version) => [version.id, version]));
  for (const old of removed) found.set(old.id, old);
  const pairs = sorted(new Set([...nexts.keys(), ...found.keys(), ...unreadable.keys()])).map(
    (id): PackPair => ({ id, old: found.get(id), next: nexts.get(id), unreadable: unreadable.get(id) }),
  );
  const wanted = pairs.filter(
    ({ id, old }) => only === undefined || only === id || (only === old?.id && !nexts.has(only)),
  );
  return ok({ project: former, pairs: wanted });
}
