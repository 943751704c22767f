import { describeProblem, EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import { openCommit } from "../../host/git.ts";
import { findPack, type Project } from "../project.ts";
import { cancelled, type Workspace } from "../workspace.ts";
import { type Change, type ChangeOptions, changeBetween, sideOf } from "./change.ts";
import { type GraphChange, graphChanges } from "./graphs.ts";
import { historyOf, isSameText, type PackPair } from "./history.ts";

export interface PackChange extends Change {
  readonly id: string;
  /** Of the file's text. A `changed` pack may still be equivalent. */
  readonly change: "added" | "removed" | "changed" | "unchanged";
  /** The decision id that it had, if that was another. */
  readonly renamedFrom?: string | undefined;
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

function kindOf({ old, next, unreadable }: PackPair): PackChange["change"] {
  if (!next) return "removed";
  if (!old) return unreadable === undefined ? "added" : "changed";
  return isSameText(old.loaded.source, next.loaded.source) ? "unchanged" : "changed";
}

async function changeOf(pair: PackPair, options: ChangeOptions): Promise<Result<PackChange>> {
  const { id, old, next } = pair;
  const name = { id, change: kindOf(pair), renamedFrom: old?.id && old.id !== id ? old.id : undefined };
  // The commit cannot be mended, so its faults must not keep the other packs from being compared.
  const invalid = old && !old.loaded.evaluator.ok ? describeProblem(old.loaded.evaluator.refusal) : undefined;
  const reason = next && (pair.unreadable ?? invalid);
  if (!old || !next || reason !== undefined) {
    const sides = { old: old && sideOf(old), new: next && sideOf(next) };
    return ok({ ...name, ...sides, equivalent: false, exact: !reason, ...(reason && { reason }), transitions: [] });
  }
  const compared = await changeBetween(old, next, options);
  return compared.ok ? ok({ ...name, ...compared.value }) : compared;
}

/** Compares each pack of the project, as it is on disk, with what it was in a commit. */
export async function changesSince(
  project: Project,
  options: SinceOptions,
  workspace: Workspace,
): Promise<Result<ProjectChange>> {
  const { since, id, cases, casesNameTheirPack, notes } = options;
  const commit = await openCommit(project.folder.root, since, workspace.env);
  if (!commit.ok) return commit;
  const history = await historyOf(project, commit.value, id);
  if (!history.ok) return history;
  const { pairs, project: former } = history.value;
  const wanted = id !== undefined && pairs.length === 0 ? findPack(project, id) : undefined;
  if (wanted && !wanted.ok) return wanted;
  for (const { next } of pairs) if (next && !next.loaded.evaluator.ok) return next.loaded.evaluator;

  const changed = pairs.filter((pair) => kindOf(pair) === "changed");
  if (cases && !casesNameTheirPack && changed.length > 1) {
    const message = `${listed(changed.map((each) => quote(each.id)))} have all changed, and the inputs are for one pack`;
    return refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint: "choose it with --id" });
  }
  for (const { detail, path } of project.strayFiles) {
    if (!path.startsWith("matrices/")) notes.add(`not compared: ${detail}`);
  }
  if (cases && changed.length === 0 && pairs.length !== 1) notes.add("no pack was edited, so no case was run");

  const packs: PackChange[] = [];
  for (const pair of pairs) {
    if (!(await workspace.proceed(packs.length, pairs.length, pair.id))) return cancelled();
    const counted = changed.includes(pair) || pairs.length === 1;
    const change = await changeOf(pair, { ...options, cases: counted ? cases : undefined });
    if (!change.ok) return change;
    packs.push(change.value);
  }
  const rewired = id === undefined ? graphChanges(former, project) : ok([]);
  if (!rewired.ok) return rewired;
  const graphs = rewired.value;
  const equivalent = graphs.length === 0 && packs.every((pack) => pack.equivalent);
  const exact = graphs.every(({ change }) => change !== "changed") && packs.every((pack) => pack.exact);
  return ok({ equivalent, exact, since, commit: commit.value.hash, packs, ...(graphs.length > 0 && { graphs }) });
}
