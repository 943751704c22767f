import * as v from "valibot";
import type { RefusalCode } from "../diagnostic/codes.ts";
import type { Location } from "../diagnostic/diagnostic.ts";
import { EXIT, type ExitCode, type Failure, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { count, quote } from "../diagnostic/text.ts";
import { MIB } from "../json/limits.ts";
import { type Locator, locator } from "../json/locate.ts";
import { readSavedJson } from "../json/read.ts";
import { AnyJson, closed, keyed, readShape } from "../json/shape.ts";
import type { Source } from "../json/source.ts";
import { showValue } from "../json/stringify.ts";
import { type Json, type JsonObject, member } from "../json/value.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import { type ExpectedTarget, MATRIX_LIMITS } from "../matrix/matrix.ts";
import { ExpectedOutputs, ExpectedTargetShape, expectationFault, Remark } from "../matrix/read-matrix.ts";
import { caseFault, type GraphCase } from "./shared-inputs.ts";

export const ROWS_BYTES = 16 * MIB;
const MOST_ROWS = 10_000;
const VERSIONS = ["1", "2"];
const SINCE_VERSION_2 = ["expectedHandoffTarget", "expectedNodeHandoffTargets"] as const;

/**
 * It has either `inputs` or `facts`. Inputs and dispositions are as written: whether they are legal is found out when
 * the row runs.
 */
export interface GraphRow extends GraphCase {
  readonly id: string;
  readonly expectedDisposition?: Json | undefined;
  readonly expectedErrorClass?: string | undefined;
  readonly expectedErrorPhase?: string | undefined;
  readonly expectedOutputs?: JsonObject | undefined;
  readonly expectedNodes?: ReadonlyMap<string, Json> | null | undefined;
  readonly expectedHandoffTarget?: ExpectedTarget | null | undefined;
  readonly expectedNodeHandoffTargets?: ReadonlyMap<string, ExpectedTarget | null> | undefined;
  /** A spreadsheet's, in place of `expectedDisposition` and `expectedNodes`. */
  readonly expect?: OpenExpectation | undefined;
  readonly expectOfNodes?: ReadonlyMap<string, OpenExpectation> | undefined;
}

export interface GraphRows {
  readonly rows: readonly GraphRow[];
  /** Where a row is written or, if the file can tell, the part of it at `pointer`. */
  locate(index: number, pointer?: string, part?: Parameters<Locator>[1]): Location;
  /** Things to tell the user once, on stderr. */
  readonly notes?: readonly string[];
}

export function joinRows(files: readonly GraphRows[]): GraphRows {
  return {
    rows: files.flatMap(({ rows }) => rows),
    notes: files.flatMap(({ notes }) => notes ?? []),
    locate(index, pointer, part) {
      let rest = index;
      for (const file of files) {
        if (rest < file.rows.length) return file.locate(rest, pointer, part);
        rest -= file.rows.length;
      }
      throw new RangeError(`there is no row ${index}`);
    },
  };
}

// A missing `id`, `inputs` or `cases` has a code of its own, so the shape lets it through.
const RowShape = closed({
  id: Remark,
  inputs: v.optional(AnyJson),
  facts: v.optional(AnyJson),
  evidence: v.optional(AnyJson),
  expectedDisposition: v.optional(AnyJson),
  expectedErrorClass: Remark,
  expectedErrorPhase: Remark,
  expectedOutputs: v.optional(ExpectedOutputs),
  expectedNodes: v.nullish(keyed(v.string(), AnyJson)),
  expectedHandoffTarget: v.optional(ExpectedTargetShape),
  expectedNodeHandoffTargets: v.optional(keyed(v.string(), ExpectedTargetShape)),
});

export const RowsShape = v.pipe(
  closed({
    graphMatrixVersion: v.optional(v.picklist(VERSIONS)),
    cases: v.nullish(
      v.array(
        v.pipe(RowShape, v.metadata({ required: ["id"], oneOf: [{ required: ["inputs"] }, { required: ["facts"] }] })),
      ),
    ),
  }),
  v.metadata({ required: ["cases"] }),
);

function nodesFault({ expectedDisposition, expectedNodes, expectedNodeHandoffTargets }: GraphRow): string | undefined {
  if (expectedNodes?.size && expectedDisposition === undefined)
    return "has `expectedNodes` without `expectedDisposition`";
  const stray = [...(expectedNodeHandoffTargets?.keys() ?? [])].find((node) => !expectedNodes?.has(node));
  return stray === undefined
    ? undefined
    : `expects a handoff target of ${quote(stray)}, which is not in \`expectedNodes\``;
}

function checkRows(cases: readonly v.InferOutput<typeof RowShape>[], locate: Locator): Result<GraphRows> {
  const rows: GraphRow[] = [];
  const firstUse = new Map<string, number>();
  for (const [index, { id, ...members }] of cases.entries()) {
    const fault = (message: string): Failure =>
      refuse("GRAPH-ROWS-ROW", EXIT.failed, message, { location: locate(`/cases/${index}/id`) });
    if (id === undefined) return fault(`row ${index + 1} needs an \`id\``);
    if (firstUse.has(id)) {
      return fault(`the row id ${quote(id)} is already used on line ${locate(`/cases/${firstUse.get(id)}/id`).line}`);
    }
    const row = { id, ...members };
    const broken = caseFault(row) ?? expectationFault(row) ?? nodesFault(row);
    if (broken) return fault(`row ${quote(id)} ${broken}`);
    firstUse.set(id, index);
    rows.push(row);
  }
  return ok({ rows, locate: (index, pointer = "/id", part) => locate(`/cases/${index}${pointer}`, part) });
}

export function readRows(source: Source): Result<GraphRows> {
  const locate = locator(source);
  const fault = (code: RefusalCode, exit: ExitCode, pointer: string, message: string, hint?: string): Failure =>
    refuse(code, exit, message, { hint, location: locate(pointer) });
  const tooMany = `the file holds more than ${count(MOST_ROWS, "row")}`;
  const parsed = readSavedJson(source, MATRIX_LIMITS);
  if (!parsed.ok && parsed.kind === "rows") {
    return refuse("RESOURCE-GRAPH-ROWS-CASES", EXIT.io, tooMany, { location: parsed.refusal.location });
  }
  if (!parsed.ok) return recode(parsed, "GRAPH-ROWS-JSON", EXIT.malformed);
  const version = member(parsed.value, "graphMatrixVersion") ?? "1";
  if (typeof version === "string" && !VERSIONS.includes(version)) {
    const message = `rows version ${showValue(version)} is not supported`;
    return fault("GRAPH-ROWS-VERSION", EXIT.unsupported, "/graphMatrixVersion", message, 'write "1" or "2"');
  }
  const root = readShape(RowsShape, parsed.value, { source, code: "GRAPH-ROWS-SHAPE", exit: EXIT.failed });
  if (!root.ok) return root;
  const cases = root.value.cases ?? [];
  for (const [index, row] of version === "1" ? cases.entries() : []) {
    const early = SINCE_VERSION_2.find((name) => row[name] !== undefined);
    if (early === undefined) continue;
    const message = `\`${early}\` needs "graphMatrixVersion": "2"`;
    return fault("GRAPH-ROWS-VERSION", EXIT.unsupported, `/cases/${index}/${early}`, message);
  }
  if (cases.length === 0) return fault("GRAPH-ROWS-EMPTY", EXIT.failed, "/cases", "`cases` must hold at least one row");
  if (cases.length > MOST_ROWS) return fault("RESOURCE-GRAPH-ROWS-CASES", EXIT.io, `/cases/${MOST_ROWS}`, tooMany);
  return checkRows(cases, locate);
}
