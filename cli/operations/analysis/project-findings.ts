import { analyzePack, type PackAnalysis } from "../../core/analysis/analyze.ts";
import type { Finding, FindingKind } from "../../core/analysis/finding.ts";
import { type AnalysedPack, analyzeGraph, type GraphAnalysis } from "../../core/analysis/graph/joins.ts";
import type { Diagnostic, Location } from "../../core/diagnostic/diagnostic.ts";
import type { Refusal, Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { PackLoader } from "../../core/graph/graph.ts";
import { locator } from "../../core/json/locate.ts";
import type { Source } from "../../core/json/source.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import type { GraphEntry, PackEntry, Project } from "../../workspace/project.ts";
import { packLoader, planDeclaredGraph } from "../graphs/files.ts";
import type { PackIdentity } from "../packs/identity.ts";
import { diagnosticsOf } from "../problems.ts";

interface Unusable {
  /** Present if the document is unreadable or invalid. It is then not analysed, and not exact. */
  readonly diagnostics?: readonly Diagnostic[];
}

export interface PackFindings extends PackIdentity, PackAnalysis, Unusable {}

export interface GraphFindings extends GraphAnalysis, Unusable {
  readonly id: string;
  readonly path: string;
}

export interface ProjectFindings {
  readonly packs: readonly PackFindings[];
  readonly graphs: readonly GraphFindings[];
}

const analyses = new WeakMap<Pack, PackAnalysis>();

function analysed(pack: Pack): AnalysedPack {
  const analysis = analyses.get(pack) ?? analyzePack(pack);
  analyses.set(pack, analysis);
  return { pack, analysis };
}

function located(findings: readonly Finding[], source: Source): Finding[] {
  const locate = locator(source);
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

/** A pack's analysis, with each finding placed in its file. */
export function packFindings({ id, path }: Pick<PackEntry, "id" | "path">, loaded: Result<LoadedPack>): PackFindings {
  const { packId = "", packVersion = "" } = loaded.ok ? loaded.value : {};
  const name = { id, packId, packVersion, path };
  if (!loaded.ok) return { ...name, dispositions: [], ...unusable(loaded.refusal) };
  const { evaluator, source } = loaded.value;
  if (!evaluator.ok) return { ...name, dispositions: [], ...unusable(evaluator.refusal) };
  const { analysis } = analysed(evaluator.value.pack);
  return { ...name, ...analysis, findings: located(analysis.findings, source) };
}

export function graphFindings(
  project: Project,
  entry: GraphEntry,
  load: PackLoader = packLoader(project),
): GraphFindings {
  const name = { id: entry.id, path: entry.path };
  const plan = planDeclaredGraph(project, entry);
  if (!plan.ok) return { ...name, ...unusable(plan.refusal) };
  const packs = new Map<string, AnalysedPack>();
  for (const { node, pack } of plan.value.steps) {
    const loaded = load(pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    if (evaluator.ok) packs.set(node, analysed(evaluator.value.pack));
    else return { ...name, exact: false, reason: `node ${quote(node)}: ${evaluator.refusal.message}`, findings: [] };
  }
  const analysis = analyzeGraph(plan.value, packs, load);
  return { ...name, ...analysis, findings: located(analysis.findings, plan.value.graph.source) };
}

type Proceed = (done: number, total: number, label: string) => Promise<boolean>;

/** Every pack and graph, or those `chosen`. One that is unusable says so itself. Undefined if it is told to stop. */
export async function analyzeProject(
  project: Project,
  proceed: Proceed,
  chosen: Pick<Project, "packs" | "graphs"> = project,
): Promise<ProjectFindings | undefined> {
  const [packs, graphs]: [PackFindings[], GraphFindings[]] = [[], []];
  const total = chosen.packs.length + chosen.graphs.length;
  const loaded = new Map<string, Result<LoadedPack>>();
  for (const entry of chosen.packs) {
    if (!(await proceed(packs.length, total, entry.id))) return undefined;
    const pack = loadDeclaredPack(project, entry);
    loaded.set(entry.id, pack);
    packs.push(packFindings(entry, pack));
  }
  const read = packLoader(project);
  for (const entry of chosen.graphs) {
    if (!(await proceed(packs.length + graphs.length, total, entry.id))) return undefined;
    graphs.push(graphFindings(project, entry, (id) => loaded.get(id) ?? read(id)));
  }
  return { packs, graphs };
}

/** Under `--fail-on`, an analysis that is not exact fails too: it cannot show that there is no such finding. */
export function failsOn(kinds: readonly FindingKind[], { exact, findings }: GraphAnalysis): boolean {
  return kinds.length > 0 && (!exact || findings.some(({ kind }) => kinds.includes(kind)));
}
