// Reads a whole spreadsheet: as inputs, as the matrix of a pack, or as the rows of a graph.
import type { Location } from "../diagnostic/diagnostic.ts";
import { choiceHint } from "../diagnostic/nearest.ts";
import { type ErrorClass, EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { count, quote } from "../diagnostic/text.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { MIB } from "../json/limits.ts";
import type { Source } from "../json/source.ts";
import { type Json, type JsonObject, setMember } from "../json/value.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import { MATRIX_ROWS, type Matrix, type Row } from "../matrix/matrix.ts";
import type { Pack } from "../pack/pack.ts";
import type { CaseRow, CaseSheet } from "./case-sheet.ts";
import { type CellReader, Misfit } from "./cells.ts";
import { outputReader, readExpectation, readExpectedError } from "./expectations.ts";
import type { Subject } from "./facts.ts";
import { nameKey } from "./header.ts";
import { SheetReader } from "./reader.ts";
import { locateCell, refuseSheet, type SheetRow, startOf, textOf } from "./sheet.ts";

/** Ignored columns, facts without a column and guesses, to be shown once on stderr. */
interface Noted {
  readonly notes: readonly string[];
}

export interface SheetInput {
  readonly id: string;
  readonly location: Location;
  /** The row as each pack types it, in the order of the packs. */
  readonly inputs: readonly Inputs[];
}

interface Whole {
  readonly sheet: CaseSheet;
  readonly rows: readonly CaseRow[];
}

function readWhole({ name, bytes }: Source, subjects: readonly Subject[]): Result<Whole> {
  const reader = new SheetReader(name, subjects, Number.POSITIVE_INFINITY);
  const rows: CaseRow[] = [];
  for (let at = 0; at <= bytes.length; at += MIB) {
    const ready = reader.push(bytes.subarray(at, at + MIB), at + MIB > bytes.length);
    if (!ready.ok) return ready;
    for (const row of ready.value) if (rows.push(row) > MATRIX_ROWS) break;
    if (reader.count > MATRIX_ROWS) {
      const message = `the spreadsheet has more than ${count(MATRIX_ROWS, "row")}`;
      return refuse("RESOURCE-ROW-LIMIT", EXIT.io, message, { hint: "split it", location: startOf(name) });
    }
  }
  if (!reader.sheet) throw new Error("a spreadsheet was read to its end with neither a header nor a refusal");
  return ok({ sheet: reader.sheet, rows });
}

/** Every row, or the first refusal with a count of the others. */
function allOf<T>(results: readonly Result<T>[]): Result<T[]> {
  const [first, ...others] = results.filter((result): result is Failure => !result.ok);
  if (!first) return ok(results.flatMap((result) => (result.ok ? [result.value] : [])));
  const more = others.length > 0 ? `; ${count(others.length, "later row is", "later rows are")} refused too` : "";
  return { ok: false, refusal: { ...first.refusal, message: first.refusal.message + more } };
}

/** A spreadsheet's rows as inputs to some packs. Its header is matched against all of them at once. */
export function readSheetInputs(
  source: Source,
  subjects: readonly Subject[],
): Result<Noted & { rows: readonly SheetInput[] }> {
  const whole = readWhole(source, subjects);
  if (!whole.ok) return whole;
  const { origin, notes } = whole.value.sheet;
  const rows = allOf(
    whole.value.rows.map(({ id, written, inputs }) =>
      inputs.ok ? ok({ id, location: locateCell(origin, written), inputs: inputs.value }) : inputs,
    ),
  );
  return rows.ok ? ok({ rows: rows.value, notes }) : rows;
}

/** What a sheet of tests is about. */
export interface Tested {
  readonly subjects: readonly Subject[];
  /** The pack whose answer `expect` names, and whose outputs `expect:<name>` does. */
  readonly result: Pack;
  /** For a graph: the pack of each node, whose answer `expect:<node>` names. */
  readonly nodes?: ReadonlyMap<string, Pack>;
}

/** Exactly one of `expect` and `expectedErrorClass` is given. */
export interface SheetTest {
  readonly id: string;
  readonly origin: string | undefined;
  /** In the order of the subjects. */
  readonly inputs: readonly Inputs[];
  readonly expect?: OpenExpectation;
  readonly expectedErrorClass?: ErrorClass;
  readonly expectedOutputs?: JsonObject | undefined;
  readonly expectedNodes?: ReadonlyMap<string, OpenExpectation> | undefined;
}

type ExpectedColumn = { readonly index: number; readonly name: string } & (
  | { readonly kind: "node"; readonly pack: Pack }
  | { readonly kind: "output"; readonly read: CellReader }
);

/** A misspelt `expect:<name>` is refused, because ignoring it would let its tests pass unseen. */
function expectedColumns(sheet: CaseSheet, { result, nodes = new Map() }: Tested): Result<ExpectedColumn[]> {
  const outputs = result.facts?.outputs ?? [];
  const names = [...new Set([...nodes.keys(), ...outputs.map(({ name }) => name)])];
  const columns: ExpectedColumn[] = [];
  for (const [written, index] of sheet.layout.expected) {
    const header = quote(sheet.layout.headers[index] ?? "");
    if (names.length === 0) {
      sheet.notes.push(`${sheet.origin.file}: ignored, as the pack has no outputs: ${header}`);
      continue;
    }
    const fits = names.includes(written) ? [written] : names.filter((name) => nameKey(name) === nameKey(written));
    const name = fits.length === 1 ? fits[0] : undefined;
    const location = locateCell(sheet.origin, sheet.header, index);
    if (name === undefined) {
      const message = `the column ${header} names no ${nodes.size > 0 ? "node or output" : "output of the pack"}`;
      return refuseSheet("HEADER", { message, hint: choiceHint(written, names) }, location);
    }
    if (columns.some((column) => column.name === name)) {
      return refuseSheet("HEADER", { message: `the column ${header} is repeated`, hint: "remove one" }, location);
    }
    const pack = nodes.get(name);
    const output = outputs.find((each) => each.name === name);
    if (pack) columns.push({ index, name, kind: "node", pack });
    else if (output)
      columns.push({ index, name, kind: "output", read: outputReader(output.type, sheet.contextOf(index)) });
  }
  return ok(columns);
}

/** Reads a row's `expect:<name>` cells. A blank one expects nothing. */
function expectedIn(
  sheet: CaseSheet,
  row: SheetRow,
  columns: readonly ExpectedColumn[],
  expect: OpenExpectation | undefined,
): Result<Pick<SheetTest, "expectedOutputs" | "expectedNodes">> {
  let expectedOutputs: Record<string, Json> | undefined;
  let expectedNodes: Map<string, OpenExpectation> | undefined;
  for (const column of columns) {
    const cell = row.cells[column.index];
    if (!cell) continue;
    if (expect === undefined || (column.kind === "output" && expect.kind !== "outcome")) {
      const message = `cannot be tested in a row that expects ${expect ? "no outcome" : "an error"}`;
      return sheet.refuseCell(row, column.index, { message, hint: "leave the cell blank" });
    }
    if (column.kind === "node") {
      const value = readExpectation(column.pack, textOf(cell));
      if (value instanceof Misfit) return sheet.refuseCell(row, column.index, value);
      expectedNodes = (expectedNodes ?? new Map()).set(column.name, value);
    } else {
      const value = column.read(cell);
      if (value instanceof Misfit) return sheet.refuseCell(row, column.index, value);
      expectedOutputs ??= {};
      setMember(expectedOutputs, column.name, value);
    }
  }
  return ok({ expectedOutputs, expectedNodes });
}

export interface SheetTests<T> extends Noted {
  readonly rows: readonly T[];
  locate(index: number): Location;
}

/** A spreadsheet's rows as tests of a pack or a graph, each in the form that `toRow` gives it. */
export function readSheetTests<T>(
  source: Source,
  tested: Tested,
  toRow: (test: SheetTest) => T,
): Result<SheetTests<T>> {
  const whole = readWhole(source, tested.subjects);
  if (!whole.ok) return whole;
  const { sheet } = whole.value;
  const expectColumn = sheet.layout.own.get("expect");
  if (expectColumn === undefined) {
    const problem = { message: "the matrix has no `expect` column", hint: "add one, with each row's outcome" };
    return refuseSheet("HEADER", problem, locateCell(sheet.origin, sheet.header));
  }
  const columns = expectedColumns(sheet, tested);
  if (!columns.ok) return columns;
  const known = new Map<string, OpenExpectation | Misfit>();
  const readRow = ({ id, written, inputs: typed }: CaseRow): Result<T> => {
    const text = sheet.own(written, "expect");
    const meaning = known.get(text) ?? readExpectation(tested.result, text);
    known.set(text, meaning);
    const expect = meaning instanceof Misfit ? undefined : meaning;
    const expectedErrorClass = expect ? undefined : readExpectedError(text);
    // A row that expects a refused input may hold a cell of the wrong type, which the pack must then refuse itself.
    const isMeantToMisfit = expectedErrorClass && !typed.ok && typed.refusal.code === "JPS-TABLE-CELL";
    const inputs = isMeantToMisfit ? sheet.inputsOf(written, "keep") : typed;
    if (!inputs.ok) return inputs;
    if (meaning instanceof Misfit && !expectedErrorClass) return sheet.refuseCell(written, expectColumn, meaning);
    const more = expectedIn(sheet, written, columns.value, expect);
    if (!more.ok) return more;
    const origin = sheet.own(written, "origin") || undefined;
    return ok(
      toRow({ id, origin, inputs: inputs.value, ...(expect ? { expect } : { expectedErrorClass }), ...more.value }),
    );
  };
  const rows = allOf(whole.value.rows.map(readRow));
  if (!rows.ok) return rows;
  const lines = whole.value.rows.map(({ written }) => written.line);
  const locate = (index: number): Location => ({ file: source.name, line: lines[index] ?? 1, column: 1 });
  return ok({ rows: rows.value, locate, notes: sheet.notes });
}

function matrixRow({ id, origin, inputs, expect, expectedErrorClass, expectedOutputs }: SheetTest): Row {
  const { facts = {}, evidence } = inputs[0] ?? {};
  return { id, facts, evidenceAvailability: evidence, expect, expectedErrorClass, expectedOutputs, origin };
}

export function readSheetMatrix(source: Source, pack: Pack): Result<Matrix & Noted> {
  return readSheetTests(source, { subjects: [pack], result: pack }, matrixRow);
}
