import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Exactness } from "../core/analysis/logic/budget.ts";
import {
  CANDIDATES_VERSION,
  type Candidate,
  candidateOf,
  candidatesText,
} from "../core/analysis/suggest/candidates.ts";
import { suggestInputs } from "../core/analysis/suggest/suggest.ts";
import type { Diagnostic } from "../core/diagnostic/diagnostic.ts";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { describeProblem, EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { count, describeSize, quote, quotePath } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import { byteLength } from "../core/json/source.ts";
import { isObject } from "../core/json/value.ts";
import type { Pack } from "../core/pack/pack.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { deliver } from "./documents.ts";
import { diagnosticsOf } from "./finding.ts";
import { loadDeclaredPack, loadMatrix } from "./load.ts";
import { identityOf, type PackIdentity, type ProjectMembers, projectMembers } from "./members.ts";
import {
  declaredPaths,
  findGraph,
  findPack,
  type PackEntry,
  type Project,
  type ReadableProject,
  selectPacks,
} from "./project.ts";
import type { GraphSuggestions } from "./suggest-graph.ts";
import { type Answer, answer, cancelled, type Workspace } from "./workspace.ts";

export interface Suggestions {
  readonly status: "suggested" | "skipped";
  readonly unreadable?: true | undefined;
  readonly candidates: number;
  /** How many of the candidates, from the first, do something that no present row does. */
  readonly newCandidates?: number;
  readonly exact?: boolean;
  readonly detail?: string | undefined;
  readonly diagnostics?: readonly Diagnostic[];
}

export interface PackSuggestions extends PackIdentity, Suggestions {}

export interface Suggested {
  readonly result: PackSuggestions;
  readonly candidates: readonly Candidate[];
  /** Unless it was skipped. */
  readonly pack?: Pack;
}

function skipped(name: PackIdentity, { refusal }: Failure, unreadable: boolean): Suggested {
  const why = { detail: describeProblem(refusal), diagnostics: diagnosticsOf(refusal) };
  return {
    result: { ...name, status: "skipped", unreadable: unreadable || undefined, candidates: 0, ...why },
    candidates: [],
  };
}

export function unknownBase(lack: string, id: string, rows: readonly { readonly id: string }[]): Failure {
  const ids = rows.map((row) => row.id);
  return refuse("INVOCATION-SUGGEST-BASE", EXIT.malformed, `${lack} ${quote(id)}`, { hint: didYouMean(id, ids) });
}

export function summaryOf(
  { suggestions, exact, reason }: Exactness & { readonly suggestions: readonly { readonly isNew: boolean }[] },
  leftOut: string | undefined,
): Suggestions {
  return {
    status: suggestions.length > 0 ? "suggested" : "skipped",
    candidates: suggestions.length,
    newCandidates: suggestions.filter(({ isNew }) => isNew).length,
    exact,
    detail: [reason && `some may be missing: ${reason}`, leftOut].filter(Boolean).join("; ") || undefined,
  };
}

export async function suggestFor(
  project: ReadableProject,
  entry: PackEntry,
  { base: baseId, hugs }: { readonly base: string | undefined; readonly hugs: boolean },
): Promise<Result<Suggested>> {
  const loaded = await loadDeclaredPack(project, entry);
  const name = identityOf(entry, loaded);
  if (!loaded.ok) return ok(skipped(name, loaded, true));
  const { evaluator, document } = loaded.value;
  if (!evaluator.ok) return ok(skipped(name, evaluator, document === undefined));
  const matrices = await Promise.all(entry.matrices.map((path) => loadMatrix(project, path, loaded.value)));
  const unloaded = matrices.find((matrix) => !matrix.ok);
  if (unloaded && baseId !== undefined) return recode(unloaded, "SUGGEST-BASE-READ", EXIT.io);
  const rows = matrices.flatMap((matrix) => (matrix.ok ? matrix.value.rows : []));
  const row = rows.find(({ id }) => id === baseId);
  if (baseId !== undefined && !row) {
    const lack = entry.matrices.length === 0 ? "no matrix, and so no row" : "no row";
    return unknownBase(`the pack ${quote(entry.id)} has ${lack}`, baseId, rows);
  }
  const base = row && {
    facts: row.facts,
    evidence: isObject(row.evidenceAvailability) ? row.evidenceAvailability : {},
  };
  const found = suggestInputs(evaluator.value.pack, { rows, base, hugs });
  const leftOut = unloaded && `a matrix was left out: ${describeProblem(unloaded.refusal)}`;
  const result = { ...name, ...summaryOf(found, leftOut) };
  const candidates = found.suggestions.map((suggestion) => candidateOf(entry.id, suggestion));
  return ok({ result, candidates, pack: evaluator.value.pack });
}

export interface SuggestionReport extends ProjectMembers {
  readonly status: "suggested" | "skipped";
  readonly label: string;
  readonly candidatesVersion: string;
  readonly summary: Readonly<Record<"total" | "suggested" | "skipped" | "candidates", number>>;
  readonly packs: readonly PackSuggestions[];
  /** Present if a graph was asked for. */
  readonly graphs?: readonly GraphSuggestions[] | undefined;
  readonly writtenTo?: string | undefined;
}

export const MOST_CANDIDATES = 500;
const OUTPUT_BYTES = 16 * MIB;

/** The same for every name of one file, whether or not it exists yet. */
function identity(path: string): string {
  try {
    return realpathSync.native(path).toLowerCase();
  } catch {
    return dirname(path) === path ? path : join(identity(dirname(path)), basename(path).toLowerCase());
  }
}

/** Candidates in a declared file's place would be read as that file. */
function targetFault(project: Project, cwd: string, write: string | undefined): Failure | undefined {
  if (write === undefined || write === "-") return undefined;

  const target = identity(resolve(cwd, write));
  if (!declaredPaths(project).some((path) => identity(resolve(project.folder.root, path)) === target)) return undefined;
  const hint = "candidates have no expectations yet, so give them a file of their own";
  return refuse("SUGGEST-PATH", EXIT.failed, `${quotePath(write)} is one of the project's own files`, { hint });
}

export interface CandidatesFile {
  readonly content: string | Uint8Array;
  readonly written: number;
  readonly notes: readonly string[];
}

/** A sheet if the file's name says so, and otherwise JSON. */
async function candidatesFile(write: string | undefined, all: readonly Suggested[]): Promise<Result<CandidatesFile>> {
  const candidates = all.flatMap((each) => each.candidates);
  if (write === undefined || !isSpreadsheet(write)) {
    return ok({ content: candidatesText(candidates), written: candidates.length, notes: [] });
  }
  const pack = all.length === 1 ? all[0]?.pack : undefined;
  if (pack === undefined) {
    const cause = all.length === 1 ? all[0]?.result.detail : `there are ${count(all.length, "pack")}`;
    const hint = all.length > 1 ? "choose one with --id" : undefined;
    return refuse("SUGGEST-SHEET", EXIT.failed, `a sheet takes its columns from one valid pack: ${cause}`, { hint });
  }
  const { writeCases } = await import("../core/sheet/write-cases.ts");
  const sheet = writeCases(write, pack, candidates);
  if (!sheet.ok) return sheet;
  const { bytes, leftOut } = sheet.value;
  const note = `left out ${count(leftOut.length, "candidate")} whose facts no cell can hold; a .json file takes all`;
  return ok({ content: bytes, written: candidates.length - leftOut.length, notes: leftOut.length > 0 ? [note] : [] });
}

export interface SuggestOptions {
  readonly id: string | undefined;
  readonly base: string | undefined;
  readonly max: number | undefined;
  readonly hugs: boolean;
  readonly write: string | undefined;
}

export async function suggest(
  { id, base, max = MOST_CANDIDATES, hugs, write }: SuggestOptions,
  workspace: Workspace<"new-file">,
): Promise<Result<Answer<SuggestionReport>>> {
  if (base !== undefined && id === undefined)
    return refuse("INVOCATION-SUGGEST-BASE", EXIT.malformed, "--base needs --id");
  const project = workspace.project();
  if (!project.ok) return project;
  const graph = id !== undefined && !findPack(project.value, id).ok ? findGraph(project.value, id) : undefined;
  const entries =
    targetFault(project.value, workspace.cwd, write) ?? (graph?.ok ? ok([]) : selectPacks(project.value, id));
  if (!entries.ok) return entries;
  const ofGraph = graph?.ok
    ? await (await import("./suggest-graph.ts")).suggestForGraph(project.value, graph.value, { base, hugs, write })
    : undefined;
  if (ofGraph && !ofGraph.ok) return ofGraph;
  const all: Suggested[] = [];
  for (const entry of entries.value) {
    if (!(await workspace.proceed(all.length, entries.value.length, entry.id))) return cancelled();
    const suggested = await suggestFor(project.value, entry, { base, hugs });
    if (!suggested.ok) return suggested;
    all.push(suggested.value);
  }
  const packs = all.map(({ result }) => result);
  const graphs = ofGraph && [ofGraph.value.result];
  const results = [...packs, ...(graphs ?? [])];
  const total = results.reduce((sum, { candidates }) => sum + candidates, 0);
  const hint = "choose one pack with --id";
  if (total > max) {
    const message = `there are ${count(total, "candidate")}, and --max is ${max}`;
    return refuse("RESOURCE-SUGGEST-CANDIDATE-LIMIT", EXIT.malformed, message, { hint: `raise --max, or ${hint}` });
  }
  const file = ofGraph ? ok(ofGraph.value.file) : await candidatesFile(write, all);
  if (!file.ok) return file;
  const { content, written, notes } = file.value;
  if ((typeof content === "string" ? byteLength(content) : content.length) > OUTPUT_BYTES) {
    return refuse(
      "RESOURCE-SUGGEST-OUTPUT-BYTES",
      EXIT.malformed,
      `the candidates come to more than ${describeSize(OUTPUT_BYTES)}`,
      { hint },
    );
  }
  const delivery = deliver(workspace, write, content, "SUGGEST-WRITE");
  if (!delivery.ok) return delivery;
  const { writtenTo, document } = delivery.value;
  const suggested = results.filter(({ status }) => status === "suggested").length;
  const report: SuggestionReport = {
    status: suggested > 0 ? "suggested" : "skipped",
    label: "Inputs without expectations. A person takes each expectation from the policy, not from the pack.",
    ...projectMembers(project.value),
    candidatesVersion: CANDIDATES_VERSION,
    summary: { total: results.length, suggested, skipped: results.length - suggested, candidates: written },
    packs,
    graphs,
    writtenTo,
  };
  const line = (pack: PackSuggestions | GraphSuggestions): string =>
    `${pack.id}: ${count(pack.candidates, "candidate")}${pack.detail ? `; ${pack.detail}` : ""}`;
  return answer(report, EXIT.ok, { document, notes: document === undefined ? notes : results.map(line) });
}
