import type { Location } from "../diagnostic/diagnostic.ts";
import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { count } from "../diagnostic/text.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { MIB } from "../json/limits.ts";
import type { Source } from "../json/source.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import { MATRIX_ROWS, type Matrix, type Row } from "../matrix/matrix.ts";
import type { Pack } from "../pack/pack.ts";
import { Misfit } from "./cells.ts";
import { readExpectation } from "./expect.ts";
import { TableReader } from "./reader.ts";
import { locateCell, refuseTable, startOf } from "./sheet.ts";
import type { Table, TableRow } from "./table.ts";

/** Ignored columns and facts without a column, to be shown once on stderr. */
interface Noted {
  readonly notes: readonly string[];
}

export interface TableInput {
  readonly id: string;
  readonly location: Location;
  /** The row as each pack types it, in the order of the packs. */
  readonly inputs: readonly Inputs[];
}

function readWhole({ name, bytes }: Source, packs: readonly Pack[]): Result<{ table: Table; rows: TableRow[] }> {
  const reader = new TableReader(name, packs, Number.POSITIVE_INFINITY);
  const rows: TableRow[] = [];
  for (let at = 0; at <= bytes.length; at += MIB) {
    const ready = reader.push(bytes.subarray(at, at + MIB), at + MIB > bytes.length);
    if (!ready.ok) return ready;
    if (reader.count > MATRIX_ROWS) {
      const message = `the spreadsheet has more than ${count(MATRIX_ROWS, "row")}`;
      return refuse("RESOURCE-ROW-LIMIT", EXIT.io, message, { hint: "split it", location: startOf(name) });
    }
    for (const row of ready.value) rows.push(row);
  }
  if (!reader.table) throw new Error("a spreadsheet was read to its end with neither a header nor a refusal");
  return ok({ table: reader.table, rows });
}

/** Every row, or the first refusal with a count of the others. */
function allOf<T>(results: readonly Result<T>[]): Result<T[]> {
  const [first, ...others] = results.filter((result): result is Failure => !result.ok);
  if (!first) return ok(results.flatMap((result) => (result.ok ? [result.value] : [])));
  const more = others.length > 0 ? `; ${count(others.length, "later row is", "later rows are")} refused too` : "";
  return { ok: false, refusal: { ...first.refusal, message: first.refusal.message + more } };
}

/** A spreadsheet's rows as inputs to some packs. Its header is matched against all of them at once. */
export function readTableInputs(
  source: Source,
  packs: readonly Pack[],
): Result<Noted & { rows: readonly TableInput[] }> {
  const whole = readWhole(source, packs);
  if (!whole.ok) return whole;
  const { origin, notes } = whole.value.table;
  const rows = allOf(
    whole.value.rows.map(({ id, written, inputs }) =>
      inputs.ok ? ok({ id, location: locateCell(origin, written), inputs: inputs.value }) : inputs,
    ),
  );
  return rows.ok ? ok({ rows: rows.value, notes }) : rows;
}

export function readTableMatrix(source: Source, pack: Pack): Result<Matrix & Noted> {
  const whole = readWhole(source, [pack]);
  if (!whole.ok) return whole;
  const { table } = whole.value;
  const column = table.layout.own.get("expect");
  if (column === undefined) {
    const problem = { message: "the matrix has no `expect` column", hint: "add one, with each row's outcome" };
    return refuseTable("HEADER", problem, locateCell(table.origin, table.header));
  }
  const blank = new Misfit("is blank", "write the outcome that the row expects, or remove the row");
  const known = new Map<string, OpenExpectation | Misfit>([["", blank]]);
  const toRow = ({ id, written, inputs }: TableRow): Result<Row> => {
    if (!inputs.ok) return inputs;
    const text = table.own(written, "expect");
    const expect = known.get(text) ?? readExpectation(pack, text);
    known.set(text, expect);
    if (expect instanceof Misfit) return table.refuseCell(written, column, expect);
    const { facts = {}, evidence } = inputs.value[0] ?? {};
    return ok({ id, facts, evidenceAvailability: evidence, expect, origin: table.own(written, "origin") || undefined });
  };
  const rows = allOf(whole.value.rows.map(toRow));
  if (!rows.ok) return rows;
  const lines = whole.value.rows.map(({ written }) => written.line);
  const locate = (index: number): Location => ({ file: source.name, line: lines[index] ?? 1, column: 1 });
  return ok({ rows: rows.value, locate, notes: table.notes });
}
