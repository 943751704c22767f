import { describeProblem, EXIT, type Failure, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import { evaluatorForAnalysis } from "../../core/evaluate/admit.ts";
import { openCommit } from "../../host/git.ts";
import { findGraph, findPack, type Project } from "../project.ts";
import { cancelled, type Workspace } from "../workspace.ts";
import { type Change, type ChangeOptions, changeBetween, PACKS, sideOf } from "./change.ts";
import { validPackOf } from "./diff.ts";
import type { GraphCaseReport } from "./graph-cases.ts";
import { type GraphChange, type GraphPair, graphChange, graphPairs, packsUsedBy, runCases } from "./graphs.ts";
import { historyOf, isSameText, type PackPair } from "./history.ts";
import { packTestChanges, type TestChanges } from "./tests.ts";

/** What a pack and a graph of the project both have, beside their comparison. */
export interface ProjectEntryChange extends TestChanges {
  readonly id: string;
  /** Of the file's text and, for a graph, of its packs'. One that is `changed` may still be equivalent. */
  readonly change: "added" | "removed" | "changed" | "unchanged";
  /** The id that it had in the project, if that was another. */
  readonly renamedFrom?: string | undefined;
}

export interface PackChange extends Change, ProjectEntryChange {}

export interface ProjectChange {
  readonly equivalent: boolean;
  readonly exact: boolean;
  readonly since: string;
  readonly commit: string;
  readonly packs: readonly PackChange[];
  /** Only those whose file, packs or tests changed, or the one that was asked for. */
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
  const former = old && evaluatorForAnalysis(old.loaded);
  const invalid = former && !former.ok ? describeProblem(former.refusal) : undefined;
  const reason = next && (pair.unreadable ?? invalid);
  if (!old || !next || reason !== undefined) {
    const [before, after] = [old, next].map((version) => version && validPackOf(version.loaded));
    const packs = { old: before?.ok ? before.value : undefined, next: after?.ok ? after.value : undefined };
    const sides = { old: old && sideOf(old), new: next && sideOf(next), [PACKS]: packs };
    return ok({ ...name, ...sides, equivalent: false, exact: !reason, ...(reason && { reason }), transitions: [] });
  }
  const isMixed = options.structural && old.loaded.specVersion !== next.loaded.specVersion;
  if (isMixed) options.notes.add(`${quote(id)} has no structural diff, since its Core version changed`);
  const compared = await changeBetween(old, next, { ...options, structural: options.structural && !isMixed });
  return compared.ok ? ok({ ...name, ...compared.value, ...(await packTestChanges(old, next)) }) : compared;
}

/**
 * Runs the user's cases through the graphs. A file that does not say whose cases it holds is taken to be a graph's if it
 * must be, or if the graph can read it and gives one of them an outcome.
 */
async function casesOfGraphs(
  pairs: readonly GraphPair[],
  { graphCases, supportedExtensions, casesNameTheirPack, notes }: SinceOptions,
  mustBeTheirs: boolean,
): Promise<Result<Map<string, GraphCaseReport>>> {
  const reports = new Map<string, GraphCaseReport>();
  let failure: Failure | undefined;
  for (const pair of pairs) {
    const run = graphCases && (await runCases(pair, graphCases, supportedExtensions));
    if (run && !run.ok) failure ??= run;
    else if (run && (casesNameTheirPack || run.value.hasOutcome || (mustBeTheirs && pairs.length === 1)))
      reports.set(pair.id, run.value);
  }
  if (failure && (casesNameTheirPack || (mustBeTheirs && reports.size === 0))) return failure;
  for (const report of reports.values()) for (const note of report.notes) notes.add(note);
  return ok(reports);
}

/** Compares each pack and graph of the project, as it is on disk, with what it was in a commit. */
export async function changesSince(
  project: Project,
  options: SinceOptions,
  workspace: Workspace,
): Promise<Result<ProjectChange>> {
  const { since, id, cases, casesNameTheirPack, notes } = options;
  const commit = await openCommit(project.folder.root, since, workspace.env);
  if (!commit.ok) return commit;
  const namesGraph = id !== undefined && !findPack(project, id).ok && findGraph(project, id).ok;
  const history = await historyOf(project, commit.value, namesGraph ? undefined : id);
  if (!history.ok) return history;
  const graphsRead = await graphPairs(history.value.project, project, id);
  if (!graphsRead.ok) return graphsRead;
  const used = graphsRead.value.flatMap(packsUsedBy);
  const pairs = history.value.pairs.filter((pair) => !namesGraph || used.includes(pair.id));
  const wanted = id !== undefined && pairs.length + graphsRead.value.length === 0 ? findPack(project, id) : undefined;
  if (wanted && !wanted.ok) return wanted;
  for (const { next } of pairs) {
    const evaluator = next && !next.loaded.evaluator.ok ? evaluatorForAnalysis(next.loaded) : undefined;
    if (evaluator && !evaluator.ok) return evaluator;
  }

  const changed = pairs.filter((pair) => kindOf(pair) === "changed");
  const asked = graphsRead.value.filter(({ change }) => change === "changed" || id !== undefined);
  const graphCases = await casesOfGraphs(asked, options, namesGraph || (changed.length === 0 && pairs.length !== 1));
  if (!graphCases.ok) return graphCases;
  const areForGraphs = !casesNameTheirPack && (namesGraph || graphCases.value.size > 0);
  if (cases && !casesNameTheirPack && !areForGraphs && changed.length > 1) {
    const message = `${listed(changed.map((each) => quote(each.id)))} have all changed, and the inputs are for one pack`;
    return refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint: "choose it with --id" });
  }
  for (const { detail, path } of project.strayFiles) {
    if (!path.startsWith("matrices/")) notes.add(`not compared: ${detail}`);
  }
  if (cases && changed.length === 0 && pairs.length !== 1 && graphCases.value.size === 0)
    notes.add("no pack was edited, so no case was run");

  const ifTheySuit: ChangeOptions["cases"] = async (...given) => {
    const run = namesGraph || changed.length > 1 ? undefined : await cases?.(...given);
    return run?.ok ? run : undefined;
  };
  const packCases = areForGraphs ? ifTheySuit : cases;

  const packs: PackChange[] = [];
  for (const pair of pairs) {
    if (!(await workspace.proceed(packs.length, pairs.length, pair.id))) return cancelled();
    const counted = changed.includes(pair) || pairs.length === 1;
    const change = await changeOf(pair, { ...options, cases: counted ? packCases : undefined });
    if (!change.ok) return change;
    packs.push(change.value);
  }
  const graphs: GraphChange[] = [];
  for (const pair of graphsRead.value) {
    if (!(await workspace.proceed(pairs.length, pairs.length, pair.id))) return cancelled();
    const change = await graphChange(pair, packs, graphCases.value.get(pair.id), options);
    if (change.change !== "unchanged" || change.tests?.length !== 0 || id !== undefined) graphs.push(change);
  }
  const equivalent = [...packs, ...graphs].every((each) => each.equivalent);
  const exact = [...packs, ...graphs].every((each) => each.exact);
  return ok({ equivalent, exact, since, commit: commit.value.hash, packs, ...(graphs.length > 0 && { graphs }) });
}
