import * as v from "valibot";
import { EXIT, ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { locator } from "../json/locate.ts";
import { readSavedJson } from "../json/read.ts";
import { AnyJson, type Blame, closed, keyed, readShape, refuseMisfit, Text } from "../json/shape.ts";
import type { Source } from "../json/source.ts";
import { isObject, type Json, type JsonObject } from "../json/value.ts";
import { Citations } from "./citations.ts";
import { MATRIX_LIMITS, type Matrix, type Row } from "./matrix.ts";

/** Null and "" mean that the member is left out. */
export const Remark = v.optional(
  v.pipe(
    v.nullable(v.string()),
    v.transform((text) => text || undefined),
  ),
);

export const ExpectedTargetShape = v.nullable(closed({ kind: Text, name: Text }));

export const ExpectedOutputs = v.pipe(
  keyed(v.string(), AnyJson),
  v.transform((outputs): JsonObject => Object.fromEntries(outputs)),
);

export const RowShape = closed({
  id: Text,
  facts: AnyJson,
  evidenceAvailability: v.optional(AnyJson),
  supportedExtensions: v.optional(
    v.pipe(
      v.nullable(v.array(v.nullable(v.string()))),
      v.transform((names) => names?.filter((name) => name !== null)),
    ),
  ),
  expectedDisposition: v.optional(AnyJson),
  expectedErrorClass: Remark,
  expectedErrorPhase: Remark,
  expectedHandoffTarget: v.optional(ExpectedTargetShape),
  expectedOutputs: v.optional(ExpectedOutputs),
  origin: Remark,
  focus: Remark,
  specSection: Remark,
  cites: v.optional(Citations),
});

export const MatrixVersion = v.nullish(v.picklist(["1", "2", "3"]));

const Root = closed({
  matrixVersion: MatrixVersion,
  cases: v.pipe(
    v.custom<readonly Json[]>(Array.isArray, "must be an array"),
    v.minLength(1, "must hold at least one row"),
  ),
});

/** The version comes first: a later one may have members that this one does not know. */
function readRoot(document: Json, blame: Blame): Result<v.InferOutput<typeof Root>> {
  if (!isObject(document)) {
    const hint = 'put the rows in {"cases": [ … ]}';
    return refuseMisfit({ pointer: "", part: "value", message: "a matrix must be an object", hint }, blame);
  }
  const version = readShape(MatrixVersion, document.matrixVersion ?? null, { ...blame, base: "/matrixVersion" });
  return version.ok ? readShape(Root, document, blame) : version;
}

/** The rules that tie a row's expectations together, shared by matrices and graph rows. */
export function expectationFault(row: Omit<Row, "facts">): string | undefined {
  const expectsDisposition = row.expectedDisposition !== undefined;
  if (expectsDisposition === (row.expectedErrorClass !== undefined)) {
    return "needs exactly one of `expectedDisposition` and `expectedErrorClass`";
  }
  if (expectsDisposition && row.expectedErrorPhase) return "has `expectedErrorPhase` without `expectedErrorClass`";
  const expectsOutcome = isObject(row.expectedDisposition) && row.expectedDisposition.kind === "outcome";
  if (!expectsOutcome && Object.keys(row.expectedOutputs ?? {}).length > 0) {
    return "has `expectedOutputs`, but expects no outcome, and only an outcome has outputs";
  }
  const strayTarget = !expectsDisposition && row.expectedHandoffTarget !== undefined;
  return strayTarget ? "has `expectedHandoffTarget` without `expectedDisposition`" : undefined;
}

function versionFault(row: Row, version: number): string | undefined {
  if (row.cites && version < 3) return 'has `cites`, which needs "matrixVersion": "3"';
  const early = row.expectedHandoffTarget !== undefined && version < 2;
  return early ? 'has `expectedHandoffTarget`, which needs "matrixVersion": "2"' : undefined;
}

/** The usual row, which is valid as it stands and needs no copy. */
function isPlainRow(value: Json): value is Json & Row {
  if (!isObject(value) || typeof value.id !== "string" || value.id === "") return false;
  for (const name in value) {
    if (name === "id" || name === "facts" || name === "evidenceAvailability" || name === "expectedDisposition")
      continue;
    if ((name !== "origin" && name !== "focus") || typeof value[name] !== "string") return false;
  }
  return value.facts !== undefined && value.expectedDisposition !== undefined;
}

export function readRow(value: Json, version: number, blame: Required<Blame>): Result<Row> {
  if (isPlainRow(value)) return ok(value);
  const row = readShape(RowShape, value, blame);
  const fault = row.ok && (versionFault(row.value, version) ?? expectationFault(row.value));
  if (!fault) return row;
  return refuseMisfit({ pointer: blame.base, part: "value", message: `row ${quote(row.value.id)} ${fault}` }, blame);
}

export function readMatrix(source: Source): Result<Matrix> {
  const blame = { source, code: "MATRIX-SHAPE", exit: EXIT.failed } as const;
  const parsed = readSavedJson(source, MATRIX_LIMITS);
  const root = parsed.ok ? readRoot(parsed.value, blame) : parsed;
  if (!root.ok) return root;
  const version = Number(root.value.matrixVersion ?? 1);
  const locate = locator(source);
  const rows: Row[] = [];
  const ids = new Set<string>();
  for (const value of root.value.cases) {
    const row = readRow(value, version, { ...blame, base: `/cases/${rows.length}` });
    if (!row.ok) return row;
    const { id } = row.value;
    if (ids.size === ids.add(id).size) {
      const first = locate(`/cases/${rows.findIndex((earlier) => earlier.id === id)}/id`);
      const message = `the row id ${quote(id)} is already used on line ${first.line}`;
      return refuseMisfit({ pointer: `/cases/${rows.length}/id`, part: "value", message }, blame);
    }
    rows.push(row.value);
  }
  return ok({ rows, locate: (index) => locate(`/cases/${index}/id`) });
}
