import { loadedGraph, packAt } from "../core/analysis/graph/loaded-graph.ts";
import { type GraphSuggestion, suggestGraphInputs } from "../core/analysis/graph/suggest.ts";
import { candidateId, candidatesText } from "../core/analysis/suggest/candidates.ts";
import { describeProblem, EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { count, quote } from "../core/diagnostic/text.ts";
import { caseInputs, type GraphCase } from "../core/graph/shared-inputs.ts";
import type { Pack } from "../core/pack/pack.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { loadGraphRows, loadNodePacks, planDeclaredGraph } from "./load.ts";
import { inputsOfRows } from "./own-rows.ts";
import { type GraphEntry, type Project, rowFilesOf } from "./project.ts";
import { type CandidatesFile, type Suggestions, type SuggestOptions, summaryOf, unknownBase } from "./suggest.ts";

export interface GraphSuggestions extends Suggestions {
  readonly id: string;
  readonly path: string;
}

/** It has the members of a graph's row, so that it needs only an expectation. */
interface GraphCandidate extends GraphCase {
  readonly id: string;
  readonly rationale: string;
}

function candidateOf(graphId: string, { inputs, shared, rationale }: GraphSuggestion): GraphCandidate {
  const id = candidateId(graphId, inputs);
  if (!shared) return { id, inputs, rationale };
  const { facts, evidence } = shared;
  return { id, facts, ...(Object.keys(evidence).length > 0 && { evidence }), rationale };
}

export async function suggestForGraph(
  project: Project,
  entry: GraphEntry,
  { base: baseId, hugs, write }: Pick<SuggestOptions, "base" | "hugs" | "write">,
): Promise<Result<{ readonly result: GraphSuggestions; readonly file: CandidatesFile }>> {
  if (hugs)
    return refuse("INVOCATION-SUGGEST-HUGS", EXIT.malformed, "--include-hugs is for a pack, and not for a graph");
  const plan = planDeclaredGraph(project, entry);
  if (!plan.ok) return plan;
  const loaded = loadedGraph(plan.value, await loadNodePacks(project, plan.value.graph));
  if (!loaded.ok) return loaded;
  const graph = loaded.value;
  const read = await loadGraphRows(project, plan.value.graph, rowFilesOf(entry));
  if (!read.ok && baseId !== undefined) return recode(read, "SUGGEST-BASE-READ", EXIT.io);
  const rows = read.ok ? read.value.rows : [];
  const row = rows.find(({ id }) => id === baseId);
  if (baseId !== undefined && !row) return unknownBase(`the graph ${quote(entry.id)} has no row`, baseId, rows);
  const base = row && caseInputs(graph.plan, graph.load, row);
  if (base && !base.ok) return base;

  const found = suggestGraphInputs(graph, { rows, cases: inputsOfRows(graph, rows), base: base?.value });
  const leftOut = read.ok ? undefined : `its rows were left out: ${describeProblem(read.refusal)}`;
  const result = { id: entry.id, path: entry.path, ...summaryOf(found, leftOut) };
  const candidates = found.suggestions.map((suggestion) => candidateOf(entry.id, suggestion));
  if (write === undefined || !isSpreadsheet(write)) {
    return ok({ result, file: { content: candidatesText(candidates), written: candidates.length, notes: [] } });
  }

  const [{ writeCases }, { graphSubjects }] = await Promise.all([
    import("../core/sheet/write-cases.ts"),
    import("../core/sheet/read-graph-rows.ts"),
  ]);
  const {
    steps,
    graph: { result: resultNode },
  } = graph.plan;
  const packs = new Map(steps.map((step) => [step.node, packAt(graph, step)]));
  const cases = candidates.flatMap(({ id, facts, evidence = {}, rationale }) =>
    facts === undefined ? [] : { id, origin: "generated", facts, evidenceAvailability: evidence, rationale },
  );
  const nodes = [...packs.keys()].filter((node) => node !== resultNode);
  const sheet = writeCases(write, packs.get(resultNode) as Pack, cases, {
    subjects: graphSubjects(graph.plan, packs),
    nodes,
  });
  if (!sheet.ok) return sheet;
  const written = cases.length - sheet.value.leftOut.length;
  const note = `left out ${count(candidates.length - written, "candidate")} whose inputs no row of cells can hold; a .json file takes all`;
  return ok({
    result,
    file: { content: sheet.value.bytes, written, notes: written < candidates.length ? [note] : [] },
  });
}
