import { basename } from "node:path";
import { describeProblem, EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { sorted } from "../../core/json/order.ts";
import { ID } from "../../core/json/shape.ts";
import { type Commit, openCommit } from "../../host/git.ts";
import type { NamedPack } from "../choose.ts";
import { readConfig } from "../config.ts";
import { graphFrom, loadDeclaredGraph, loadDeclaredPack, loadPackFrom } from "../load.ts";
import { CONFIG_NAME } from "../open.ts";
import { type Declarations, findPack, type Project } from "../project.ts";
import { cancelled, type Workspace } from "../workspace.ts";
import { type Change, type ChangeOptions, changeBetween, sideOf } from "./change.ts";

export interface GraphChange {
  readonly id: string;
  readonly change: "added" | "removed" | "changed";
}

/** All that bears on what a graph decides, in no particular order. */
function wiringOf({ nodes, edges, result }: Graph): string {
  const parts = [
    ...Array.from(nodes, ([node, { pack }]) => [node, pack]),
    ...edges.map(({ from, to, fact, evidence }) => [from, to, fact, evidence?.id, evidence?.onUnresolved]),
  ];
  return JSON.stringify([result, sorted(parts.map((part) => JSON.stringify(part)))]);
}

/** The graphs that are not wired as in the commit. Their packs may all be the same while their decisions are not. */
export async function graphChanges(
  project: Project,
  commit: Commit,
  oldPaths: ReadonlyMap<string, string>,
): Promise<Result<GraphChange[]>> {
  const changes: GraphChange[] = [];
  for (const id of sorted(new Set([...project.graphs.map((entry) => entry.id), ...oldPaths.keys()]))) {
    const [entry, path] = [project.graphs.find((each) => each.id === id), oldPaths.get(id)];
    const source = path === undefined ? ok(undefined) : await commit.read(path);
    if (!source.ok) return source;
    const [old, next] = [source.value && graphFrom(ok(source.value)), entry && loadDeclaredGraph(project, entry)];
    if (next && !next.ok) return next;
    if (!old && !next) continue;
    if (!old || !next) changes.push({ id, change: old ? "removed" : "added" });
    else if (!old.ok || wiringOf(old.value) !== wiringOf(next.value)) changes.push({ id, change: "changed" });
  }
  return ok(changes);
}

export interface PackChange extends Change {
  readonly id: string;
  /** Of the file. A `changed` pack may still be equivalent. */
  readonly change: "added" | "removed" | "changed" | "unchanged";
}

export interface ProjectChange {
  readonly equivalent: boolean;
  readonly exact: boolean;
  readonly since: string;
  readonly commit: string;
  readonly packs: readonly PackChange[];
  /** Only those that are wired differently. They are not compared, so a `changed` one leaves the answer inexact. */
  readonly graphs?: readonly GraphChange[];
}

export interface SinceOptions extends ChangeOptions {
  readonly since: string;
  readonly id: string | undefined;
  /** Whether the cases say which pack each is for. */
  readonly casesNameTheirPack: boolean;
}

interface Versions {
  readonly id: string;
  readonly change: PackChange["change"];
  readonly old: NamedPack | undefined;
  readonly next: NamedPack | undefined;
}

/** The path of each pack or graph by id, as the commit declares them or else as its file names do. */
async function pathsAt(commit: Commit, project: Project, kind: "pack" | "graph"): Promise<Result<Map<string, string>>> {
  const folder = `${kind}s` as const;
  const pathsOf = (declarations: Declarations): Map<string, string> =>
    new Map(declarations[folder].map(({ id, path }) => [id, path]));
  const config = await commit.read(basename(project.configPath) || CONFIG_NAME);
  if (!config.ok) return config;
  if (config.value) {
    const declared = readConfig(config.value);
    return declared.ok ? ok(pathsOf(declared.value)) : declared;
  }
  const files = await commit.list(folder);
  if (!files.ok) return files;
  const paths = pathsOf(project);
  const claimed = new Set(paths.values());
  const named = new RegExp(`^${folder}/(.*)\\.${kind}\\.json$`);
  for (const path of files.value) {
    const id = named.exec(path)?.[1] ?? "";
    if (ID.test(id) && !claimed.has(path)) paths.set(id, path);
  }
  return ok(paths);
}

async function versionsOf(
  id: string,
  project: Project,
  commit: Commit,
  oldPath: string | undefined,
): Promise<Result<Versions>> {
  const entry = project.packs.find((each) => each.id === id);
  const loaded = entry && (await loadDeclaredPack(project, entry));
  if (loaded && !loaded.ok) return loaded;
  if (loaded && !loaded.value.evaluator.ok) return loaded.value.evaluator;
  const source = oldPath === undefined ? undefined : await commit.read(oldPath);
  if (source && !source.ok) return source;
  const old = source?.value && { id, path: oldPath ?? "", loaded: await loadPackFrom(source.value) };
  const next = entry && loaded && { id, path: entry.path, loaded: loaded.value };
  if (!old || !next) return ok({ id, old, next, change: old ? "removed" : "added" });
  return ok({ id, old, next, change: sideOf(old).digest === sideOf(next).digest ? "unchanged" : "changed" });
}

async function changeOf({ id, change, old, next }: Versions, options: ChangeOptions): Promise<Result<PackChange>> {
  const uncompared = { id, change, old: old && sideOf(old), new: next && sideOf(next), equivalent: false };
  if (!old || !next) return ok({ ...uncompared, exact: true, transitions: [] });
  const { evaluator } = old.loaded;
  // The commit cannot be mended, so its faults must not keep the other packs from being compared.
  if (!evaluator.ok)
    return ok({ ...uncompared, exact: false, reason: describeProblem(evaluator.refusal), transitions: [] });
  const compared = await changeBetween(old, next, options);
  return compared.ok ? ok({ id, change, ...compared.value }) : compared;
}

/** Compares each pack of the project, as it is on disk, with the pack of the same decision id in a commit. */
export async function changesSince(
  project: Project,
  options: SinceOptions,
  workspace: Workspace,
): Promise<Result<ProjectChange>> {
  const { since, id, cases, casesNameTheirPack } = options;
  const commit = await openCommit(project.folder.root, since, workspace);
  if (!commit.ok) return commit;
  const paths = await pathsAt(commit.value, project, "pack");
  if (!paths.ok) return paths;
  const wanted = id === undefined || paths.value.has(id) ? undefined : findPack(project, id);
  if (wanted && !wanted.ok) return wanted;
  const versions: Versions[] = [];
  for (const each of id ? [id] : sorted(new Set([...project.packs.map((entry) => entry.id), ...paths.value.keys()]))) {
    const both = await versionsOf(each, project, commit.value, paths.value.get(each));
    if (!both.ok) return both;
    if (both.value.old || both.value.next) versions.push(both.value);
  }
  const changed = versions.filter(({ change }) => change === "changed");
  if (cases && !casesNameTheirPack && changed.length > 1) {
    const message = `${listed(changed.map((each) => quote(each.id)))} have all changed, and the inputs are for one pack`;
    return refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint: "choose it with --id" });
  }
  for (const { detail, path } of project.strayFiles)
    if (!path.startsWith("matrices/")) options.notes.add(`not compared: ${detail}`);
  if (cases && changed.length === 0 && versions.length !== 1)
    options.notes.add("no pack was edited, so no case was run");
  const packs: PackChange[] = [];
  for (const each of versions) {
    if (!(await workspace.proceed(packs.length, versions.length, each.id))) return cancelled();
    const counted = each.change === "changed" || versions.length === 1;
    const change = await changeOf(each, { ...options, cases: counted ? cases : undefined });
    if (!change.ok) return change;
    packs.push(change.value);
  }
  const graphPaths = id === undefined ? await pathsAt(commit.value, project, "graph") : undefined;
  const rewired = graphPaths?.ok ? await graphChanges(project, commit.value, graphPaths.value) : graphPaths;
  if (rewired && !rewired.ok) return rewired;
  const graphs = rewired?.value ?? [];
  const equivalent = graphs.length === 0 && packs.every((pack) => pack.equivalent);
  const exact = graphs.every(({ change }) => change !== "changed") && packs.every((pack) => pack.exact);
  return ok({ equivalent, exact, since, commit: commit.value.hash, packs, ...(graphs.length > 0 && { graphs }) });
}
