import { analyzePack, type PackAnalysis } from "../core/analysis/analyze.ts";
import { type AnalysisFinding, type FindingKind, type Findings, isExactFor } from "../core/analysis/finding.ts";
import type { WholeGraphAnalysis } from "../core/analysis/graph/analyze-graph.ts";
import { type AnalysedPack, analyzeGraph, type GraphAnalysis } from "../core/analysis/graph/joins.ts";
import { packAt } from "../core/analysis/graph/loaded-graph.ts";
import { isSameFinding } from "../core/analysis/graph/reach.ts";
import { casesOf } from "../core/analysis/space/witness.ts";
import type { Diagnostic, Location } from "../core/diagnostic/diagnostic.ts";
import { EXIT, ok, type Refusal, type Result } from "../core/diagnostic/result.ts";
import { evaluatorForAnalysis, type LoadedPack } from "../core/evaluate/admit.ts";
import type { Evaluator } from "../core/evaluate/evaluator.ts";
import type { Unread } from "../core/formula/table.ts";
import { groupBy } from "../core/json/group-by.ts";
import { type Locator, locator } from "../core/json/locate.ts";
import type { Row } from "../core/matrix/matrix.ts";
import type { Pack } from "../core/pack/pack.ts";
import { analysedGraph, withGraphReach } from "./analyze-graphs.ts";
import { declaredAt, packFrom } from "./choose.ts";
import { type DocumentRef, documentsFault, idArgument, isStdin } from "./documents.ts";
import { diagnosticsOf } from "./finding.ts";
import { loadDeclaredPack, planDeclaredGraph } from "./load.ts";
import type { PackIdentity } from "./members.ts";
import { rowsToVary } from "./own-rows.ts";
import { findGraph, findPack, type GraphEntry, type PackEntry, type Project, type StrayFile } from "./project.ts";
import { type Answer, answer, cancelled, type Workspace } from "./workspace.ts";

interface Unusable {
  /** Present if the document is unreadable or invalid. It is then not analysed, and not exact. */
  readonly diagnostics?: readonly Diagnostic[];
}

export interface LocatedUnread extends Unread {
  readonly location: Location;
}

export interface PackFindings extends PackIdentity, PackAnalysis, Unusable {
  /** The parts of a DMN model that cannot be read. Each was analysed as an input of its own. */
  readonly unread?: readonly LocatedUnread[] | undefined;
}

/** The key of what the edges alone show. A symbol, so that no JSON report holds it. */
const JOINS = Symbol("joins");

export interface GraphFindings extends WholeGraphAnalysis, Unusable {
  readonly id: string;
  readonly path: string;
  readonly [JOINS]?: Findings;
}

export interface ProjectFindings {
  readonly packs: readonly PackFindings[];
  readonly graphs: readonly GraphFindings[];
}

const analyses = new WeakMap<Pack, PackAnalysis>();

function analysed(pack: Pack, rows: readonly Row[] = [], evaluator?: Evaluator): AnalysedPack {
  const analysis = analyses.get(pack) ?? analyzePack(pack, { cases: casesOf(rows), evaluator });
  analyses.set(pack, analysis);
  return { pack, analysis };
}

function located(findings: readonly AnalysisFinding[], locate: Locator): AnalysisFinding[] {
  const places = new Map<string, Location>();
  return findings.map((finding) => {
    const { pointer } = finding;
    const isClause = /^\/(?:rules|exceptions|outcomes)\/\d+$/.test(pointer);
    const location = places.get(pointer) ?? locate(isClause ? `${pointer}/id` : pointer);
    places.set(pointer, location);
    return { ...finding, location };
  });
}

function unusable(refusal: Refusal): GraphAnalysis & Unusable {
  return { exact: false, reason: refusal.message, findings: [], diagnostics: diagnosticsOf(refusal) };
}

/** A pack's analysis, with each finding placed in its file. `rows` help it to find real inputs for formulas. */
export function packFindings(
  { id, path }: Pick<PackEntry, "id" | "path">,
  loaded: Result<LoadedPack>,
  rows?: readonly Row[],
): PackFindings {
  const { packId = "", packVersion = "" } = loaded.ok ? loaded.value : {};
  const name = { id, packId, packVersion, path };
  if (!loaded.ok) return { ...name, dispositions: [], ...unusable(loaded.refusal) };
  const evaluator = evaluatorForAnalysis(loaded.value);
  if (!evaluator.ok) return { ...name, dispositions: [], ...unusable(evaluator.refusal) };
  const { pack, analysis } = analysed(evaluator.value.pack, rows, evaluator.value);
  const findings = located(analysis.findings, loaded.value.locate);
  return { ...name, ...analysis, findings, unread: unreadIn(pack, loaded.value.locate) };
}

export function unreadIn({ tables }: Pack, locate: Locator): readonly LocatedUnread[] | undefined {
  return tables?.unread.length ? tables.unread.map((each) => ({ ...each, location: locate(each.pointer) })) : undefined;
}

export async function graphFindings(project: Project, entry: GraphEntry): Promise<GraphFindings> {
  const name = { id: entry.id, path: entry.path, dispositions: [] };
  const plan = planDeclaredGraph(project, entry);
  if (!plan.ok) return { ...name, ...unusable(plan.refusal) };
  const read = await analysedGraph(project, entry);
  if (!read.ok) return { ...name, exact: false, reason: read.refusal.message, findings: [] };
  const { graph, analysis: whole } = read.value;
  const packs = new Map(graph.plan.steps.map((step) => [step.node, analysed(packAt(graph, step))]));
  const locate = locator(graph.plan.graph.source);
  const edges = analyzeGraph(graph.plan, packs, graph.load);
  const joins = { ...edges, findings: located(edges.findings, locate) };
  const atNodes = [...groupBy(whole.findings, ({ node = "" }) => node)].flatMap(([node, own]) => {
    const loaded = graph.load(graph.plan.graph.nodes.get(node)?.pack ?? "");
    const alone = groupBy(packs.get(node)?.analysis.findings ?? [], ({ pointer }) => pointer);
    const isInPack = (finding: AnalysisFinding): boolean =>
      alone.get(finding.pointer)?.some((other) => isSameFinding(finding, other)) === true;
    const ofPack = own
      .filter(({ kind }) => kind !== "refused-value")
      .map((finding): AnalysisFinding => (isInPack(finding) ? { ...finding, alsoInPack: true } : finding));
    return [
      ...located(
        own.filter(({ kind }) => kind === "refused-value"),
        locate,
      ),
      ...(loaded.ok ? located(ofPack, loaded.value.locate) : ofPack),
    ];
  });
  const reason = joins.reason ?? whole.reason;
  const inexactKinds = [...(joins.inexactKinds ?? []), ...(whole.inexactKinds ?? [])];
  return {
    ...name,
    exact: reason === undefined,
    ...(reason !== undefined && { reason, inexactKinds }),
    dispositions: whole.dispositions,
    findings: [...joins.findings, ...atNodes],
    [JOINS]: joins,
  };
}

/** The part of an analysis that can fail a gate. What only the whole of a graph shows does so only on request. */
export function gatedPart(
  analysis: Findings & Pick<GraphFindings, typeof JOINS>,
  wholeGraphs: boolean | undefined,
): Findings {
  return wholeGraphs ? analysis : (analysis[JOINS] ?? analysis);
}

type Proceed = (done: number, total: number, label: string) => Promise<boolean>;

/** Every pack and graph, or those `chosen`. One that is unusable says so itself. Undefined if it is told to stop. */
async function analyzeProject(
  project: Project,
  proceed: Proceed,
  chosen: Pick<Project, "packs" | "graphs"> = project,
): Promise<ProjectFindings | undefined> {
  const [packs, graphs]: [PackFindings[], GraphFindings[]] = [[], []];
  const total = chosen.packs.length + chosen.graphs.length;
  for (const entry of chosen.packs) {
    if (!(await proceed(packs.length, total, entry.id))) return undefined;
    const pack = await loadDeclaredPack(project, entry);
    const rows = pack.ok ? await rowsToVary({ loaded: pack.value, project, matrices: entry.matrices }) : [];
    const found = packFindings(entry, pack, rows);
    packs.push({ ...found, findings: await withGraphReach(project, entry.id, found.findings) });
  }
  for (const entry of chosen.graphs) {
    if (!(await proceed(packs.length + graphs.length, total, entry.id))) return undefined;
    graphs.push(await graphFindings(project, entry));
  }
  return { packs, graphs };
}

/** Under `--fail-on`, a kind that was not searched to the end fails too: it cannot show that there is no such finding. */
export function failsOn(kinds: readonly FindingKind[], analysis: Findings): boolean {
  return !isExactFor(kinds, analysis) || analysis.findings.some(({ kind }) => kinds.includes(kind));
}

export interface AnalysisReport extends ProjectFindings {
  readonly status: "analyzed" | "failed" | "invalid";
  readonly exact: boolean;
  readonly failOn?: readonly FindingKind[] | undefined;
  readonly wholeGraphs?: true | undefined;
  /** The validators' reports on the documents that could not be analysed. */
  readonly diagnostics?: readonly Diagnostic[] | undefined;
  readonly strayFiles?: readonly StrayFile[] | undefined;
}

type Found = ProjectFindings & Pick<AnalysisReport, "strayFiles">;

/** The project's graph that an argument names, by its file or by an id that no pack has. */
function graphNamed(reference: DocumentRef, workspace: Workspace): { project: Project; entry: GraphEntry } | undefined {
  if (!("path" in reference) || isStdin(reference)) return undefined;
  const found = workspace.findProject();
  const project = found.ok ? found.value : undefined;
  if (!project) return undefined;
  const id = idArgument(reference, workspace);
  if (id !== undefined && findPack(project, id).ok) return undefined;
  const entry = project.graphs.find((each) => each.id === id) ?? declaredAt(project, reference.path, workspace);
  return entry && { project, entry };
}

async function ofDocuments(documents: readonly DocumentRef[], workspace: Workspace): Promise<Result<Found>> {
  const packs: PackFindings[] = [];
  const graphs: GraphFindings[] = [];
  for (const reference of documents) {
    const done = packs.length + graphs.length;
    const graph = graphNamed(reference, workspace);
    if (graph) {
      if (!(await workspace.proceed(done, documents.length, graph.entry.id))) return cancelled();
      graphs.push(await graphFindings(graph.project, graph.entry));
      continue;
    }
    const pack = await packFrom(reference, workspace);
    if (!pack.ok) return pack;
    if (!(await workspace.proceed(done, documents.length, pack.value.id))) return cancelled();
    packs.push(packFindings(pack.value, ok(pack.value.loaded), await rowsToVary(pack.value)));
  }
  return ok({ packs, graphs });
}

async function ofProject(id: string | undefined, workspace: Workspace): Promise<Result<Found>> {
  const opened = workspace.project();
  if (!opened.ok) return opened;
  const project = opened.value;
  if (id === undefined) {
    const findings = await analyzeProject(project, workspace.proceed);
    const strayFiles = project.strayFiles.filter(({ path }) => !path.startsWith("matrices/"));
    return findings ? ok({ ...findings, ...(strayFiles.length > 0 && { strayFiles }) }) : cancelled();
  }
  const [pack, graph] = [findPack(project, id), findGraph(project, id)];
  if (!pack.ok && !graph.ok) return pack;
  const chosen = { packs: pack.ok ? [pack.value] : [], graphs: graph.ok ? [graph.value] : [] };
  const findings = await analyzeProject(project, workspace.proceed, chosen);
  return findings ? ok(findings) : cancelled();
}

export interface AnalyzeOptions {
  readonly documents: readonly DocumentRef[];
  readonly id: string | undefined;
  readonly failOn: readonly FindingKind[];
  readonly wholeGraphs: boolean;
}

export async function analyze(
  { documents, id, failOn, wholeGraphs }: AnalyzeOptions,
  workspace: Workspace,
): Promise<Result<Answer<AnalysisReport>>> {
  const found =
    documentsFault(documents) ??
    (await (documents.length > 0 ? ofDocuments(documents, workspace) : ofProject(id, workspace)));
  if (!found.ok) return found;
  const entries = [...found.value.packs, ...found.value.graphs];
  const diagnostics = entries.flatMap((entry) => entry.diagnostics ?? []);
  const invalid = diagnostics.length > 0 || found.value.strayFiles !== undefined;
  const report: AnalysisReport = {
    status: invalid
      ? "invalid"
      : entries.some((entry) => failsOn(failOn, gatedPart(entry, wholeGraphs)))
        ? "failed"
        : "analyzed",
    exact: entries.every(({ exact }) => exact),
    failOn: failOn.length > 0 ? [...new Set(failOn)] : undefined,
    wholeGraphs: wholeGraphs || undefined,
    ...found.value,
    diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
  };
  return answer(report, report.status === "analyzed" ? EXIT.ok : EXIT.failed);
}
