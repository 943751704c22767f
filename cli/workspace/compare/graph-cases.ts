// Real cases for two versions of a graph: the runs in a trail, a file of rows or candidates, or a spreadsheet.
import * as v from "valibot";
import { type ComparedCase, compareGraphCases, type GraphCaseRun } from "../../core/analysis/graph/cases.ts";
import { type LoadedGraph, packAt } from "../../core/analysis/graph/loaded-graph.ts";
import { EXIT, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { count, quote, quotePath } from "../../core/diagnostic/text.ts";
import { inputsFrom } from "../../core/graph/inputs.ts";
import { caseFault, caseInputs, type GraphCase } from "../../core/graph/shared-inputs.ts";
import { JSON_LIMITS } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyJson, readShape } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import type { CaseReport } from "./real-cases.ts";

export interface GraphCaseReport extends CaseReport, Pick<GraphCaseRun, "hasOutcome"> {}

/** Runs cases through an old and a new graph. */
export type GraphCaseSource = (
  old: LoadedGraph,
  next: LoadedGraph,
  supported: readonly string[],
) => Promise<Result<GraphCaseReport>>;

const CODE = "COMPARE-INPUTS";

// Only the inputs are read, so a row may expect anything, or nothing.
const CaseShape = v.object({
  id: v.string(),
  inputs: v.optional(AnyJson),
  facts: v.optional(AnyJson),
  evidence: v.optional(AnyJson),
  evidenceAvailability: v.optional(AnyJson),
});
const CasesShape = v.object({ cases: v.optional(v.array(CaseShape)), candidates: v.optional(v.array(CaseShape)) });

function report(
  kind: CaseReport["inputs"]["kind"],
  { counts, differences, hasOutcome }: GraphCaseRun,
  notes: readonly string[] = [],
): GraphCaseReport {
  return { inputs: { kind, ...counts }, differences, hasOutcome, notes };
}

export function fromGraphCases(
  kind: "matrix" | "candidates",
  given: readonly (GraphCase & { readonly id: string })[],
): GraphCaseSource {
  return async (old, next, supported) => {
    const cases = given.map((each) => ({
      id: each.id,
      old: caseInputs(old.plan, old.load, each),
      new: caseInputs(next.plan, next.load, each),
    }));
    return ok(report(kind, compareGraphCases(old, next, cases, supported)));
  };
}

export function fromGraphRows(source: Source): Result<GraphCaseSource> {
  const parsed = readSavedJson(source, { ...JSON_LIMITS, nodes: source.bytes.length });
  if (!parsed.ok) return recode(parsed, CODE, EXIT.failed);
  const file = readShape(CasesShape, parsed.value, { source, code: CODE, exit: EXIT.failed });
  if (!file.ok) return file;
  const { cases, candidates } = file.value;
  const rows = (cases ?? candidates ?? []).map(({ evidenceAvailability, ...row }) => ({
    evidence: evidenceAvailability,
    ...row,
  }));
  if (rows.length === 0) return refuse(CODE, EXIT.failed, `${quotePath(source.name)} holds no cases`);
  const faulty = rows.find(caseFault);
  if (faulty) return refuse(CODE, EXIT.failed, `case ${quote(faulty.id)} ${caseFault(faulty)}`);
  return ok(fromGraphCases(cases ? "matrix" : "candidates", rows));
}

export function fromGraphSheet(source: Source): GraphCaseSource {
  return async (old, next, supported) => {
    const [{ readSheetInputs }, { graphSubjects, inputsByNode }] = await Promise.all([
      import("../../core/sheet/read-cases.ts"),
      import("../../core/sheet/read-graph-rows.ts"),
    ]);
    const subjectsOf = (graph: LoadedGraph) =>
      graphSubjects(graph.plan, new Map(graph.plan.steps.map((step) => [step.node, packAt(graph, step)])));
    const table = readSheetInputs(source, [...subjectsOf(old), ...subjectsOf(next)]);
    if (!table.ok) return table.refusal.exit === EXIT.io ? table : recode(table, CODE, EXIT.failed);
    const cases = table.value.rows.map(({ id, inputs }) => ({
      id,
      old: inputsFrom(old.plan.graph, inputsByNode(old.plan, inputs)),
      new: inputsFrom(next.plan.graph, inputsByNode(next.plan, inputs.slice(old.plan.steps.length))),
    }));
    return ok(report("spreadsheet", compareGraphCases(old, next, cases, supported), table.value.notes));
  };
}

export function fromGraphTrail(path: string, name: string): GraphCaseSource {
  return async (old, next, supported) => {
    const [{ readTrail }, { decisionsOf }, { recordedInputs }] = await Promise.all([
      import("../../audit/trail-file.ts"),
      import("../../audit/read-decisions.ts"),
      import("../replay.ts"),
    ]);
    const ids = [old, next].map(({ plan }) => plan.graph.id);
    let unreadable = 0;
    let withoutNodes = 0;
    function* cases(records: ReturnType<typeof decisionsOf>): Generator<ComparedCase> {
      for (const record of records) {
        if (record.kind === "unreadable") unreadable++;
        if (record.kind !== "graph-composite" || !ids.includes(record.graph.id)) continue;
        const given = ok(recordedInputs(record, old.plan.graph));
        if (record.nodes.length === 0) withoutNodes++;
        else yield { id: `line ${record.line}`, old: given, new: given };
      }
    }
    const run = readTrail({ path, name }, (snapshot) =>
      compareGraphCases(old, next, cases(decisionsOf(snapshot)), supported),
    );
    if (!run.ok) return recode(run, "INPUT-READ");
    const graph = quote(next.plan.graph.id);
    const notes = [
      ...(withoutNodes > 0
        ? [`${quotePath(name)} lacks the nodes' records for ${count(withoutNodes, "run")} of ${graph}`]
        : []),
      ...(run.value.counts.count === 0 ? [`${quotePath(name)} holds no run of ${graph}`] : []),
    ];
    const counted = report("audit", run.value, notes);
    const lost = unreadable + withoutNodes;
    return ok(lost > 0 ? { ...counted, inputs: { ...counted.inputs, unreadable: lost } } : counted);
  };
}
