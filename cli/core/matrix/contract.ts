// The matrix format as an editor needs it: a description, and every fault of every row in place of only the first.
import { describeProblem, EXIT } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { pointerTo } from "../json/pointer.ts";
import { isLimit, readSavedJson } from "../json/read.ts";
import type { Source } from "../json/source.ts";
import { stringify } from "../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject } from "../json/value.ts";
import type { SpecVersion } from "../pack/versions.ts";
import { checkExpectation } from "./check-expectation.ts";
import { MATRIX_BYTES, MATRIX_LIMITS, MATRIX_ROWS, type Row } from "./matrix.ts";
import { type RowShape, readRow } from "./read-matrix.ts";

const VERSIONS = ["1", "2", "3"];
const ROOT_MEMBERS = ["matrixVersion", "cases"];
const INTRODUCED_IN: Readonly<Record<string, string>> = { expectedHandoffTarget: "2", cites: "3" };

const MEMBER_TYPES: Readonly<Record<keyof typeof RowShape.entries, string>> = {
  id: "a string that no other row has",
  facts: "any JSON",
  evidenceAvailability: 'an object that gives requirements as "present", "absent" or "unknown"',
  supportedExtensions: "an array of strings",
  expectedDisposition: "a disposition",
  expectedErrorClass: "a string",
  expectedErrorPhase: "a string",
  expectedHandoffTarget: "{kind, name}, or null for none",
  expectedOutputs: "an object with the value of each output to test, for a pack that declares outputs",
  origin: "a string",
  focus: "a string",
  specSection: "a string",
  cites: "an array of citations",
};

export const MATRIX_CONTRACT = {
  contractVersion: "1",
  matrixVersion: "3",
  supportedVersions: VERSIONS,
  defaultVersion: "1",
  rootMembers: ROOT_MEMBERS,
  rowMembers: Object.keys(MEMBER_TYPES),
  introducedIn: INTRODUCED_IN,
  requiredRowMembers: ["id", "facts"],
  exactlyOne: ["expectedDisposition", "expectedErrorClass"],
  memberTypes: MEMBER_TYPES,
  outcomeExample: { kind: "outcome", outcomeId: "approve", reasons: [], handoff: { state: "none" } },
  limits: { bytes: MATRIX_BYTES, cases: MATRIX_ROWS },
  scope: "The form of a matrix. A well-formed row may still fail, or expect the wrong thing.",
} as const;

export interface MatrixFault {
  readonly code: `MATRIX-${"JSON" | "LIMIT" | "SHAPE" | "VERSION" | "MEMBER" | "ID" | "FACTS" | "ROW" | "EXPECTATION"}`;
  readonly path: string;
  readonly message: string;
}

export interface RowCheck {
  readonly index: number;
  readonly id?: string | undefined;
  readonly status: "valid" | "invalid";
  readonly findings: readonly MatrixFault[];
}

export interface MatrixCheck {
  /** Of the whole file. With one of these, no row is checked. */
  readonly findings: readonly MatrixFault[];
  readonly results: readonly RowCheck[];
  /** Those that are valid. */
  readonly rows: readonly Row[];
}

function rootFault(root: Json): MatrixFault | undefined {
  if (!isObject(root)) return { code: "MATRIX-SHAPE", path: "", message: "a matrix must be an object" };
  const { matrixVersion = null, cases } = root;
  if (matrixVersion !== null && !VERSIONS.some((version) => version === matrixVersion)) {
    return { code: "MATRIX-VERSION", path: "/matrixVersion", message: '`matrixVersion` must be "1", "2" or "3"' };
  }
  const stray = Object.keys(root).find((name) => !ROOT_MEMBERS.includes(name));
  if (stray !== undefined) {
    return { code: "MATRIX-MEMBER", path: pointerTo([stray]), message: `a matrix has no member ${quote(stray)}` };
  }
  if (isArray(cases) && cases.length > 0) return undefined;
  return { code: "MATRIX-SHAPE", path: "/cases", message: "`cases` must be an array of at least one row" };
}

function* memberFaults(row: JsonObject, at: string, version: string, ids: Set<string>): Generator<MatrixFault> {
  for (const name of Object.keys(row)) {
    const path = at + pointerTo([name]);
    if (!Object.hasOwn(MEMBER_TYPES, name)) {
      yield { code: "MATRIX-MEMBER", path, message: `a row has no member ${quote(name)}` };
    } else if ((INTRODUCED_IN[name] ?? "1") > version) {
      yield { code: "MATRIX-MEMBER", path, message: `${quote(name)} needs "matrixVersion": "${INTRODUCED_IN[name]}"` };
    }
  }
  const { id, facts } = row;
  if (typeof id !== "string" || id === "") {
    yield { code: "MATRIX-ID", path: `${at}/id`, message: "a row needs an `id`, as a string" };
  } else if (ids.size === ids.add(id).size) {
    yield { code: "MATRIX-ID", path: `${at}/id`, message: `an earlier row has the id ${quote(id)}` };
  }
  if (facts === undefined) yield { code: "MATRIX-FACTS", path: `${at}/facts`, message: "a row needs `facts`" };
}

export function checkMatrix(source: Source, specVersion: SpecVersion): MatrixCheck {
  const stopped = (fault: MatrixFault): MatrixCheck => ({ findings: [fault], results: [], rows: [] });
  const parsed = readSavedJson(source, MATRIX_LIMITS);
  if (!parsed.ok) {
    return stopped({
      code: isLimit(parsed) ? "MATRIX-LIMIT" : "MATRIX-JSON",
      path: "",
      message: describeProblem(parsed.refusal),
    });
  }
  const fault = rootFault(parsed.value);
  if (fault) return stopped(fault);
  const { matrixVersion, cases } = parsed.value as { matrixVersion?: string | null; cases: readonly Json[] };
  const version = matrixVersion ?? "1";
  const ids = new Set<string>();
  const rows: Row[] = [];
  // A fault's path says where it is, so no time goes into finding its line.
  const blame = {
    source: { name: source.name, bytes: new Uint8Array() },
    code: "MATRIX-SHAPE",
    exit: EXIT.failed,
  } as const;

  function faultsOf(value: Json, at: string): MatrixFault[] {
    if (!isObject(value)) return [{ code: "MATRIX-SHAPE", path: at, message: "a row must be an object" }];
    const faults = [...memberFaults(value, at, version, ids)];
    if (faults.length > 0) return faults;
    const row = readRow(value, Number(version), { ...blame, base: at });
    if (!row.ok) return [{ code: "MATRIX-ROW", path: at, message: row.refusal.message }];
    const expected = row.value.expectedDisposition;
    const verdict = expected === undefined ? undefined : checkExpectation(stringify(expected), specVersion);
    if (verdict?.status === "invalid") {
      return [{ code: "MATRIX-EXPECTATION", path: `${at}/expectedDisposition`, message: verdict.message }];
    }
    rows.push(row.value);
    return [];
  }

  const results = cases.map((value, index): RowCheck => {
    const findings = faultsOf(value, `/cases/${index}`);
    const id = isObject(value) && typeof value.id === "string" ? value.id || undefined : undefined;
    return { index, id, status: findings.length > 0 ? "invalid" : "valid", findings };
  });
  return { findings: [], results, rows };
}
