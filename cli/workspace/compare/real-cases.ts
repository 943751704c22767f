import { closeSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Case,
  type CaseCounts,
  caseOf,
  compareCases,
  type Difference,
} from "../../core/analysis/compare/cases.ts";
import { CandidatesShape } from "../../core/analysis/suggest/candidates.ts";
import { EXIT, ok, type Result, recode, refuse, withHint } from "../../core/diagnostic/result.ts";
import { count, quote, quotePath } from "../../core/diagnostic/text.ts";
import type { Evaluator } from "../../core/evaluate/evaluator.ts";
import { JSON_LIMITS } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { readShape } from "../../core/json/shape.ts";
import { displayText, type Source } from "../../core/json/source.ts";
import { member } from "../../core/json/value.ts";
import { MATRIX_BYTES, type Row } from "../../core/matrix/matrix.ts";
import { readMatrix } from "../../core/matrix/read-matrix.ts";
import { isSpreadsheet, isZip } from "../../core/sheet/file-kind.ts";
import { openRegularFile, readSome } from "../../host/read-file.ts";
import { type DocumentRef, readDocument } from "../documents.ts";
import type { Workspace } from "../workspace.ts";
import { fromGraphRows, fromGraphSheet, fromGraphTrail, type GraphCaseSource } from "./graph-cases.ts";

export interface CaseReport {
  readonly inputs: CaseCounts & {
    readonly kind: "matrix" | "candidates" | "spreadsheet" | "audit" | "mixed";
    /** Lines of a trail that are in none of the counts. */
    readonly unreadable?: number;
    /** Present if no cases were given, and the project's own tests stand in for them. */
    readonly ownTests?: true;
  };
  readonly differences: readonly Difference[];
  readonly notes: readonly string[];
}

/** Runs cases through an old and a new pack. */
export type CaseSource = (old: Evaluator, next: Evaluator, supported: readonly string[]) => Promise<Result<CaseReport>>;

const CODE = "COMPARE-INPUTS";
const HEAD_BYTES = 256;

function report(
  kind: CaseReport["inputs"]["kind"],
  run: ReturnType<typeof compareCases>,
  notes: readonly string[] = [],
): CaseReport {
  return { inputs: { kind, ...run.counts }, differences: run.differences, notes };
}

/** A trail holds the decisions of many packs, so it is the one kind of input that suits any of them. */
export function isTrail(reference: DocumentRef, { cwd }: Workspace): boolean {
  if (!("path" in reference)) return false;
  const file = openRegularFile(resolve(cwd, reference.path), reference.path);
  if (!file.ok) return false;
  try {
    const head = new Uint8Array(HEAD_BYTES);
    readSome(file.value.descriptor, head);
    return /\.jsonl$/i.test(reference.path) || /^\ufeff?\s*\{\s*"recordVersion"/.test(displayText(head));
  } finally {
    closeSync(file.value.descriptor);
  }
}

function fromTrail(path: string, name: string): CaseSource {
  return async (old, next, supported) => {
    const [{ readTrail }, { decisionsOf }] = await Promise.all([
      import("../../audit/trail-file.ts"),
      import("../../audit/read-decisions.ts"),
    ]);
    const ids = [old.pack.id, next.pack.id];
    let [read, unread, firstFault] = [0, 0, ""];
    function* cases(records: ReturnType<typeof decisionsOf>): Generator<Case> {
      for (const record of records) {
        if (record.kind === "unreadable") {
          if (unread++ === 0) firstFault = `line ${record.line}: ${record.detail}`;
          continue;
        }
        for (const { kind, line, pack, inputs } of record.kind === "evaluation" ? [record] : record.nodes) {
          if (kind === "skipped-node") continue;
          read++;
          const given = { facts: inputs.facts, evidence: inputs.evidenceSupplied ? inputs.evidence : undefined };
          if (ids.includes(pack.id)) yield { id: `line ${line}`, old: given, new: given };
        }
      }
    }
    const run = readTrail({ path, name }, (snapshot) =>
      compareCases(old, next, cases(decisionsOf(snapshot)), supported),
    );
    if (!run.ok) return recode(run, "INPUT-READ");
    if (read === 0 && unread > 0)
      return refuse(CODE, EXIT.failed, `${quotePath(name)} is not an audit trail (${firstFault})`);
    const notes = [
      ...(unread > 0
        ? [`${count(unread, "line")} of ${quotePath(name)} could not be read and counted (${firstFault})`]
        : []),
      ...(run.value.counts.count === 0 ? [`${quotePath(name)} holds no decision by ${quote(next.pack.id)}`] : []),
    ];
    const counted = report("audit", run.value, notes);
    return ok(unread > 0 ? { ...counted, inputs: { ...counted.inputs, unreadable: unread } } : counted);
  };
}

function fromSpreadsheet(source: Source): CaseSource {
  return async (old, next, supported) => {
    const { readSheetInputs } = await import("../../core/sheet/read-cases.ts");
    const table = readSheetInputs(source, [old.pack, next.pack]);
    if (!table.ok) return table.refusal.exit === EXIT.io ? table : recode(table, CODE, EXIT.failed);
    const cases = table.value.rows.flatMap(({ id, inputs: [before, after] }) =>
      before && after ? { id, old: before, new: after } : [],
    );
    return ok(report("spreadsheet", compareCases(old, next, cases, supported), table.value.notes));
  };
}

function readRows(source: Source): Result<{ kind: "matrix" | "candidates"; rows: readonly Row[] }> {
  const matrix = readMatrix(source);
  if (matrix.ok) return ok({ kind: "matrix", rows: matrix.value.rows });
  // A candidates file is limited by its size alone, as it is when it is written.
  const parsed = readSavedJson(source, { ...JSON_LIMITS, nodes: source.bytes.length });
  if (!parsed.ok || (member(parsed.value, "candidates") ?? member(parsed.value, "candidatesVersion")) === undefined) {
    const hint =
      matrix.refusal.hint || "the inputs must be a matrix, a candidates file, a spreadsheet or an audit trail";
    return recode(withHint(matrix, hint), CODE, EXIT.failed);
  }
  const file = readShape(CandidatesShape, parsed.value, { source, code: CODE, exit: EXIT.failed });
  return file.ok ? ok({ kind: "candidates", rows: file.value.candidates }) : file;
}

/** The same cases, for a pack and for a graph. Each fails if they are not of its kind. */
export interface Cases {
  readonly ofPacks: CaseSource;
  readonly ofGraphs: GraphCaseSource;
}

function openFile(reference: DocumentRef, workspace: Workspace): Result<Cases> {
  if ("path" in reference && isTrail(reference, workspace)) {
    const path = resolve(workspace.cwd, reference.path);
    return ok({ ofPacks: fromTrail(path, reference.path), ofGraphs: fromGraphTrail(path, reference.path) });
  }
  const read = readDocument(workspace, reference, MATRIX_BYTES);
  if (!read.ok) return read;
  const source = read.value;
  if (isSpreadsheet(source.name) || isZip(source.bytes))
    return ok({ ofPacks: fromSpreadsheet(source), ofGraphs: fromGraphSheet(source) });
  const file = readRows(source);
  if (!file.ok && !fromGraphRows(source).ok) return file;
  return ok({
    ofPacks: async (old, next, supported) =>
      file.ok ? ok(report(file.value.kind, compareCases(old, next, file.value.rows.map(caseOf), supported))) : file,
    async ofGraphs(...given) {
      const rows = fromGraphRows(source);
      return rows.ok ? rows.value(...given) : rows;
    },
  });
}

/** Each case is named after its file too. */
function joined(parts: readonly { readonly name: string; readonly report: CaseReport }[]): CaseReport {
  const counts = parts.map(({ report }) => report.inputs);
  const sum = (name: Exclude<keyof CaseReport["inputs"], "kind" | "ownTests">): number =>
    counts.reduce((total, each) => total + (each[name] ?? 0), 0);
  const [kind = "mixed", ...otherKinds] = new Set(counts.map((each) => each.kind));
  return {
    inputs: {
      kind: otherKinds.length > 0 ? "mixed" : kind,
      count: sum("count"),
      same: sum("same"),
      different: sum("different"),
      unresolvedUnderBoth: sum("unresolvedUnderBoth"),
      ...(sum("unreadable") > 0 && { unreadable: sum("unreadable") }),
    },
    differences: parts.flatMap(({ name, report }) =>
      report.differences.map((each) => ({ ...each, id: `${name}: ${each.id}` })),
    ),
    notes: parts.flatMap(({ report }) => report.notes),
  };
}

/** The cases of several files, such as the trails of a service's replicas. A file that is named twice counts once. */
export function openCases(references: readonly DocumentRef[], workspace: Workspace): Result<Cases> {
  const files = new Map<string, { readonly name: string; readonly cases: Cases }>();
  for (const reference of references) {
    const cases = openFile(reference, workspace);
    if (!cases.ok) return cases;
    const name = "path" in reference ? reference.path : reference.name;
    files.set(resolve(workspace.cwd, name), { name, cases: cases.value });
  }
  async function runAll<R extends CaseReport>(run: (cases: Cases) => Promise<Result<R>>): Promise<Result<R>> {
    const parts: { name: string; report: R }[] = [];
    for (const { name, cases } of files.values()) {
      const report = await run(cases);
      if (!report.ok || files.size === 1) return report;
      parts.push({ name, report: report.value });
    }
    return ok({ ...(parts[0]?.report as R), ...joined(parts) });
  }
  return ok({
    ofPacks: (...given) => runAll(({ ofPacks }) => ofPacks(...given)),
    ofGraphs: (...given) => runAll(({ ofGraphs }) => ofGraphs(...given)),
  });
}
