// Finds recorded decisions, and explains each under the pack as it was.

import {
  decisionsOf,
  type EvaluationRecord,
  type GraphRecord,
  isSameAnswer,
  type NodeRecord,
} from "../audit/read-decisions.ts";
import { savedSources } from "../audit/saved-sources.ts";
import { type Extent, readTrail } from "../audit/trail-file.ts";
import { describeProblem, EXIT, type Result } from "../core/diagnostic/result.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import type { Disposition } from "../core/evaluate/disposition.ts";
import { skipExplanation } from "../core/graph/explain-node.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { stringify } from "../core/json/stringify.ts";
import { digestOf } from "../host/digest.ts";
import { type DecisionMembers, decisionMembers } from "./decision-report.ts";
import { loadPackFrom } from "./load.ts";
import { type TrailsChoice, trailChoices, withChosenTrail } from "./trail.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export const MOST_SHOWN = 100;

/** One record of a pack's decision. Without its pack it has `unexplained` in place of `explanation` and `trace`. */
export interface ShownEvaluation extends Partial<Omit<DecisionMembers, "explanation">> {
  readonly explanation?: DecisionMembers["explanation"] | undefined;
  readonly line: number;
  readonly node?: string | undefined;
  /** For a node that was not evaluated: the node whose outcome it needed. */
  readonly skippedBy?: string | undefined;
  readonly pack?: EvaluationRecord["pack"];
  readonly inputs?: EvaluationRecord["inputs"];
  readonly disposition: Disposition;
  readonly unexplained?: string | undefined;
}

/** For a graph, `pack` and `inputs` are those of its result node, and `explanation` is of the node that decided. */
export interface ShownDecision extends ShownEvaluation {
  readonly trailPath: string;
  readonly ref: string | undefined;
  readonly at: string;
  readonly run: string;
  readonly reviewed: boolean | undefined;
  readonly graph?: EvaluationRecord["pack"] | undefined;
  readonly nodes?: readonly ShownEvaluation[];
}

export interface UnreadableMatch {
  readonly trailPath: string;
  readonly line: number;
  readonly detail: string;
}

export interface ShowReport {
  readonly status: "found" | "not-found";
  readonly trailPaths: readonly string[];
  /** Of all that match. `decisions` holds the first of them. */
  readonly total: number;
  readonly decisions: readonly ShownDecision[];
  /** Lines that may have been matches. */
  readonly unreadable?: readonly UnreadableMatch[] | undefined;
}

export interface ShowOptions extends TrailsChoice {
  /** A decision must match both, where both are given. */
  readonly ref: string | undefined;
  readonly line: number | undefined;
  readonly limit: number | undefined;
}

type Decided = EvaluationRecord | GraphRecord;

function* matches(extent: Extent, { ref, line }: ShowOptions): ReturnType<typeof decisionsOf> {
  if (line === undefined) {
    // Only the lines that spell the ref are parsed, which is what makes a search faster than a verification.
    for (const record of decisionsOf(extent, 0, `"ref":${stringify(ref)}`)) {
      if (record.kind === "unreadable" || record.ref === ref) yield record;
    }
    return;
  }
  const [next] = decisionsOf(extent, line - 1);
  const candidates = next?.kind === "graph-composite" ? [next, ...next.nodes] : [next];
  const record = candidates.find((candidate) => candidate?.line === line);
  // A skipped node made no decision, so its line stands for the graph's.
  const shown = record?.kind === "skipped-node" ? next : record;
  if (shown && (ref === undefined || shown.kind === "unreadable" || shown.ref === ref)) yield shown;
}

/** The pack files that are to be had, by digest: those saved beside the trails, and else the project's own. */
class PastPacks {
  readonly saved = new Map<string, readonly Source[]>();
  private readonly workspace: Workspace;
  private declared: readonly Source[] | undefined;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  async load({ id, digest }: EvaluationRecord["pack"]): Promise<LoadedPack | undefined> {
    const saved = this.saved.get(digest) ?? [];
    const sources = saved.length > 0 ? saved : this.projectPacks().filter(({ bytes }) => digestOf(bytes) === digest);
    // A pack that is written as tables may take its id from its file's name, so the same bytes can be several packs.
    const loaded = await Promise.all(sources.map((source) => loadPackFrom(source)));
    return loaded.find(({ packId }) => packId === id) ?? loaded[0];
  }

  private projectPacks(): readonly Source[] {
    if (this.declared) return this.declared;
    const found = this.workspace.findProject();
    const project = found.ok ? found.value : undefined;
    const read = project?.packs.map(({ path }) => project.folder.read(path, DOCUMENT_BYTES)) ?? [];
    this.declared = read.flatMap((source) => (source.ok ? [source.value] : []));
    return this.declared;
  }
}

/** The explanation comes from deciding again, so it is given only if that comes out as recorded. */
function explanationOf(record: EvaluationRecord, loaded: LoadedPack | undefined): DecisionMembers | string {
  const { inputs } = record;
  if (!loaded) return "its pack was not saved beside the trail, and no pack of the project has that digest";
  if (!loaded.evaluator.ok) return `its pack no longer loads: ${describeProblem(loaded.evaluator.refusal)}`;
  const evaluator = loaded.evaluator.value;
  const evidence = inputs.evidenceSupplied ? inputs.evidence : undefined;
  // There was a decision, so its caller supported whatever the pack requires.
  const observed = evaluator.observe(inputs.facts, evidence, evaluator.pack.requiredExtensions);
  if (!observed.ok) return `its inputs are now refused: ${describeProblem(observed.refusal)}`;
  if (isSameAnswer(observed.value.decision, record)) return decisionMembers(observed.value, inputs.facts);
  return "its pack does not give the recorded answer for the recorded inputs";
}

async function showEvaluation(record: NodeRecord, packs: PastPacks): Promise<ShownEvaluation> {
  const { line, graph, pack, inputs, disposition, outputs } = record;
  if (record.kind === "skipped-node") {
    const { node, skippedBy = "" } = record.graph;
    return { line, node, skippedBy, pack, inputs, disposition, explanation: skipExplanation(skippedBy) };
  }
  const explained = explanationOf(record, await packs.load(pack));
  const members = typeof explained === "string" ? { unexplained: explained } : explained;
  return { line, node: graph?.node, pack, inputs, ...members, disposition, outputs };
}

/** A skipped node took the disposition of an earlier one, whose explanation is then the real cause. */
function deciderAmong(nodes: readonly ShownEvaluation[], result: ShownEvaluation): ShownEvaluation {
  let decider = result;
  for (const each of nodes.toReversed())
    if (decider.skippedBy !== undefined && each.node === decider.skippedBy) decider = each;
  return decider;
}

async function showDecision(record: Decided, trailPath: string, packs: PastPacks): Promise<ShownDecision> {
  const { line, ref, at, run, reviewed, disposition, outputs } = record;
  const graph = record.graph && { id: record.graph.id, version: record.graph.version, digest: record.graph.digest };
  const common = { trailPath, line, ref, at, run, reviewed, graph };
  if (record.kind === "evaluation") return { ...common, ...(await showEvaluation(record, packs)) };
  const nodes = await Promise.all(record.nodes.map((node) => showEvaluation(node, packs)));
  const result = nodes.find(({ node }) => node === record.graph.resultNode);
  if (result && isSameAnswer(result, record)) {
    const { explanation, unexplained } = deciderAmong(nodes, result);
    return { ...common, ...result, explanation, unexplained, line, nodes };
  }
  return { ...common, disposition, outputs, unexplained: "no record of its result node has that answer", nodes };
}

export async function showDecisions(input: ShowOptions, workspace: Workspace): Promise<Result<Answer<ShowReport>>> {
  const { limit = MOST_SHOWN } = input;
  const packs = new PastPacks(workspace);
  const found: { readonly record: Decided; readonly trailPath: string }[] = [];
  const unreadable: UnreadableMatch[] = [];
  const trailPaths: string[] = [];
  let total = 0;
  for (const choice of trailChoices(workspace, input)) {
    const read = withChosenTrail(workspace, choice, (file) =>
      readTrail(file, (snapshot) => {
        const trailPath = file.name;
        trailPaths.push(trailPath);
        for (const record of matches(snapshot, input)) {
          if (record.kind === "unreadable") {
            if (unreadable.length < MOST_SHOWN)
              unreadable.push({ trailPath, line: record.line, detail: record.detail });
            continue;
          }
          if (++total > limit) continue;
          found.push({ record, trailPath });
          for (const { pack } of record.kind === "evaluation" ? [record] : record.nodes) {
            if (!packs.saved.get(pack.digest)?.length) packs.saved.set(pack.digest, savedSources(file, pack.digest));
          }
        }
      }),
    );
    if (!read.ok) return read;
  }
  const decisions = await Promise.all(found.map(({ record, trailPath }) => showDecision(record, trailPath, packs)));
  const report: ShowReport = {
    status: total > 0 ? "found" : "not-found",
    trailPaths,
    total,
    decisions,
    unreadable: unreadable.length > 0 ? unreadable : undefined,
  };
  return answer(report, total > 0 ? EXIT.ok : EXIT.failed);
}
